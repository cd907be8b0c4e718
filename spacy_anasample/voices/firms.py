"""Find the firm that someone speaks for: `Rheintal-Chefin Lind`, `ein Sprecher der Rheintal AG`."""

import numpy as np

from ..grammar.clauses import Function
from ..grammar.markables import Markables
from .cast import Cast


def _firms_by_name(cast: Cast) -> dict[tuple[int, str], int]:
    m = cast.m
    return {
        (int(m.doc[row]), words[0]): row
        for row, words in reversed(m.names.items())
        if words and not cast.is_person[cast.entity[row]]
    }


def _belongs_to(m: Markables, row: int) -> bool:
    """Whether a phrase says whose someone is, with a genitive, `von` or `bei`."""
    return bool(m.function[row] == Function.GENITIVE) or m.parse.word_at(m.roles[row].preposition) in (
        "von",
        "bei",
    )


def employers(cast: Cast) -> dict[int, int]:
    """For each person who is named as a firm's, a mention of that firm."""
    m, by_name, found = cast.m, _firms_by_name(cast), {}
    for row in np.flatnonzero(cast.is_organisation[cast.entity] & (m.container >= 0)).tolist():
        person = int(m.container[row])
        if m.is_noun_phrase[row] and _belongs_to(m, row):
            found[int(cast.entity[person])] = row
            if m.function[person] == Function.APPOSITION and m.container[person] >= 0:
                found[int(cast.entity[m.container[person]])] = row
    for row in np.flatnonzero(m.is_noun_phrase & cast.is_person[cast.entity]).tolist() if by_name else ():
        for word in m.parse.lower[m.start[row] : m.end[row]]:
            name, hyphen, _ = word.partition("-")
            if hyphen and (firm := by_name.get((int(m.doc[row]), name))) is not None:
                found[int(cast.entity[row])] = firm
    return found
