"""Groups whose members were named apart: `Jan holte Eva ab. Sie gingen.`"""

from ..candidates.ranking import Group
from ..grammar.agreement import PLURAL
from ..grammar.clauses import Function
from ..grammar.markables import Markables
from .vetoes import Entities, PartialEntity

MAX_ROWS_BACK, MAX_SENTENCES_BACK = 16, 1
LEAST_MEMBER_SHARE = 0.12


def _distinct(rows: list[int], entities: Entities) -> list[int]:
    firsts: dict[PartialEntity, int] = {}
    for row in rows:
        firsts.setdefault(entities[row], row)
    return list(firsts.values())


def members_by_score(group: Group, entities: Entities) -> list[int]:
    """A mention of each entity that holds a fair part of the scorer's shares."""
    totals: dict[PartialEntity, float] = {}
    for row, share in group.members:
        totals[entities[row]] = totals.get(entities[row], 0) + share
    return _distinct(
        [row for row, _ in group.members if totals[entities[row]] >= LEAST_MEMBER_SHARE], entities
    )


def members_by_rule(m: Markables, anaphor: int, entities: Entities) -> list[int]:
    """The single persons of the nearest sentence that has any, if it has just two and one is a subject."""
    rows: list[int] = []
    for row in range(anaphor - 1, max(anaphor - MAX_ROWS_BACK, -1), -1):
        is_near = m.doc[row] == m.doc[anaphor] and m.sentence[anaphor] - m.sentence[row] <= MAX_SENTENCES_BACK
        if not is_near:
            break
        entity = entities[row]
        is_counted = m.function[row] not in (Function.PREDICATE, Function.APPOSITION)
        if entity.is_person and entity.has_noun and not entity.natural & PLURAL and is_counted:
            rows.append(row)
    members = _distinct(rows, entities)
    return members if len(members) == 2 and any(m.function[row] == Function.SUBJECT for row in rows) else []
