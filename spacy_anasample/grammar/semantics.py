"""The three semantic classes of Müller, Rapp and Strube (2002), from named entities and the lexicon."""

from enum import IntEnum

import numpy as np

from ..support.arrays import Array
from .lexicon import UNKNOWN, Trait
from .markables import Markables


class SemanticClass(IntEnum):
    """What sort of thing a noun phrase names."""

    UNKNOWN = 0  # pronouns, too
    HUMAN = 1
    CONCRETE = 2
    ABSTRACT = 3


_TRAITS = ([Trait.HUMAN, Trait.GROUP], [Trait.ANIMAL, Trait.PLACE, Trait.THING], [Trait.TIME, Trait.ABSTRACT])
_ENTITIES = {"PER": SemanticClass.HUMAN, "ORG": SemanticClass.HUMAN, "LOC": SemanticClass.CONCRETE}


def semantic_classes(m: Markables) -> Array:
    """The class of each markable."""
    by_word = 1 + np.argmax([m.traits[:, traits].sum(axis=1) for traits in _TRAITS], axis=0)
    entities = (m.parse.entities[phrase.head] for phrase in m.phrases)
    by_entity = np.array(
        [_ENTITIES.get(entity, SemanticClass.UNKNOWN) for entity in entities], dtype=np.int64
    )
    by_word[m.word == UNKNOWN] = SemanticClass.UNKNOWN
    classes: Array = np.where(by_entity != SemanticClass.UNKNOWN, by_entity, by_word)
    classes[~m.is_noun_phrase] = SemanticClass.UNKNOWN
    return classes
