"""Carry evidence between pronouns that the encoder links, since those are about one entity."""

import numpy as np
from scipy.sparse import csr_array

from ...candidates.pairs import Pairs
from ...candidates.ranking import Ranking
from ...support.arrays import Array, run_sum
from ..plays import in_play

WEAKEST = 0.005
SECOND_STEP = 0.7  # the weight of a link through a third pronoun
PULL = 0.6  # of the linked pronouns' shares, against a pronoun's own


def strong_links(ranking: Ranking, flags: Array, columns: Array) -> csr_array:
    """The flagged pairs' shares as (markables, markables), by anaphor and by their value in `columns`."""
    pairs = ranking.pairs
    rows, size = flags & ~pairs.is_none & (ranking.scores > WEAKEST), len(pairs.markables)
    return csr_array((ranking.scores[rows], (pairs.anaphor[rows], columns[rows])), (size, size))


class PronounLinks:
    """Carries values (choices,) from the choices of one pronoun to those of others with the same entity."""

    def __init__(self, ranking: Ranking, choices: Pairs, entities: Array) -> None:
        m, anaphor, candidate = choices.markables, ranking.pairs.anaphor, ranking.pairs.candidate
        is_pronoun = m.is_personal_or_possessive & m.shared(in_play)
        are_alike = (
            is_pronoun[anaphor] & is_pronoun[candidate] & (m.likely[anaphor] & m.likely[candidate] > 0)
        )
        self.direct = strong_links(ranking, are_alike, candidate)
        self.back = self.direct + SECOND_STEP * self.direct @ self.direct
        self._choices = choices
        self._cells = choices.anaphor, entities[choices.candidate].clip(0)

    def table(self, values: Array) -> csr_array:
        """The values as a table of pronouns and entities."""
        return csr_array((values * ~self._choices.is_none, self._cells), self.back.shape)

    def read(self, table: csr_array) -> Array:
        """The value of each choice in a table of pronouns and entities."""
        return np.asarray(csr_array(table)[self._cells] * ~self._choices.is_none)

    def from_earlier(self, values: Array) -> Array:
        """What each choice gets from the earlier pronouns that its own is linked to.

        If `ihn` is linked to `er` by 0.8, and `er` has 0.5 for `Paul`, then `ihn` gets 0.4 for `Paul`.
        """
        return self.read(self.back @ self.table(values))

    def from_later(self, values: Array) -> Array:
        """What each choice gets from the later pronouns that are linked to its own."""
        return self.read(self.back.T @ self.table(values))

    def from_both(self, values: Array) -> Array:
        """What each choice gets from earlier and later pronouns together."""
        return np.asarray(self.from_earlier(values) + self.from_later(values))

    def evened(self, shares: Array) -> Array:
        """The shares, moved so that linked pronouns lean to one entity. That of "no noun" stays."""
        starts, is_none = self._choices.starts, self._choices.is_none
        pulled = (shares + PULL * self.from_both(shares)) * ~is_none
        scale = run_sum(shares * ~is_none, starts) / np.maximum(run_sum(pulled, starts), 1e-9)
        return np.where(is_none, shares, pulled * scale)
