"""From the scores of pairs to the scores of entities, and on to links and chains."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..candidates.filters import FILTERS, Reason
from ..candidates.pairs import Pairs
from ..grammar.agreement import PLURAL
from ..grammar.clauses import Function
from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.pronouns import Kind
from ..model.config import PairSettings
from ..support.arrays import Array, one_of

NEGLIGIBLE = 0.004
MAX_ENTITIES = 8
# A pronoun stands for an entity of its own where it is at least this likely to have no antecedent.
OPENS_CHAIN = 0.5


@dataclass(frozen=True)
class Ranking:
    pairs: Pairs
    scores: Array

    def best_first(self) -> dict[int, list[tuple[int, float]]]:
        """For each anaphor, its candidates and their scores. Of equals, the nearer comes first."""
        anaphor, candidate = self.pairs.anaphor, self.pairs.candidate
        order = np.lexsort((np.abs(anaphor - candidate), -self.scores, anaphor))
        order = order[~self.pairs.is_none[order]]
        ranked: dict[int, list[tuple[int, float]]] = {}
        for row, other, score in zip(
            *(c[order].tolist() for c in (anaphor, candidate, self.scores)), strict=True
        ):
            ranked.setdefault(row, []).append((other, score))
        return ranked


def shortlist(ranking: Ranking, settings: PairSettings) -> tuple[Ranking, Array]:
    """The pairs for a second pass: the likely entities, and the likely pronouns that lead to them."""
    entities, direct = sum_by_entity(ranking, settings)
    m, first = ranking.pairs.markables, ranking.pairs
    is_lead = (m.form[first.candidate] <= Form.POSSESSIVE) & (ranking.scores > 2 * NEGLIGIBLE)
    anaphor = np.concatenate([entities.pairs.anaphor, first.anaphor[is_lead]])
    candidate = np.concatenate([entities.pairs.candidate, first.candidate[is_lead]])
    rows = np.unique(anaphor * len(m) + candidate, return_index=True)[1]
    scores, direct = (
        np.concatenate([column, ranking.scores[is_lead]])[rows] for column in (entities.scores, direct)
    )
    return Ranking(Pairs(m, anaphor[rows], candidate[rows], is_shortlist=True), scores), direct


def sum_by_entity(ranking: Ranking, settings: PairSettings) -> tuple[Ranking, Array]:
    """Pass the share of each pronoun candidate on to what that pronoun stands for.

    The result pairs each anaphor with one markable for each likely entity, which may lie outside the
    window. The array is the part of each score that came from the entity's own noun phrases.
    """
    m = ranking.pairs.markables
    rows = np.flatnonzero((ranking.scores > NEGLIGIBLE) | ranking.pairs.is_none)
    shares: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
    for anaphor, candidate, share in zip(
        *(c[rows].tolist() for c in (ranking.pairs.anaphor, ranking.pairs.candidate, ranking.scores)),
        strict=True,
    ):
        shares[anaphor].append((candidate, share))
    wording, passes_on = m.wording.tolist(), (m.kind != Kind.REFLEXIVE).tolist()
    # An `es` or `Sie` with no antecedent is expletive or polite, and starts no chain.
    starts_no_chain = (m.is_es | (m.likely == PLURAL)).tolist()
    beliefs: dict[int, dict[int, float]] = {}
    found: list[float] = []
    for anaphor, options in shares.items():
        belief: defaultdict[int, float] = defaultdict(float)
        direct: defaultdict[int, float] = defaultdict(float)
        for candidate, share in options:
            if candidate in beliefs and passes_on[anaphor]:
                for mention, onward in beliefs[candidate].items():
                    is_dead_end = mention == candidate and (
                        starts_no_chain[candidate] or onward < OPENS_CHAIN
                    )
                    belief[anaphor if is_dead_end else mention] += share * onward
            else:
                belief[candidate] += share
                direct[wording[candidate]] += share
        entities: dict[int, tuple[int, float]] = {}
        for mention, share in belief.items():
            strongest, total = entities.get(wording[mention], (mention, 0.0))
            entities[wording[mention]] = (mention if share > belief[strongest] else strongest, total + share)
        beliefs[anaphor] = likely = {c: p for c, p in entities.values() if p > NEGLIGIBLE or c == anaphor}
        if len(likely) > MAX_ENTITIES + 1:
            ranked = sorted(likely.items(), key=lambda entity: (entity[0] != anaphor, -entity[1]))
            beliefs[anaphor] = likely = dict(ranked[: MAX_ENTITIES + 1])
        for candidate in sorted(likely):
            found += (anaphor, candidate, likely[candidate], direct.get(wording[candidate], 0.0))
    table = np.fromiter(found, float, len(found)).reshape(-1, 4)
    pairs = Pairs(m, table[:, 0].astype(np.int64), table[:, 1].astype(np.int64))
    reasons = FILTERS[settings.filter](m, pairs.anaphor, pairs.candidate)
    kept = pairs.is_none | ~one_of(reasons, Reason.AGREEMENT, Reason.CONTAINS_ANAPHOR, Reason.CO_ARGUMENT)
    return Ranking(pairs.select(kept), table[kept, 2]), table[kept, 3]


class Resolved(NamedTuple):
    """A link, in rows of the table of markables."""

    anaphor: int
    antecedent: int
    entity: int
    closest: int
    score: float
    candidates: list[tuple[int, float]]


@dataclass(frozen=True)
class Resolution:
    markables: Markables
    links: list[Resolved]
    chains: list[list[int]]


def link(ranking: Ranking, threshold: float) -> Resolution:
    """Give each anaphor its best candidate that reaches the threshold and closes no cycle."""
    m = ranking.pairs.markables
    kinds, is_noun = m.kind.tolist(), m.is_noun_phrase.tolist()
    parents = m.identity.tolist()

    def root(row: int) -> int:
        while parents[row] != row:
            parents[row] = parents[parents[row]]
            row = parents[row]
        return row

    ranked = ranking.best_first()
    chosen: dict[int, list[tuple[int, float]]] = {}
    # Reflexives come last: they are no surer than the link of a pronoun that binds them.
    for anaphor in sorted(ranked, key=lambda row: kinds[row] == Kind.REFLEXIVE):
        options = [(c, p) for c, p in ranked[anaphor] if is_noun[anaphor] or root(c) != root(anaphor)]
        if options and options[0][1] >= threshold:
            target = options[0][0]
            if kinds[anaphor] == Kind.REFLEXIVE and target in chosen:
                options = [(c, min(p, chosen[target][0][1])) for c, p in options]
            parents[root(anaphor)] = root(target)
            chosen[anaphor] = options

    members: dict[int, list[int]] = {root(anaphor): [] for anaphor in sorted(chosen)}
    # Only names and what is linked can share a root with another markable.
    for row in sorted({*members, *(row for row, parent in enumerate(parents) if parent != row)}):
        if (chain := members.get(root(row))) is not None:
            chain.append(row)
    links = [found for chain in members.values() for found in _links_of_chain(m, chain, chosen)]
    return Resolution(m, sorted(links), sorted(members.values()))


def _links_of_chain(
    m: Markables, chain: list[int], chosen: dict[int, list[tuple[int, float]]]
) -> list[Resolved]:
    nouns = [row for row in chain if m.is_noun_phrase[row]]
    entity = _fullest_mention(m, nouns or chain)
    nouns = [row for row in nouns if m.roles[row].function != Function.APPOSITION] or nouns
    links = []
    for place, anaphor in enumerate(chain):
        if anaphor not in chosen:
            continue
        (target, score), *others = chosen[anaphor]
        antecedent = _nearest_noun_phrase(m, anaphor, target, nouns)
        closest = chain[place - 1] if place and target < anaphor else chain[min(place + 1, len(chain) - 1)]
        runners_up = [(c, p) for c, p in others[: MAX_ENTITIES - 1] if c != antecedent]
        links.append(
            Resolved(anaphor, antecedent, entity, closest, score, [(antecedent, score), *runners_up])
        )
    return links


def _nearest_noun_phrase(m: Markables, anaphor: int, target: int, nouns: list[int]) -> int:
    is_fixed_by_grammar = target > anaphor or m.phrases[anaphor].kind in (Kind.REFLEXIVE, Kind.RELATIVE)
    if m.is_noun_phrase[target] and is_fixed_by_grammar:
        return target
    place = bisect_left(nouns, anaphor)
    for noun in nouns[max(place - 3, 0) : place][::-1] + nouns[place : place + 3]:
        if not m.phrases[noun].start <= m.phrases[anaphor].head < m.phrases[noun].end:
            return noun
    return target


def _fullest_mention(m: Markables, mentions: list[int]) -> int:
    def fullness(row: int) -> tuple[int, bool]:
        if row not in m.bearers:
            return 0, False
        return m.name_lengths[row], m.roles[row].function != Function.GENITIVE

    return max(mentions, key=fullness)
