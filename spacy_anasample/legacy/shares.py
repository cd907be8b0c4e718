"""From the shares of single candidates to the shares of the entities behind them."""

from collections import defaultdict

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


def shortlist(ranking: Ranking, filter_name: str) -> tuple[Ranking, Array]:
    """The pairs for a second pass: the likely entities, and the likely pronouns that lead to them."""
    entities, direct = sum_by_entity(ranking, filter_name)
    m, first = ranking.pairs.markables, ranking.pairs
    is_lead = m.is_personal_or_possessive[first.candidate] & (ranking.scores > 2 * NEGLIGIBLE)
    anaphor = np.concatenate([entities.pairs.anaphor, first.anaphor[is_lead]])
    candidate = np.concatenate([entities.pairs.candidate, first.candidate[is_lead]])
    _, rows = np.unique(anaphor * len(m) + candidate, return_index=True)
    scores, direct = (
        np.concatenate([column, ranking.scores[is_lead]])[rows] for column in (entities.scores, direct)
    )
    return Ranking(Pairs(m, anaphor[rows], candidate[rows]), scores), direct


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
            ranked = sorted((c != anaphor, -p, place, c) for place, (c, p) in enumerate(likely.items()))
            beliefs[anaphor] = likely = {c: likely[c] for *_, c in ranked[: MAX_ENTITIES + 1]}
        for candidate in sorted(likely):
            found += (anaphor, candidate, likely[candidate], direct.get(wording[candidate], 0.0))
    anaphors, candidates, totals, direct_parts = np.fromiter(found, float, len(found)).reshape(-1, 4).T
    pairs = Pairs(m, anaphors.astype(np.int64), candidates.astype(np.int64))
    reasons = lookup("filter", filter_name)(m, pairs.anaphor, pairs.candidate)
    kept = pairs.is_none | ~one_of(reasons, Reason.AGREEMENT, Reason.CONTAINS_ANAPHOR, Reason.CO_ARGUMENT)
    return Ranking(pairs, totals).select(kept), direct_parts[kept]
