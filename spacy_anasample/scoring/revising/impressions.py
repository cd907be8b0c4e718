"""What the encoder sees in a play beside its shares: a vector for each mention, and where pronouns look."""

from typing import NamedTuple, Self

import numpy as np

from ...candidates.pairs import Pairs
from ...grammar.markables import Markables
from ...support.arrays import Array, product
from ..encoder.layout import MENTION_WIDTH
from .beliefs import entities_of

AXES = 96
# Few pronouns hardly vary along most axes, and that noise must not be scaled up.
LEAST_VARIANCE = 0.05


class Impressions:
    """Is told of a batch's windows in text order."""

    def __init__(self, m: Markables) -> None:
        self.markables, self._entities = m, entities_of(m)
        self.vectors = np.zeros((len(m), MENTION_WIDTH), dtype=np.float16)
        self._keys: list[Array] = []  # of a pronoun and an entity, sorted
        self._attention: list[Array] = []  # (keys, 2 * heads)

    def note(self, rows: Array, first_new: int, vectors: Array, attention: Array) -> None:
        """A window's mentions (m,) and vectors (m, width), and its new mentions' attention (a, m, heads)."""
        m, own, named = self.markables, rows[first_new:], self._entities[rows]
        self.vectors[own] = vectors[first_new:]
        entities, is_pronoun = np.unique(named[named >= 0]), m.is_personal_or_possessive[own]
        is_of_entity = named == entities[:, None]  # (entities, m)
        for row, looks in zip(own[is_pronoun].tolist(), attention[is_pronoun], strict=True):
            sums = [product(is_of_entity & side, looks) for side in (rows < row, rows > row)]
            self._keys.append(row * len(m) + entities)
            self._attention.append(np.hstack(sums).astype(np.float16))

    def attention(self, pairs: Pairs) -> Array:
        """(pairs, 2 * heads): how much each head looks at the candidate's entity, back and then ahead."""
        wanted = pairs.anaphor * len(self.markables) + self._entities[pairs.candidate]
        keys = np.concatenate([*self._keys, [len(self.markables) ** 2]])
        places = keys.searchsorted(wanted)
        nothing = np.zeros((1, self._attention[0].shape[1]), dtype=np.float16)
        places[(keys[places] != wanted) | pairs.is_none] = -1
        return np.asarray(np.concatenate([*self._attention, nothing])[places], dtype=np.float32)


class Axes(NamedTuple):
    """How the vectors lie in the plays that a reviser first learnt from."""

    mean_pronoun: Array  # (width,)
    mean_noun: Array
    principal: Array  # (width, AXES), along which pronouns differ most, scaled to equal variance

    @classmethod
    def fitted(cls, impressions: Impressions) -> Self:
        """From the mentions that the encoder has read."""
        m, vectors = impressions.markables, impressions.vectors
        pronouns, nouns = (
            vectors[flags & vectors.any(axis=1)].astype(np.float32)
            for flags in (m.is_personal_or_possessive, m.is_noun_phrase)
        )
        centred = pronouns - pronouns.mean(axis=0)
        variances, axes = np.linalg.eigh(product(centred.T, centred) / len(centred))
        principal = axes / np.sqrt(np.maximum(variances, LEAST_VARIANCE))
        return cls(pronouns.mean(axis=0), nouns.mean(axis=0), principal[:, ::-1][:, :AXES])
