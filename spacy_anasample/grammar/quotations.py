"""Find the stretches of text between quotation marks, in any German style."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from .parse import Parse, tokens_where

# Each opening mark, with the marks that people close it with.
_CLOSERS = {
    "„": '“”"',
    "‚": "‘’'",
    "»": "«",
    "«": "»",
    "›": "‹",
    "‹": "›",
    '"': '"“”',
    "“": '”“"',
    "``": "''",
}
_MARK = re.compile("``|''|[„‚»«›‹\"“”‘]|^[’']$")
# In tokens. A mark that finds no partner within this reach is a slip, or an inch.
LONGEST_QUOTATION, LONGEST_UNCLOSED = 3000, 300
MAX_DEPTH = 4


class Quoted(NamedTuple):
    """A stretch of tokens with its marks. One that was never closed ends with its paragraph."""

    start: int
    end: int


class _Mark(NamedTuple):
    token: int
    text: str
    may_open: bool
    may_close: bool


def _marks(parse: Parse) -> Iterator[_Mark]:
    """The spaces around a mark show whether it opens or closes: `»` does either, by the style."""
    marked = {word for word in set(parse.words) if not word.isalnum() and _MARK.search(word)}
    if not marked:
        return
    for token in tokens_where(parse.words, marked):
        word = parse.words[token]
        before = parse.words[token - 1] if token > 0 and parse.before(token) == token - 1 else " "
        after = parse.words[token + 1] if parse.after(token) == token + 1 else " "
        around = " " if parse.spaces[token - 1] else before[-1], " " if parse.spaces[token] else after[0]
        for match in _MARK.finditer(word):
            left, right = (around[0] + word)[match.start()], (word + around[1])[match.end()]
            only_opens = left in " ([" and right not in " ,;)"
            only_closes = left not in " ([:" and not right.isalnum()
            yield _Mark(token, match[0], match[0] in _CLOSERS and not only_closes, not only_opens)


def _to_end_of_paragraph(parse: Parse, opening: _Mark, latest: int, limit: int) -> Iterator[Quoted]:
    """`latest` is the opening mark, or its repetition at the start of a later paragraph."""
    end = min(int(parse.paragraphs.searchsorted(parse.paragraphs[latest], "right")), limit)
    if end - latest <= LONGEST_UNCLOSED and opening.text in "„»«" and end > latest + 1:
        yield Quoted(opening.token, end)


def _of_doc(parse: Parse, marks: Iterator[_Mark], doc_end: int) -> Iterator[Quoted]:
    unclosed: list[tuple[_Mark, int]] = []  # each open mark, and the token of its latest repetition
    for mark in marks:
        closes = [mark.may_close and mark.text in _CLOSERS[opening.text] for opening, _ in unclosed]
        repeats = [mark.may_open and mark.text == opening.text for opening, _ in unclosed]
        if any(closes):
            depth = max(depth for depth, is_closed in enumerate(closes) if is_closed)
            opening, latest = unclosed[depth]
            del unclosed[depth:]
            if mark.token - latest <= LONGEST_QUOTATION:
                yield Quoted(opening.token, mark.token + 1)
            continue
        if any(repeats):
            depth = repeats.index(True)
            opening, latest = unclosed[depth]
            paragraphs_later = parse.paragraphs[mark.token] - parse.paragraphs[latest]
            if paragraphs_later == 1 and parse.opens_paragraph(mark.token):
                unclosed[depth:] = [(opening, mark.token)]  # a long speech opens each paragraph anew
                continue
            if paragraphs_later or len(unclosed) >= MAX_DEPTH:
                del unclosed[depth:]
                yield from _to_end_of_paragraph(parse, opening, latest, mark.token)
        if mark.may_open:
            unclosed.append((mark, mark.token))
    for opening, latest in unclosed[-1:]:
        yield from _to_end_of_paragraph(parse, opening, latest, doc_end)


def find_quoted(parse: Parse) -> list[Quoted]:
    """All quoted stretches of a batch, each before those inside it. Titles are among them."""
    by_doc = groupby(_marks(parse), lambda mark: int(parse.doc_of[mark.token]))
    found = [quoted for doc, marks in by_doc for quoted in _of_doc(parse, marks, parse.offsets[doc + 1])]
    return sorted(found, key=lambda quoted: (quoted.start, -quoted.end))
