"""What the encoder sees in a play beside its shares: a vector for each mention, and where pronouns look."""

from typing import NamedTuple

import numpy as np

from ...candidates.pairs import Pairs
from ...grammar.markables import Markables
from ...scoring.encoder.layout import MENTION_WIDTH
from ...scoring.encoder.scorer import Output
from ...support.arrays import Array, product
from ..plays import in_play
from .beliefs import entities_of


class EncoderStates:
    """Collects the encoder's vectors and attention for plays, from a batch's windows in text order."""

    def __init__(self, m: Markables) -> None:
        self.markables, self._entities = m, entities_of(m)
        self.vectors = np.zeros((len(m), MENTION_WIDTH), dtype=np.float16)
        self._keys: list[Array] = []  # of a pronoun and an entity, sorted
        self._attention: list[Array] = []  # (keys, 2 * heads)

    def noted(self, output: Output) -> Output:
        """Keep what the reviser needs of a window of a play, and hand the output on."""
        window = output.window
        if self.markables.shared(in_play)[window.rows[0]]:
            self._note(window.rows, window.first_new, output.vectors, output.attention)
        return output

    def _note(self, rows: Array, first_new: int, vectors: Array, attention: Array) -> None:
        m, own, named = self.markables, rows[first_new:], self._entities[rows]
        self.vectors[own] = vectors[first_new:]
        entities, is_pronoun = np.unique(named[named >= 0]), m.is_personal_or_possessive[own]
        is_of_entity = named == entities[:, None]  # (entities, m)
        for row, looks in zip(own[is_pronoun].tolist(), attention[is_pronoun], strict=True):
            sums = [product(is_of_entity & side, looks) for side in (rows < row, rows > row)]
            self._keys.append(Pairs(m, np.full_like(entities, row), entities).keys)
            self._attention.append(np.hstack(sums).astype(np.float16))

    def attention(self, pairs: Pairs) -> Array:
        """How much each head looks at the candidate's entity, back and then ahead: (pairs, 2 * heads)."""
        wanted = Pairs(self.markables, pairs.anaphor, self._entities[pairs.candidate]).keys
        keys = np.concatenate([*self._keys, [np.iinfo(np.int64).max]])  # no search runs past the end
        places = keys.searchsorted(wanted)
        nothing = np.zeros((1, self._attention[0].shape[1]), dtype=np.float16)
        places[(keys[places] != wanted) | pairs.is_none] = -1
        return np.asarray(np.concatenate([*self._attention, nothing])[places], dtype=np.float32)


class Axes(NamedTuple):
    """How the vectors lie in the plays that a reviser first learnt from."""

    mean_pronoun: Array  # (width,)
    mean_noun: Array
    principal: Array  # (width, axes), along which pronouns differ most, scaled to equal variance
