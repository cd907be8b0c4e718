"""What a letter or a talk says of its writer and its reader: the greeting and the signature."""

import numpy as np

from ..grammar.agreement import PLURAL
from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.speech import vocatives
from ..grammar.sureness import sureness
from ..grammar.turns import TurnKind
from ..grammar.words import WORDS
from ..support.arrays import Array, one_of

_INTRODUCTIONS = (["ich", "bin"], ["ich", "heiße"], ["name", "ist"], ["hier", "ist"], ["hier", "spricht"])
# In tokens: the most that a line of greeting or farewell has beside the name.
LONGEST_FORMULA = 6


def _in_own_text(m: Markables) -> Array:
    return one_of(m.turn_kind, TurnKind.NARRATION, TurnKind.MAIL)


def greeted(m: Markables) -> dict[int, int]:
    """By turn, the one person whom a line such as `Sehr geehrte Frau Albers,` addresses."""
    parse, found = m.parse, dict[int, list[int]]()
    for row in np.flatnonzero(m.shared(vocatives) & _in_own_text(m) & (m.likely != PLURAL)).tolist():
        start, end = m.phrases[row].start, m.phrases[row].end
        words = parse.lower[max(start - 2, m.turns[m.turn[row]].start) : end]
        if end + 1 == parse.line_end(start) and not WORDS["greetings"].isdisjoint(words):
            found.setdefault(int(m.turn[row]), []).append(row)
    return {turn: rows[0] for turn, rows in found.items() if len(set(m.identity[rows].tolist())) == 1}


def signed(m: Markables) -> dict[int, int]:
    """By turn, the one name that follows a farewell such as `Viele Grüße`, or `Ich heiße`."""
    parse, found = m.parse, dict[int, list[int]]()
    is_named = (m.form == Form.NAME) & m.shared(sureness).is_person & _in_own_text(m)
    for row in np.flatnonzero(is_named).tolist():
        start, end = m.phrases[row].start, m.phrases[row].end
        before = parse.lower[max(start - LONGEST_FORMULA, m.turns[m.turn[row]].start) : start]
        is_signature = end == parse.line_end(start) and not WORDS["farewells"].isdisjoint(before)
        if is_signature or (before[-2:] in _INTRODUCTIONS and parse.tag_at(parse.after(end - 1))[:1] in "$K"):
            found.setdefault(int(m.turn[row]), []).append(row)
    return {turn: rows[0] for turn, rows in found.items() if len(set(m.identity[rows].tolist())) == 1}
