"""What is known about words out of context. Built by `training/lexicon.py`.

Stored models were fitted to these very numbers: a changed lexicon needs a new file and feature set.
"""

from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from ..support.arrays import Array
from .words import WORDS

PATH = Path(__file__).parent.parent / "models" / "lexicon-1.npz"
UNKNOWN = 0
SHORTEST_COMPOUND_HEAD = 4
_ADJECTIVE_ENDINGS = tuple(WORDS["adjective_endings"])


class Trait(IntEnum):
    """Columns of `Lexicon.traits`, each from 0 to 1."""

    MASCULINE = 0
    FEMININE = 1
    NEUTER = 2
    PLURAL = 3
    HUMAN = 4
    GROUP = 5
    ANIMAL = 6
    PLACE = 7
    THING = 8
    TIME = 9
    ABSTRACT = 10
    MALE_NAME = 11
    FEMALE_NAME = 12
    # Of verbs and predicates: the share of `es` among their pronouns, and among all their arguments.
    ES_SUBJECT_OF_PRONOUNS = 13
    ES_SUBJECT = 14
    ES_OBJECT_OF_PRONOUNS = 15
    ES_OBJECT = 16
    CLAUSE_ARGUMENT = 17
    # Of verbs: the share of polite `Sie` among the plural subjects `sie`, and of `ich` and `wir` among all.
    POLITE_SUBJECT = 18
    SPEAKER_SUBJECT = 19
    FREQUENCY = 20


class Lexicon:
    """The known words, with their `traits` (words, traits) and their vectors."""

    def __init__(self, path: Path) -> None:
        with np.load(path, allow_pickle=False) as stored:
            words = stored["words"].tobytes().decode().split("\n")
            self.traits: Array = stored["traits"].astype(np.float32) / 255
            self._vectors: Array = stored["vectors"]
            self._scale = float(stored["scale"])
        self._rows = {word: row for row, word in enumerate(words)}
        self.is_adjective = lru_cache(maxsize=100_000)(self._is_adjective)
        self.base_noun = lru_cache(maxsize=100_000)(self._base_noun)
        self.row = lru_cache(maxsize=100_000)(self._find)

    def _find(self, word: str) -> int:
        """The word's row, else that of its longest known ending, since the end of a compound decides."""
        if word in self._rows:
            return self._rows[word]
        word = word.rpartition("-")[2].rpartition(" ")[2][-40:]
        recase = str.capitalize if word[:1].isupper() else str.lower
        for start in range(max(len(word) - SHORTEST_COMPOUND_HEAD + 1, 1)):
            if row := self._rows.get(recase(word[start:])):
                return row
        return UNKNOWN

    def _is_adjective(self, noun: str) -> bool:
        """Whether a noun, in lower case, is made of an adjective: `das Wichtigste`, `Neues`."""
        stem = noun.removesuffix("s").removesuffix("e")
        return noun.endswith(("e", "es")) and (stem.endswith(_ADJECTIVE_ENDINGS) or stem in self._rows)

    def has(self, word: str) -> bool:
        """Whether the word is known in this very spelling."""
        return word in self._rows

    def _base_noun(self, noun: str) -> str:
        """The shortest known noun that a compound ends in: `wurf` for `Entwurf` and `Gesetzentwurf`."""
        noun = noun.rpartition("-")[2][-40:].lower()
        endings = (noun[-length:] for length in range(SHORTEST_COMPOUND_HEAD, len(noun) - 2))
        return next((ending for ending in endings if ending.capitalize() in self._rows), noun)

    def exact_row(self, word: str) -> int:
        """The row of the word itself, never of its ending."""
        return self._rows.get(word) or self._rows.get(word.capitalize(), UNKNOWN)

    def traits_of(self, word: str) -> Array:
        """The traits of the word itself, never of its ending."""
        traits: Array = self.traits[self.exact_row(word)]
        return traits

    def vectors(self, rows: Array) -> Array:
        """Word vectors of length 1, and zeros for unknown words."""
        vectors: Array = self._vectors[rows] * np.float32(self._scale)
        return vectors


@cache
def lexicon() -> Lexicon:
    """The shipped lexicon, loaded once."""
    return Lexicon(PATH)


@lru_cache(maxsize=100_000)
def is_human(noun: str) -> bool:
    """Whether a noun usually names a person."""
    return bool(lexicon().traits[lexicon().row(noun), Trait.HUMAN] > 0.5)


def is_place(word: str) -> bool:
    """Whether a word usually names a place."""
    return bool(lexicon().traits_of(word)[Trait.PLACE] > 0.5)
