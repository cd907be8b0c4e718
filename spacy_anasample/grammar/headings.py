"""Find the headings that name the speakers of a play, as in `HANNE. Wer klopft?`."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from .agreement import first_name_gender
from .lexicon import is_human, lexicon
from .parse import MAX_LABEL_TOKENS, Parse, tokens_where
from .persons import PERSON_OF_WORD

# Titles, datelines and acronyms look the same, so a play needs a cast whose members speak again and again.
FEWEST_SPEAKERS, FEWEST_TURNS = 2, 2
# Of the turns, at least this share must have a person's heading, and a first or second person in them.
LEAST_SHARE = 0.25
_CAPITALS = re.compile(r"(?![IVXLC]+$)[^\W\d][\w-]+")  # no Roman numeral
_SMALL_WORDS = ("von", "und")


class Heading(NamedTuple):
    """In tokens of the batch."""

    first: int
    end: int
    is_closed: bool  # by a full stop, a bracket or the end of its line


def _is_capitals(word: str) -> bool:
    return word.replace("ß", "").isupper() and bool(_CAPITALS.fullmatch(word))


@lru_cache(maxsize=10_000)
def _may_be_person(word: str) -> bool:
    """`Hanne`, `Wirt` and an unknown `Krawutschke` may, but not `Montag` or `Nein`."""
    word = word.title()
    is_unknown = not (lexicon().has(word) or lexicon().has(word.lower()))
    return word[0].isalpha() and (is_unknown or is_human(word) or bool(first_name_gender(word)))


def _last_token(parse: Parse, first: int) -> int:
    """Where a heading must be closed at the latest."""
    return int(min(first + MAX_LABEL_TOKENS, parse.offsets[parse.doc_of[first] + 1] - 1))


def _in_capitals(parse: Parse) -> Iterator[Heading]:
    """These may also stand in running text, and before a direction with no brackets."""
    words, capitals = parse.words, set(filter(_is_capitals, set(parse.words)))
    for first in tokens_where(words, capitals) if capitals else ():
        before, end, last = parse.before(first), first + 1, _last_token(parse, first)
        opens_line = before < 0 or "\n" in words[first - 1]
        is_mid_sentence = words[before][-1].isalnum() or words[before] in (",", "(", "/")
        if end > last or (is_mid_sentence and not opens_line):
            continue
        while end < last and words[end + (words[end] == ",")] in capitals:
            end += 1
        yield Heading(first, end, words[end] in (".", ":", "(") or "\n" in words[end])


def _opening_lines(parse: Parse) -> Iterator[Heading]:
    """`Hanne.` and `Der Wirt (leise).`, at the start of a line."""
    words = parse.words
    for first in parse.line_starts:
        end, last = first, _last_token(parse, first)
        while end < last and (words[end].istitle() or (end > first and words[end] in _SMALL_WORDS)):
            end += 1
        if end > first and words[end] in (".", ":", "(") and not words[end - 1].endswith("."):
            is_noun = parse.tags[end - 1][0] == "N" or first_name_gender(words[end - 1])
            if is_noun and any(map(_may_be_person, words[first:end])):
                yield Heading(first, end, True)


def _is_dialogue(parse: Parse, found: list[Heading]) -> bool:
    doc_end = parse.offsets[parse.doc_of[found[0].first] + 1]
    named = personal = 0
    for (first, end, _), (following, _, _) in pairwise([*found, Heading(doc_end, doc_end, True)]):
        named += any(map(_may_be_person, parse.words[first:end]))
        personal += any(
            parse.lower[token] in PERSON_OF_WORD and not parse.quotations[token]
            for token in range(end, following)
        )
    return min(named, personal) >= LEAST_SHARE * len(found)


def _of_cast(parse: Parse, found: list[Heading]) -> list[Heading]:
    """Those of one Doc's possible headings that are real: none, unless it is a dialogue."""
    names = [tuple(parse.lower[first:end]) for first, end, _ in found]
    turns = Counter(name for name, heading in zip(names, found, strict=True) if heading.is_closed)
    if sum(count >= FEWEST_TURNS for count in turns.values()) < FEWEST_SPEAKERS:
        return []
    found = [heading for name, heading in zip(names, found, strict=True) if name in turns]
    return found if _is_dialogue(parse, found) else []


def find_headings(parse: Parse) -> list[Heading]:
    """The headings of a batch, in text order. A Doc has them in one style, and capitals go first."""
    by_doc: dict[int, list[Heading]] = {}
    for style in (_in_capitals, _opening_lines):
        for doc, found in groupby(style(parse), lambda heading: int(parse.doc_of[heading.first])):
            by_doc[doc] = by_doc.get(doc) or _of_cast(parse, list(found))
    return sorted(heading for found in by_doc.values() for heading in found)
