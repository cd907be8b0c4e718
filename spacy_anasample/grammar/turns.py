"""Where each markable stands in a dialogue whose turns open with the speaker's name."""

from typing import NamedTuple

import numpy as np

from ..support.arrays import Array, one_of
from .clauses import Function
from .markables import Markables
from .parse import Parse, tokens_where
from .persons import Person
from .pronouns import Kind, is_mid_sentence

_LOUD_MARKS = frozenset({"!", "?", "...", "…", "–"})


class Turns(NamedTuple):
    """Columns of shape (markables,). Columns of rows use -1 for none."""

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


def _directions(parse: Parse) -> Array:
    """The tokens that are marked as stage directions."""
    flags, opened = np.zeros(parse.size, dtype=bool), -1
    for token in tokens_where(parse.words, {"(", ")"}):
        if parse.words[token] == ")" and opened >= 0 and parse.turns[opened] == parse.turns[token]:
            flags[opened:token] = True
        opened = token if parse.words[token] == "(" else -1
    unbracketed = [end for end in parse.headings.values() if parse.words[end][0] not in ".:(\n"]
    return np.asarray((flags | np.isin(parse.sentences, parse.sentences[unbracketed])) & (parse.turns >= 0))


def turns_of(m: Markables) -> Turns:
    """Use it through `Markables.shared`."""
    parse, heads = m.parse, m.head.tolist()
    turn = parse.turns[m.head]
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
        in_direction=_directions(parse)[m.head] & ~is_heading,
        in_last_sentence=np.isin(m.sentence, m.sentence[ends_turn]),
        in_personal_sentence=np.isin(m.sentence, m.sentence[m.person != Person.THIRD]),
        in_loud_sentence=np.isin(m.sentence, parse.sentences[list(tokens_where(parse.words, _LOUD_MARKS))]),
        has_odd_capital=has_odd_capital,
    )


class Spoken(NamedTuple):
    """For the words of a play that are surely spoken, the heading of their turn."""

    by_self: dict[int, int]  # each `ich`, which stands for it
    of_others: dict[int, int]  # each second or third person, which does not


def spoken(m: Markables) -> Spoken:
    """Quoted words are someone else's, and are left out."""
    if not m.parse.headings:
        return Spoken({}, {})
    turns = m.shared(turns_of)
    is_own = m.in_play & (turns.heading >= 0) & ~turns.is_heading & (m.parse.quotations[m.head] == 0)
    is_past = np.array([m.parse.morphs[verb].tense == "Past" for verb in m.clause.tolist()], dtype=bool)
    is_speech = (turns.in_personal_sentence | turns.in_loud_sentence | is_past) & ~turns.in_direction
    is_described = (m.kind == Kind.DEFINITE) & (m.function != Function.PREDICATE)
    is_addressed = one_of(m.person, Person.ADDRESSEE, Person.ADDRESSEES, Person.POLITE)
    is_other = (m.is_personal_or_possessive | is_described) & is_speech | is_addressed

    def headings(flags: Array) -> dict[int, int]:
        rows = np.flatnonzero(flags & is_own)
        return dict(zip(rows.tolist(), turns.heading[rows].tolist(), strict=True))

    return Spoken(headings(m.person == Person.SPEAKER), headings(is_other))
