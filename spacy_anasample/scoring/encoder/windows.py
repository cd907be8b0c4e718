"""Cut Docs into overlapping windows of subwords, and find their mentions in them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from ...errors import bad_file
from ...grammar.markables import Markables
from ...grammar.persons import Person
from ...grammar.pronouns import Kind
from ...support.arrays import Array

LONGEST_WORD = 8
MARKS = ("[CLS]", "[SEP]", "[UNK]")


class WindowShape(NamedTuple):
    """The size of a window without its two marks, and the most that it repeats, in subwords."""

    size: int
    overlap: int


class Window(NamedTuple):
    """What the encoder reads at once."""

    subwords: Array  # (subwords,), between [CLS] and [SEP]
    rows: Array  # (mentions,), in the table of markables
    places: Array  # (3, mentions): the subwords that open the head, end the name, and open the last conjunct
    first_new: int  # the mentions before this one are context, and were scored with the window before


def _normalizer(subwords: Iterable[str]) -> BertNormalizer:
    """Write text as the vocabulary does: an uncased one has no capitals, and many of those no umlauts."""
    letters = "".join(subword for subword in subwords if not re.fullmatch(r"\[.+]|<.+>", subword))
    is_uncased = not re.search("[A-Z]", letters)
    return BertNormalizer(lowercase=is_uncased, strip_accents=is_uncased and not re.search("[äöü]", letters))


def _tokenizer(numbers: dict[str, int]) -> Any:
    tokenizer = Tokenizer(WordPiece(numbers, unk_token="[UNK]", max_input_chars_per_word=100))
    tokenizer.add_special_tokens([mark for mark in (*MARKS, "[PAD]", "[MASK]") if mark in numbers])
    tokenizer.normalizer, tokenizer.pre_tokenizer = _normalizer(numbers), BertPreTokenizer()
    # From tokenizers 1 on, only a compiled one encodes. Transformers still requires an earlier release.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


class Subwords:
    """BERT's vocabulary. A line break is read as [SEP]."""

    def __init__(self, vocabulary: Path) -> None:
        with vocabulary.open(encoding="utf-8", errors="replace", newline="\n") as lines:
            numbers = {line.rstrip(): number for number, line in enumerate(lines)}
        if missing := [mark for mark in MARKS if mark not in numbers]:
            raise bad_file(vocabulary, f"this has no {missing[0]}. Give the whole vocabulary of a BERT.")
        self._tokenizer = _tokenizer(numbers)
        self.opening, self.closing, self.unknown = (numbers[mark] for mark in MARKS)

    def of_words(self, words: Sequence[str]) -> list[list[int]]:
        """The subwords of each word."""
        # Word by word, since a batch would start threads that a forked worker cannot use.
        found = {
            word: list(self._tokenizer.encode(word, add_special_tokens=False).ids) for word in set(words)
        }
        for word, subwords in found.items():
            if word.isspace():
                found[word] = [self.closing] if "\n" in word else []
            else:
                found[word] = subwords[:LONGEST_WORD] or [self.unknown]
        return [found[word] for word in words]


def stretches(breaks: list[int], total: int, shape: WindowShape) -> Iterator[tuple[int, int, int]]:
    """Windows as (start, start of the new part, end), cut at the sorted `breaks` where there are any.

    With breaks at 0, 300, 400 and 600, 700 subwords in windows of 510 give (0, 0, 400) and (300, 400, 700).
    """
    new = 0
    while new < total:
        # The last window has room for more context.
        earliest = max(min(new - shape.overlap, total - shape.size), 0)
        following = bisect_left(breaks, earliest)
        start = breaks[following] if following < len(breaks) and breaks[following] < new else earliest
        last_break = breaks[bisect_right(breaks, start + shape.size) - 1]
        is_fair_cut = last_break > new + shape.overlap // 2 and start + shape.size < total
        end = last_break if is_fair_cut else min(start + shape.size, total)
        yield start, new, end
        new = end


def is_read(m: Markables) -> Array:
    """The markables that the encoder scores. Grammar binds reflexives, and `wir` refers to none."""
    flags: Array = (m.kind != Kind.REFLEXIVE) & (m.person != Person.SPEAKERS)
    return flags


def windows(m: Markables, vocabulary: Subwords, shape: WindowShape) -> Iterator[Window]:
    """The windows of all Docs that hold a mention in their new part."""
    parse, readable = m.parse, np.flatnonzero(is_read(m))
    bounds = np.searchsorted(m.doc[readable], np.arange(len(parse.docs) + 1)).tolist()
    for doc, offset in enumerate(parse.offsets[:-1]):
        rows, end = readable[bounds[doc] : bounds[doc + 1]], parse.offsets[doc + 1]
        if not len(rows):
            continue
        split = vocabulary.of_words(parse.words[offset:end])
        subwords, starts = list(chain.from_iterable(split)), np.array([0, *accumulate(map(len, split))])
        phrases = [m.phrases[row] for row in rows.tolist()]
        tokens = [(p.head, p.core[-1] + 1, (p.conjuncts or [p.head])[-1]) for p in phrases]
        places = starts[np.array(tokens).T - offset] - [[0], [1], [0]]
        breaks = starts[np.flatnonzero(np.diff(parse.sentences[offset:end], prepend=-1))].tolist()
        for start, new, stop in stretches(breaks, len(subwords), shape):
            first, first_new, last = np.searchsorted(places[0], [start, new, stop]).tolist()
            if first_new < last:
                marked = np.array([vocabulary.opening, *subwords[start:stop], vocabulary.closing])
                inside = places[:, first:last].clip(start, stop - 1) - start + 1
                yield Window(marked, rows[first:last], inside, first_new - first)
