"""Who speaks a quotation or a labelled turn, and who is addressed by name."""

from itertools import pairwise
from typing import cast

import numpy as np

from ..support.arrays import Array, one_of, run_starts
from .clauses import Function
from .forms import Article, Form
from .markables import Markables
from .parse import MAX_CLIMB
from .words import WORDS


def _subject_near(m: Markables, token: int, step: int) -> int:
    """The nearest subject in one direction, within the token's sentence and outside quotations."""
    first = int(m.head.searchsorted(token, "left" if step > 0 else "right")) - (step < 0)
    rows = [row for row in range(first, first + step * MAX_CLIMB, step) if 0 <= row < len(m)]
    rows = [
        row
        for row in rows
        if m.sentence[row] == m.parse.sentences[token] and not m.parse.quotations[m.head[row]]
    ]
    return next((row for row in rows if m.function[row] == Function.SUBJECT), rows[0] if rows else -1)


def _speaker(m: Markables, opening: int, closing: int, previous: tuple[int, int]) -> int:
    """`„…“, sagte Eva` or `Eva sagte: „…“`. Else a quotation goes on from the last in its paragraph."""
    parse = m.parse
    after, before = parse.after(closing), parse.before(opening)
    after = parse.after(after) if parse.word_at(after) == "," else after
    if (
        after >= 0
        and parse.words[after].islower()
        and (parse.tags[after].endswith("FIN") or parse.lower[after] == "so")
    ):
        return _subject_near(m, after, 1)
    if parse.word_at(before) == ":":
        return _subject_near(m, before, -1)
    last_closing, last_speaker = previous
    is_same_paragraph = parse.paragraphs[last_closing] == parse.paragraphs[opening]
    if last_speaker >= 0 and is_same_paragraph and parse.doc_of[last_closing] == parse.doc_of[opening]:
        return last_speaker
    is_mid_paragraph = before >= 0 and parse.paragraphs[before] == parse.paragraphs[opening]
    return _subject_near(m, before, -1) if is_mid_paragraph else -1


def speakers(m: Markables) -> Array:
    """For each markable, the one that speaks it, or -1. Use it through `Markables.shared`."""
    parse, previous = m.parse, (0, -1)
    by_voice = {-1 - first: _subject_near(m, end - 1, -1) for first, end in parse.labels.items()}
    starts = run_starts(parse.quotations).tolist()
    for opening, closing in pairwise(starts):
        if parse.quotations[opening] and parse.words[closing] in WORDS["quotes"]:
            previous = closing, _speaker(m, opening, closing, previous)
            _, by_voice[int(parse.quotations[opening])] = previous
    return np.array([by_voice.get(voice, -1) for voice in parse.voices[m.head].tolist()], dtype=np.int64)


def vocatives(m: Markables) -> Array:
    """Each phrase with no article that commas set off, as in `Sie irren, Frau Roth.`"""
    parse = m.parse
    flags = m.is_noun_phrase & one_of(m.article, Article.NONE, Article.POSSESSIVE)
    flags &= ~one_of(m.function, Function.ADVERBIAL, Function.ATTRIBUTE, Function.GENITIVE)
    flags &= one_of(m.form, Form.NAME, Form.COORDINATION) | m.is_human

    def is_set_off(row: int) -> bool:
        before, after = parse.before(m.phrases[row].start), parse.after(m.phrases[row].end - 1)
        is_opened = before < 0 or parse.tags[before][:1] == "$" or parse.lower[before] in WORDS["greetings"]
        return is_opened and (
            parse.word_at(after) in (",", "!")
            or (parse.word_at(before) == "," and parse.tag_at(after) == "$.")
        )

    flags[flags] = list(map(is_set_off, np.flatnonzero(flags).tolist()))
    return cast(Array, flags)


def addresses_by_title(m: Markables) -> Array:
    """Each `Sie` or `Ihr` that opens a sentence with an address such as `Frau Roth` or `liebe Gäste`."""
    titles = WORDS["female_titles"] | WORDS["male_titles"] | {"liebe", "lieber"}
    rows = [
        row for row in np.flatnonzero(m.shared(vocatives)).tolist() if m.parse.lower[m.start[row]] in titles
    ]
    places = m.sentence * 2 + (m.parse.quotations[m.head] > 0)
    # After a name or a noun, a title is an apposition: `Sie wählten die Chefin, Frau Roth.`
    rows = [row for row in rows if m.container[row] < 0 or not m.likely[m.container[row]] & m.likely[row]]
    return cast(Array, m.may_be_polite & np.isin(places, places[rows]))
