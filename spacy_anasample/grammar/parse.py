"""The annotation of a batch of Docs as flat lists, which are much faster to walk than Tokens."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import compress, count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_words

from ..errors import AnasampleError
from ..support.arrays import Array, run_starts

if TYPE_CHECKING:
    from .known import Match
    from .labels import Label
    from .quotations import Quoted

# Enough tokens to spread the fixed cost of a batch, and few enough to stay in the processor's cache.
BATCH_TOKENS = 8000
# No real phrase is nested this deep; the bound keeps degenerate parses linear.
MAX_CLIMB = 24
_STRINGS = ["ORTH", "LEMMA", "TAG", "DEP", "MORPH", "ENT_TYPE"]
_NUMBERS = ["HEAD", "SENT_START", "SPACY", "IDX"]
_REQUIRED = {
    "DEP": "dependency parse (parser)",
    "TAG": "tags (tagger)",
    "MORPH": "morphology (morphologizer)",
}
_UNIVERSAL_LABELS = frozenset({"nsubj", "obj", "det", "case", "amod", "advmod", "obl", "nmod"})
_MARKS = "\u00ad\u200b\ufeff"
_INVISIBLE = re.compile(f"[{_MARKS}]")


class Morphology(NamedTuple):
    """A token's features in spaCy's values, or "" for unknown."""

    case: str
    gender: str
    number: str
    person: str
    mood: str
    tense: str


@lru_cache(maxsize=4096)
def read_morphology(features: str) -> Morphology:
    """Read a token's features from spaCy's form, `Case=Nom|Gender=Fem`."""
    values = dict(feature.partition("=")[::2] for feature in features.split("|"))
    return Morphology(*(values.get(name.capitalize(), "") for name in Morphology._fields))


def check_language(language: str) -> None:
    """Refuse any language but German."""
    if language != "de":
        raise AnasampleError(
            f"anaphora_resolver needs a German pipeline such as de_core_news_md, not language {language!r}."
        )


def check_annotation(doc: Doc) -> None:
    """Refuse a Doc that lacks what grammar reads."""
    check_language(doc.lang_)
    missing = [what for attribute, what in _REQUIRED.items() if not doc.has_annotation(attribute)]
    # Punctuation and adverbs have no morphology, so a fragment may rightly lack it.
    if missing == [_REQUIRED["MORPH"]] and not any(token.tag_ in ("PPER", "PPOSAT", "PRF") for token in doc):
        return
    if missing:
        raise AnasampleError(
            f"The Doc has no {' and no '.join(missing)}. Add anaphora_resolver after those components of a "
            "German pipeline such as de_core_news_md, and do not disable them."
        )


def batches_of(docs: Iterable[Doc]) -> Iterator[list[Doc]]:
    """Batches of Docs to read at once, in their order."""

    def weight(doc: Doc) -> int:
        return min(len(doc) + 1, BATCH_TOKENS)  # the batcher would let a heavier Doc overtake the others

    return iter(minibatch_by_words(docs, BATCH_TOKENS, tolerance=0, get_length=weight))


def _plain(word: str) -> str:
    return word if word.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFC", word)) or word


def tokens_where(column: list[str], values: Container[str]) -> Iterator[int]:
    """The tokens that have one of the values in a column."""
    return compress(count(), map(values.__contains__, column))


def _group_by_head(heads: Array, tokens: Array) -> dict[int, tuple[int, ...]]:
    """Tuples of numbers cost the garbage collector nothing, where lists would."""
    tokens = tokens[heads[tokens].argsort(kind="stable")]
    starts = run_starts(heads[tokens])
    parts = map(slice, starts.tolist(), [*starts[1:].tolist(), len(tokens)])
    return dict(
        zip(heads[tokens[starts]].tolist(), map(tuple(tokens.tolist()).__getitem__, parts), strict=True)
    )


class Parse:
    """The words, tags and dependencies of a batch of Docs, which the repairs may change.

    Tokens are numbered through the whole batch, and `offsets` says where each Doc starts.
    """

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.docs = docs
        self.offsets: list[int] = np.cumsum([0, *map(len, docs)]).tolist()
        self.size = self.offsets[-1]
        columns = _STRINGS + _NUMBERS
        table = np.concatenate([doc.to_array(columns).reshape(-1, len(columns)) for doc in docs])  # type: ignore[arg-type]
        distinct, places = self._strings(table)
        strings = np.array(distinct, dtype=object)[places].tolist()
        self.raw_words, lemmas, self.tags, self.deps, morphs, self.entities = strings
        if not _UNIVERSAL_LABELS.isdisjoint(self.deps):
            raise AnasampleError(
                "The Doc has the dependency labels of Universal Dependencies, such as `nsubj`. "
                "anaphora_resolver needs those of TIGER, such as `sb`, as de_core_news_md gives them."
            )
        # A whole batch is nearly always plain already, and one look at it tells.
        text = " ".join(distinct)
        is_plain = unicodedata.is_normalized("NFC", text) and not any(mark in text for mark in _MARKS)
        self.words = list(self.raw_words) if is_plain else list(map(_plain, self.raw_words))
        self.lower = list(map(str.lower, self.words))
        lemmas = lemmas if is_plain else list(map(_plain, lemmas))
        self.lemmas = lemmas if all(lemmas) else [a or b for a, b in zip(lemmas, self.words, strict=True)]
        self.morphs = list(map(read_morphology, morphs))
        head_steps, sentence_starts, spaces, self.characters = table[:, len(_STRINGS) :].astype(np.int64).T
        heads = head_steps + np.arange(self.size)
        self.heads: list[int] = heads.tolist()
        self.spaces: list[int] = spaces.tolist()
        self.is_space = list(map(str.isspace, self.words))
        self.doc_of: Array = np.repeat(np.arange(len(docs)), np.diff(self.offsets))
        self._doc_numbers: list[int] = self.doc_of.tolist()
        is_space = np.frombuffer(bytes(self.is_space), dtype=bool)
        self.positions: Array = np.cumsum(~is_space)
        self._space_tokens: list[int] = np.flatnonzero(is_space).tolist()
        self.sentences = self._number_sentences(sentence_starts == 1)
        self.children = _group_by_head(heads, np.flatnonzero((head_steps != 0) & ~is_space))
        # `repaired_parse` fills in the rest.
        self.any_gender: set[int] = set()  # forms such as `sein*ihr`
        self.quoted: list[Quoted] = []
        self.quotations: Array = np.zeros(self.size, dtype=np.int64)  # a number for each of those, or 0
        self.misread_names: set[int] = set()  # such as `›Lene`, `Jan.`, or one tagged as a noun
        self.known: dict[int, Match] = {}  # the names that the user knows, by their heads
        self.labels: list[Label] = []
        self.label_names: dict[int, int] = {}  # the first token of the name in each, and the one after it

    def _strings(self, table: Array) -> tuple[list[str], Array]:
        """The distinct strings, and for each of the string columns their numbers by token."""
        vocabularies = list({id(doc.vocab): doc.vocab.strings for doc in self.docs}.values())

        def search(key: int) -> str:
            return next(strings[key] for strings in vocabularies if not key or key in strings)  # type: ignore[operator]

        look_up = vocabularies[0].__getitem__ if len(vocabularies) == 1 else search
        keys, places = np.unique(table[:, : len(_STRINGS)].T, return_inverse=True)
        return list(map(look_up, keys.tolist())), places.reshape(len(_STRINGS), -1)

    def _number_sentences(self, starts: Array) -> Array:
        """A stray line break or quotation mark that the parser set apart is no sentence."""
        starts[[offset for offset in self.offsets if offset < self.size]] = True
        firsts = np.flatnonzero(starts).tolist()
        for first, end in zip(firsts, [*firsts[1:], self.size], strict=False):
            starts_doc = first == self.offsets[self.doc_of[first]]
            if end - first <= 3 and not starts_doc and not any(w[0].isalnum() for w in self.words[first:end]):
                starts[first] = False
        numbers: Array = np.cumsum(starts) - 1
        return numbers

    def attach(self, token: int, head: int, dep: str) -> None:
        """Hang a token on another head, or on itself as a root. For repairs, before anything is derived."""
        old = self.heads[token]
        self.children[old] = tuple(child for child in self.children.get(old, ()) if child != token)
        self.heads[token], self.deps[token] = head, dep
        if head != token:
            self.children[head] = tuple(sorted((*self.children.get(head, ()), token)))

    def attach_like(self, token: int, other: int) -> None:
        """Give a token the head and the label of another, or make it a root if that is one."""
        is_root = self.heads[other] == other
        self.attach(token, token if is_root else self.heads[other], self.deps[other])

    def is_below(self, token: int, ancestor: int) -> bool:
        """Whether a token is another, or depends on it. In doubt, as in a very deep tree, it does."""
        for _ in range(MAX_CLIMB):
            if token == ancestor or self.heads[token] == token:
                return token == ancestor
            token = self.heads[token]
        return True

    def child(self, token: int, *deps: str) -> int:
        """The first dependant with one of these labels, or -1."""
        for child in self.children.get(token, ()):
            if self.deps[child] in deps:
                return child
        return -1

    def before(self, token: int) -> int:
        """The word before a token in its Doc, or -1."""
        first = self.offsets[self._doc_numbers[token]]
        token -= 1
        while token >= first and self.is_space[token]:
            token -= 1
        return token if token >= first else -1

    def after(self, token: int) -> int:
        """The word after a token in its Doc, or -1."""
        end = self.offsets[self._doc_numbers[token] + 1]
        token += 1
        while token < end and self.is_space[token]:
            token += 1
        return token if token < end else -1

    def word_at(self, token: int) -> str:
        """A token in lower case, or "" for -1."""
        return self.lower[token] if token >= 0 else ""

    def tag_at(self, token: int) -> str:
        """A token's tag, or "" for -1."""
        return self.tags[token] if token >= 0 else ""

    @cached_property
    def top_down(self) -> list[int]:
        """All tokens, each after its head."""
        order = [token for token, head in enumerate(self.heads) if head == token]
        for token in order:
            order += self.children.get(token, ())
        return order

    @cached_property
    def paragraphs(self) -> Array:
        """The number of each token's paragraph. A blank line starts a new one."""
        breaks = np.zeros(self.size, dtype=np.int64)
        breaks[[token for token in self._space_tokens if self.words[token].count("\n") > 1]] = 1
        numbers: Array = breaks.cumsum()
        return numbers

    def opens_paragraph(self, token: int) -> bool:
        """Whether no word stands before a token in its paragraph."""
        before = self.before(token)
        return before < 0 or bool(self.paragraphs[before] != self.paragraphs[token])

    @cached_property
    def _line_ends(self) -> list[int]:
        return sorted({*self.offsets[1:], *(t for t in self._space_tokens if "\n" in self.words[t])})

    def line_end(self, token: int) -> int:
        """The token after the last word of a token's line."""
        return self._line_ends[min(bisect_right(self._line_ends, token), len(self._line_ends) - 1)]

    @cached_property
    def lines(self) -> list[tuple[int, int]]:
        """The first token and the end of each line that has words."""
        after_breaks = (token + 1 for token in self._space_tokens if "\n" in self.words[token])
        firsts = sorted({*self.offsets, *after_breaks} - {self.size})
        return [(first, self.line_end(first)) for first in firsts if not self.is_space[first]]

    def text(self, start: int, end: int) -> str:
        """Some tokens as they were written."""
        if end - start == 1:
            return str(self.raw_words[start])
        pieces = zip(self.raw_words[start : end - 1], self.spaces[start : end - 1], strict=True)
        return "".join([*(word + " " if space else word for word, space in pieces), self.raw_words[end - 1]])
