"""Where each markable stands in a dialogue whose turns open with the speaker's name."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from ..grammar.clauses import Function
from ..grammar.labels import FEWEST_SPEAKERS, FEWEST_TURNS, Role
from ..grammar.markables import Markables
from ..grammar.parse import Parse
from ..grammar.persons import Person
from ..grammar.pronouns import Kind, is_mid_sentence
from ..grammar.speech import in_directions, in_loud_sentences, surely_spoken
from ..support.arrays import Array, one_of


def in_play(m: Markables) -> Array:
    """Each markable of a Doc whose speakers come back. Use it through `Markables.shared`."""
    parse = m.parse
    turns = Counter(
        (int(parse.doc_of[label.first]), tuple(parse.lower[label.first : label.end]))
        for label in parse.labels
        if label.role == Role.SPEAKER and label.opening == label.first
    )
    casts = Counter(doc for (doc, _), count in turns.items() if count >= FEWEST_TURNS)
    return np.isin(m.doc, [doc for doc, size in casts.items() if size >= FEWEST_SPEAKERS])


def labels_above(parse: Parse) -> Array:
    """For each token, the first token of the speaker's name that it stands under, or -1."""
    firsts = [label.first for label in parse.labels if label.role == Role.SPEAKER]
    marks = np.full(parse.size, -1)
    marks[firsts] = firsts
    latest = np.maximum.accumulate(marks)
    return np.where(latest >= np.array(parse.offsets)[parse.doc_of], latest, -1)


class Turns(NamedTuple):
    """Where each markable stands among the turns, as columns (markables,). Rows use -1 for none."""

    is_heading: Array
    number: Array  # of the turn, counted through the batch
    heading: Array
    heading_before: Array
    heading_after: Array
    word: Array  # one number for the markables of a Doc with the same head, in any case
    in_direction: Array  # in brackets, or in the sentence that a heading opens with no full stop
    in_last_sentence: Array  # of its turn
    in_personal_sentence: Array  # with a first or second person
    in_loud_sentence: Array
    has_odd_capital: Array  # a pronoun in mid-sentence, such as the `Er` of old address


def turns_of(m: Markables) -> Turns:
    """Find the turns of plays. Use it through `Markables.shared`."""
    parse, heads = m.parse, m.head.tolist()
    turn = labels_above(parse)[m.head]
    is_heading = (m.start == turn) & ~m.is_coordination
    number, headings = is_heading.cumsum() - 1, np.append(np.flatnonzero(is_heading), [-1, -1])

    def heading(step: int) -> Array:
        rows = headings[number + step]
        return np.where((turn >= 0) & (m.doc[rows] == m.doc), rows, -1)

    words: dict[tuple[int, str], int] = {}
    spellings = zip(m.doc.tolist(), map(parse.lower.__getitem__, heads), strict=True)
    has_odd_capital = m.is_personal_or_possessive.copy()
    has_odd_capital[has_odd_capital] = [
        parse.words[head][0].isupper() and is_mid_sentence(parse, head)
        for head in m.head[has_odd_capital].tolist()
    ]
    ends_turn = (np.diff(turn, append=-1) != 0) & (turn >= 0)
    return Turns(
        is_heading=is_heading,
        number=number,
        heading=heading(0),
        heading_before=heading(-1),
        heading_after=heading(1),
        word=np.array([words.setdefault(spelling, len(words)) for spelling in spellings], dtype=np.int64),
        in_direction=m.shared(in_directions) & ~is_heading,
        in_last_sentence=np.isin(m.sentence, m.sentence[ends_turn]),
        in_personal_sentence=np.isin(m.sentence, m.sentence[m.person != Person.THIRD]),
        in_loud_sentence=in_loud_sentences(m),
        has_odd_capital=has_odd_capital,
    )


class Spoken(NamedTuple):
    """For the words of a play that are surely spoken, the heading of their turn."""

    by_self: dict[int, int]  # each `ich`, which stands for it
    of_others: dict[int, int]  # each second or third person, which does not


def spoken(m: Markables) -> Spoken:
    """Find the words that are surely spoken. Quoted ones are someone else's, and are left out."""
    if not m.shared(in_play).any():
        return Spoken({}, {})
    turns = m.shared(turns_of)
    is_own = m.shared(in_play) & (turns.heading >= 0) & ~turns.is_heading & (m.parse.quotations[m.head] == 0)
    is_speech = m.shared(surely_spoken)
    is_described = (m.kind == Kind.DEFINITE) & (m.function != Function.PREDICATE)
    is_addressed = one_of(m.person, Person.ADDRESSEE, Person.ADDRESSEES, Person.POLITE)
    is_other = (m.is_personal_or_possessive | is_described) & is_speech | is_addressed

    def headings(flags: Array) -> dict[int, int]:
        rows = np.flatnonzero(flags & is_own)
        return dict(zip(rows.tolist(), turns.heading[rows].tolist(), strict=True))

    return Spoken(headings(m.person == Person.SPEAKER), headings(is_other))
