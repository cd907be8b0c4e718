"""From the shares of single candidates to the shares of the entities behind them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..candidates.filters import Reason
from ..candidates.pairs import Pairs
from ..candidates.ranking import Ranking
from ..grammar.agreement import PLURAL
from ..grammar.pronouns import Kind
from ..support.arrays import Array, one_of
from ..support.registry import lookup

NEGLIGIBLE = 0.004
MAX_ENTITIES = 8
# A pronoun stands for an entity of its own where it is at least this likely to have no antecedent.
OPENS_CHAIN = 0.5

Shares = dict[int, float]
# For some candidates, what each may stand for, and with which share.
Meanings = Mapping[int, Sequence[tuple[int, float]]]


def passed_on(candidates: Iterable[tuple[int, float]], meanings: Meanings) -> Shares:
    """Add up the candidates' shares by what they stand for. One with no `meanings` stands for itself.

    If `er` is 0.6 `Hut` and 0.4 `Paul`, the candidates 0.7 `er` and 0.3 `Paul` give 0.58 to `Paul`.
    """
    shares: Shares = {}
    for candidate, share in candidates:
        for meant, part in meanings.get(candidate, ((candidate, 1.0),)):
            shares[meant] = shares.get(meant, 0.0) + share * part
    return shares


def shortlist(ranking: Ranking, filter_name: str) -> tuple[Ranking, Array]:
    """The pairs for a second pass: the likely entities, and the likely pronouns that lead to them."""
    entities, direct = sum_by_entity(ranking, filter_name)
    m, first = ranking.pairs.markables, ranking.pairs
    is_lead = m.is_personal_or_possessive[first.candidate] & (ranking.scores > 2 * NEGLIGIBLE)
    keys, rows = np.unique(np.concatenate([entities.pairs.keys, first.keys[is_lead]]), return_index=True)
    scores, direct = (
        np.concatenate([column, ranking.scores[is_lead]])[rows] for column in (entities.scores, direct)
    )
    return Ranking(Pairs.of_keys(m, keys), scores), direct


def sum_by_entity(ranking: Ranking, filter_name: str) -> tuple[Ranking, Array]:
    """Pass the share of each pronoun candidate on to what that pronoun stands for.

    The result pairs each anaphor with one markable for each likely entity, which may lie outside the
    window. The array is the part of each score that came from the entity's own noun phrases.

    If `er` is 0.9 `Paul`, and `ihn` is 0.5 `er` and 0.2 `Paul`, then `ihn` is 0.65 `Paul`, 0.2 of it direct.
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
    beliefs: dict[int, Shares] = {}

    def meaning(pronoun: int, anaphor: int) -> list[tuple[int, float]]:
        """Where the pronoun leads nowhere, the share goes to the anaphor itself, as "no antecedent"."""
        is_dead_end = starts_no_chain[pronoun] or beliefs[pronoun].get(pronoun, 0.0) < OPENS_CHAIN
        return [
            (anaphor if mention == pronoun and is_dead_end else mention, part)
            for mention, part in beliefs[pronoun].items()
        ]

    found: list[float] = []
    for anaphor, options in shares.items():
        meanings = {c: meaning(c, anaphor) for c, _ in options if c in beliefs and passes_on[anaphor]}
        belief = passed_on(options, meanings)
        direct = passed_on(((wording[c], share) for c, share in options if c not in meanings), {})
        entities: dict[int, tuple[int, float]] = {}
        for mention, share in belief.items():
            strongest, total = entities.get(wording[mention], (mention, 0.0))
            entities[wording[mention]] = (mention if share > belief[strongest] else strongest, total + share)
        beliefs[anaphor] = likely = {c: p for c, p in entities.values() if p > NEGLIGIBLE or c == anaphor}
        if len(likely) > MAX_ENTITIES + 1:
            ranked = sorted((c != anaphor, -p, place, c) for place, (c, p) in enumerate(likely.items()))
            beliefs[anaphor] = likely = {c: likely[c] for *_, c in ranked[: MAX_ENTITIES + 1]}
        for candidate in sorted(likely):
            found += (anaphor, candidate, likely[candidate], direct.get(wording[candidate], 0.0))
    anaphors, candidates, totals, direct_parts = np.fromiter(found, float, len(found)).reshape(-1, 4).T
    pairs = Pairs(m, anaphors.astype(np.int64), candidates.astype(np.int64))
    reasons = lookup("filter", filter_name)(m, pairs.anaphor, pairs.candidate)
    kept = pairs.is_none | ~one_of(reasons, Reason.AGREEMENT, Reason.CONTAINS_ANAPHOR, Reason.CO_ARGUMENT)
    return Ranking(pairs, totals).select(kept), direct_parts[kept]
