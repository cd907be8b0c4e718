"""The annotation of a batch of Docs as flat lists, which are much faster to walk than Tokens."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..arrays import Array
from ..errors import AnasampleError
from .words import WORDS

_STRINGS = ["ORTH", "LEMMA", "TAG", "DEP", "MORPH", "ENT_TYPE"]
_NUMBERS = ["HEAD", "SENT_START", "SPACY"]
_REQUIRED = {
    "DEP": "dependency parse (parser)",
    "TAG": "tags (tagger)",
    "MORPH": "morphology (morphologizer)",
}
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")


class Morphology(NamedTuple):
    case: str
    gender: str
    number: str
    person: str
    mood: str
    tense: str


@lru_cache(maxsize=4096)
def read_morphology(features: str) -> Morphology:
    values = dict(feature.partition("=")[::2] for feature in features.split("|"))
    return Morphology(*(values.get(name.capitalize(), "") for name in Morphology._fields))


def check_language(language: str) -> None:
    if language != "de":
        raise AnasampleError(
            f"anaphora_resolver needs a German pipeline such as de_core_news_md, not language {language!r}."
        )


def check_annotation(doc: Doc) -> None:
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


def _plain(word: str) -> str:
    return word if word.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFC", word)) or word


class Parse:
    """Tokens are numbered through the whole batch; `offsets` says where each Doc starts."""

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.docs = docs
        self.offsets: list[int] = np.cumsum([0, *map(len, docs)]).tolist()
        self.size = self.offsets[-1]
        columns = _STRINGS + _NUMBERS
        table = np.concatenate([doc.to_array(columns).reshape(-1, len(columns)) for doc in docs])  # type: ignore[arg-type]
        self.raw_words, lemmas, self.tags, self.deps, morphs, self.entities = self._strings(table)
        # A whole batch is nearly always plain already, and one look at it tells.
        text = " ".join(self.raw_words + lemmas)
        is_plain = unicodedata.is_normalized("NFC", text) and not _INVISIBLE.search(text)
        self.words = self.raw_words if is_plain else list(map(_plain, self.raw_words))
        self.lower = list(map(str.lower, self.words))
        lemmas = lemmas if is_plain else list(map(_plain, lemmas))
        self.lemmas = [lemma or word for lemma, word in zip(lemmas, self.words, strict=True)]
        self.morphs = list(map(read_morphology, morphs))
        head_steps, sentence_starts, spaces = table[:, len(_STRINGS) :].astype(np.int64).T
        self.heads: list[int] = (head_steps + np.arange(self.size)).tolist()
        self.spaces: list[int] = spaces.tolist()
        self.is_space = list(map(str.isspace, self.words))
        self.doc_of: Array = np.repeat(np.arange(len(docs)), np.diff(self.offsets))
        self._doc_numbers: list[int] = self.doc_of.tolist()
        self.positions: Array = np.cumsum(~np.array(self.is_space, dtype=bool))
        self.sentences = self._number_sentences(sentence_starts == 1)
        self.children: dict[int, list[int]] = {}
        for token, head in enumerate(self.heads):
            if head != token and not self.is_space[token]:
                self.children.setdefault(head, []).append(token)

    def _strings(self, table: Array) -> list[list[str]]:
        vocabularies = list({id(doc.vocab): doc.vocab.strings for doc in self.docs}.values())

        def search(key: int) -> str:
            return next(strings[key] for strings in vocabularies if not key or key in strings)  # type: ignore[operator]

        look_up = vocabularies[0].__getitem__ if len(vocabularies) == 1 else search
        keys, places = np.unique(table[:, : len(_STRINGS)].T, return_inverse=True)
        strings = np.array(list(map(look_up, keys.tolist())), dtype=object)
        columns: list[list[str]] = strings[places.reshape(len(_STRINGS), -1)].tolist()
        return columns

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
        return self.lower[token] if token >= 0 else ""

    def tag_at(self, token: int) -> str:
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
        breaks = [
            space and word.count("\n") > 1 for space, word in zip(self.is_space, self.words, strict=True)
        ]
        numbers: Array = np.cumsum(breaks, dtype=np.int64)
        return numbers

    @cached_property
    def quotations(self) -> Array:
        """The number of the quotation that each token stands in, or 0."""
        numbers = np.zeros(self.size, dtype=np.int64)
        opened, marks = -1, WORDS["quotes"]
        for token in [token for token, word in enumerate(self.words) if word in marks]:
            starts_word = not self.spaces[token] and self.word_at(self.after(token))[:1].isalnum()
            if self.words[token] in WORDS["opening_quotes"] or starts_word:
                opened = token
            elif opened >= 0 and self.doc_of[opened] == self.doc_of[token]:
                numbers[opened:token] = opened + 1
                opened = -1
        return numbers
