"""Find the markables that grammar alone shows to be one entity, or to have the same wording."""

from typing import TYPE_CHECKING

import numpy as np

from ..support.arrays import Array, one_of
from .agreement import PLURAL
from .clauses import Function
from .forms import Form
from .known import Entry
from .names import is_abbreviation

if TYPE_CHECKING:
    from .markables import Markables


def abbreviated_by(m: "Markables", row: int) -> int:
    """For the `RMW` of `die Rheinischen Motorenwerke (RMW)`, the phrase before the bracket. Else -1."""
    parse, head = m.parse, m.phrases[row].head
    if parse.word_at(parse.before(head)) != "(" or parse.word_at(parse.after(head)) != ")":
        return -1
    for other in range(row - 1, max(row - 5, -1), -1):
        words = [parse.words[t] for t in range(m.start[other], head - 1) if parse.tags[t] != "ART"]
        if m.sentence[other] == m.sentence[row] and is_abbreviation(parse.words[head], words):
            return other
    return -1


def _is_apposition(m: "Markables", row: int, anchor: int) -> bool:
    """The parser also calls lists and `Dallas, Texas` appositions."""
    one_is_name = (row in m.bearers) != (anchor in m.bearers)
    agree = m.likely[row] & m.likely[anchor]
    is_listed = m.phrases[row].head in m.coordination_at or m.parse.deps[m.head[row]] != "app"
    return bool(one_is_name and agree and not is_listed)


def first_of_same_entity(m: "Markables") -> Array:
    """For each markable, the first that a name, an abbreviation or an apposition makes one with it."""
    first = list(range(len(m)))
    apposed = (m.function == Function.APPOSITION) & (m.container >= 0) & m.is_noun_phrase
    anchors = dict(zip(np.flatnonzero(apposed).tolist(), m.container[apposed].tolist(), strict=True))
    abbreviated = {row: full for row in m.bearers if (full := abbreviated_by(m, row)) >= 0}
    first_known: dict[tuple[int, Entry], int] = {}
    for row in sorted({*m.bearers, *anchors, *m.known}):
        if row in m.bearers:
            first[row] = first[m.bearers[row].first_mention]
        anchor = abbreviated.get(row, anchors.get(row, row))
        is_new = anchor < row and first[row] == row and not (row in m.known and anchor in m.known)
        if is_new and (row in abbreviated or _is_apposition(m, row, anchor)):
            first[row] = first[anchor]
        if row in m.known:
            first[row] = first_known.setdefault((int(m.doc[row]), m.known[row]), first[row])
    return np.array(first, dtype=np.int64)


def first_of_same_wording(m: "Markables") -> Array:
    """For each markable, the first with the same identity, or with the same noun in the same number."""
    seen: dict[tuple[int, str, bool], int] = {}
    first, lemmas = m.identity.tolist(), m.parse.lemmas
    docs, plural = m.doc.tolist(), (m.likely == PLURAL).tolist()
    for row in np.flatnonzero(one_of(m.form, Form.COMMON, Form.COORDINATION)).tolist():
        phrase = m.phrases[row]
        noun = " ".join([lemmas[head] for head in phrase.conjuncts or (phrase.head,)])
        if first[row] == row:
            first[row] = seen.setdefault((docs[row], noun, plural[row]), row)
    merged = np.array(first, dtype=np.int64)
    return merged[merged]
