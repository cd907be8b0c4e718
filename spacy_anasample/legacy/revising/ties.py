"""Pronouns that the encoder ties together are about one entity, so each is evidence for the others."""

import numpy as np
from scipy.sparse import csr_array

from ...candidates.pairs import Pairs
from ...candidates.ranking import Ranking
from ...support.arrays import Array, run_sum
from ..plays import in_play

WEAKEST = 0.005
SECOND_STEP = 0.7  # the weight of a tie through a third pronoun
PULL = 0.6  # of the tied pronouns' shares, against a pronoun's own


def strong_links(ranking: Ranking, flags: Array, columns: Array) -> csr_array:
    """(markables, markables): the flagged pairs' shares, by anaphor and by their value in `columns`."""
    pairs = ranking.pairs
    rows, size = flags & ~pairs.is_none & (ranking.scores > WEAKEST), len(pairs.markables)
    return csr_array((ranking.scores[rows], (pairs.anaphor[rows], columns[rows])), (size, size))


class Ties:
    """Carries values (options,) from the options of one pronoun to those of others with the same entity."""

    def __init__(self, ranking: Ranking, options: Pairs, entities: Array) -> None:
        m, anaphor, candidate = options.markables, ranking.pairs.anaphor, ranking.pairs.candidate
        is_pronoun = m.is_personal_or_possessive & m.shared(in_play)
        are_alike = (
            is_pronoun[anaphor] & is_pronoun[candidate] & (m.likely[anaphor] & m.likely[candidate] > 0)
        )
        self.direct = strong_links(ranking, are_alike, candidate)
        self.back = self.direct + SECOND_STEP * self.direct @ self.direct
        self._options = options
        self._cells = options.anaphor, entities[options.candidate].clip(0)

    def table(self, values: Array) -> csr_array:
        """The values as a table of pronouns and entities."""
        return csr_array((values * ~self._options.is_none, self._cells), self.back.shape)

    def read(self, table: csr_array) -> Array:
        """The reverse of `table`."""
        return np.asarray(csr_array(table)[self._cells] * ~self._options.is_none)

    def from_earlier(self, values: Array) -> Array:
        """If `ihn` is tied to `er` by 0.8, and `er` has 0.5 for `Paul`, then `ihn` gets 0.4 for `Paul`."""
        return self.read(self.back @ self.table(values))

    def from_later(self, values: Array) -> Array:
        """The reverse of `from_earlier`."""
        return self.read(self.back.T @ self.table(values))

    def from_both(self, values: Array) -> Array:
        """The sum of both ways."""
        return np.asarray(self.from_earlier(values) + self.from_later(values))

    def evened(self, shares: Array) -> Array:
        """Tied pronouns lean to the same entity. The share of "no noun" stays as it is."""
        starts, is_none = self._options.starts, self._options.is_none
        pulled = (shares + PULL * self.from_both(shares)) * ~is_none
        scale = run_sum(shares * ~is_none, starts) / np.maximum(run_sum(pulled, starts), 1e-9)
        return np.where(is_none, shares, pulled * scale)
