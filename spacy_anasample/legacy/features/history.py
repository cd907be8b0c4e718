"""Features for the second pass: what the first pass believes about each entity so far."""

from collections import defaultdict

import numpy as np

from ...candidates.pairs import Pairs
from ...grammar.clauses import Function
from ...scoring.features.table import FeatureTable
from ...support.arrays import Array, logit, run_max, run_sum
from ..fading import fading

# An earlier pronoun counts for less by a factor of e after this many words.
SHORT_MEMORY, LONG_MEMORY = 20, 120


def add_history(table: FeatureTable, pairs: Pairs, beliefs: Array, direct: Array) -> None:
    """Append the features of the second pass to a table of the pairs.

    `beliefs` are the first pass's scores of the entities, and `direct` the part not owed to pronouns.
    """
    table.number("history.belief", beliefs)
    table.number("history.log_belief", logit(beliefs).clip(-5, 5) / 2)
    table.number("history.direct", direct)
    table.number("history.through_pronouns", beliefs - direct)
    table.number("history.behind_best", run_max(beliefs, pairs.starts) - beliefs)
    table.number("history.no_antecedent", run_sum(beliefs * pairs.is_none, pairs.starts))
    table.numbers("history.pronouns", _earlier_pronouns(pairs, beliefs))
    unresolved = np.zeros(len(pairs.markables))
    unresolved[pairs.anaphor[pairs.is_none]] = beliefs[pairs.is_none]
    table.number("history.candidate_unresolved", unresolved[pairs.candidate] * ~pairs.is_none)
    table.number("history.shared", _shared_belief(pairs, beliefs))
    table.number("history.is_subject", _belief_of_subject(pairs, beliefs))


def _earlier_pronouns(pairs: Pairs, beliefs: Array) -> Array:
    """Fading counts of the pronouns for an entity: recent, older, as subject, and of this agreement."""
    m = pairs.markables
    last: dict[int, tuple[int, float, float, float]] = {}
    by_agreement: defaultdict[int, dict[int, float]] = defaultdict(dict)
    rows: list[float] = []
    for entity, position, is_subject, values, belief in zip(
        m.wording[pairs.candidate].tolist(),
        m.position[pairs.anaphor].tolist(),
        (m.function[pairs.anaphor] == Function.SUBJECT).tolist(),
        m.likely[pairs.anaphor].tolist(),
        (beliefs * ~pairs.is_none).tolist(),
        strict=True,
    ):
        then, recent, older, subject = last.get(entity, (position, 0.0, 0.0, 0.0))
        fast, slow = fading(position - then, SHORT_MEMORY, LONG_MEMORY)
        recent, older, subject = recent * fast, older * slow, subject * slow
        seen = by_agreement[entity]
        alike = unlike = 0.0
        for other, weight in seen.items():
            if other & values:
                alike += weight
            else:
                unlike += weight
        rows += (recent, older, subject, alike, unlike)
        last[entity] = (
            position,
            recent + belief,
            older + belief,
            subject + belief if is_subject else subject,
        )
        seen[values] = seen.get(values, 0.0) + belief
    counts: Array = np.log1p(np.minimum(np.reshape(rows, (-1, 5)), [np.inf, np.inf, np.inf, 3, 3]))
    return counts


def _shared_belief(pairs: Pairs, beliefs: Array) -> Array:
    """For a pronoun as the candidate, how likely it and the anaphor stand for the same noun phrase."""
    m = pairs.markables
    rows = m.is_noun_phrase[pairs.candidate]
    of: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for anaphor, entity, belief in zip(
        pairs.anaphor[rows].tolist(),
        m.wording[pairs.candidate[rows]].tolist(),
        beliefs[rows].tolist(),
        strict=True,
    ):
        of[anaphor][entity] = belief
    shared, rows = np.zeros(len(pairs)), ~rows & ~pairs.is_none
    shared[rows] = [
        sum(belief * of[candidate].get(entity, 0.0) for entity, belief in of[anaphor].items())
        for anaphor, candidate in zip(
            pairs.anaphor[rows].tolist(), pairs.candidate[rows].tolist(), strict=True
        )
    ]
    return shared


def _belief_of_subject(pairs: Pairs, beliefs: Array) -> Array:
    """How likely the entity is also what the subject of the anaphor's clause stands for."""
    m = pairs.markables
    entity, binder = m.wording[pairs.candidate], m.binder[pairs.anaphor]
    known = dict(zip(Pairs(m, pairs.anaphor, entity).keys.tolist(), beliefs.tolist(), strict=True))
    found = np.array([known.get(key, 0.0) for key in Pairs(m, binder, entity).keys.tolist()])
    return np.where((binder >= 0) & (binder != pairs.anaphor), found, 0)
