"""The memory-based learner as it takes in one negative at a time, for exact IB2 on symbolic features.

Each addition changes the weights and value differences, so no index of points would stay valid.
"""

import math

import numpy as np

from ...scoring.neighbours import vote
from ...support.arrays import Array, distinct_rows
from .memory import category_places, value_counts

# Features are joined while their combinations fit one small table: a look-up then serves several.
MAX_TABLE = 2048


class IncrementalMemory:
    """A memory-based learner that starts from the positives and takes negatives one by one."""

    def __init__(self, values: Array, labels: Array, levels: tuple[int, ...], k: int) -> None:
        vectors, self._vector_of = distinct_rows(values)
        self._codes, self._levels, self._k = vectors.astype(np.intp), levels, k
        self._groups: list[list[int]] = [[]]
        for feature in range(len(levels)):
            if self._groups[-1] and math.prod(levels[f] for f in [*self._groups[-1], feature]) > MAX_TABLE:
                self._groups.append([])
            self._groups[-1].append(feature)
        shapes = [[levels[feature] for feature in group] for group in self._groups]
        self._joined = np.array(
            [
                np.ravel_multi_index(tuple(self._codes[:, g].T), s)
                for g, s in zip(self._groups, shapes, strict=True)
            ]
        )
        positives = np.bincount(self._vector_of[labels], minlength=len(vectors))
        known = np.flatnonzero(positives)
        self._slots = dict(zip(known.tolist(), range(len(known)), strict=True))
        self._stored, self._counts = np.zeros_like(self._joined), np.zeros((len(vectors), 2))
        self._stored[:, : len(known)] = self._joined[:, known]
        self._counts[: len(known), 1] = positives[known]
        self._by_value = value_counts(self._codes[known], self._counts[: len(known)], max(levels))
        self._places = category_places(self._by_value)
        self._surplus = int(labels.sum())  # of positives over negatives

    def calls_positive(self, row: int) -> bool:
        """The vote of the instances stored so far on one row."""
        own = self._places[np.arange(len(self._levels)), self._codes[self._vector_of[row]]]
        steps = np.abs(self._places - own[:, None])
        steps[np.isnan(own)] = 0
        size = len(self._slots)
        distances = np.zeros(size)
        for group, stored in zip(self._groups, self._stored, strict=True):
            table = steps[group[0], : self._levels[group[0]]]
            for feature in group[1:]:
                table = (table[:, None] + steps[feature, : self._levels[feature]]).ravel()
            distances += table.take(stored[:size])
        count = 3 * self._k
        while True:
            reach = np.partition(distances, count)[count] if count < size else np.inf
            near = np.flatnonzero(distances <= reach)
            near = near[distances[near].argsort()]
            shares, sure = vote(distances[None, near], self._counts[None, near], self._k, self._surplus >= 0)
            if sure[0] or count >= size:
                return bool(shares[0] > 0.5)
            count *= 4

    def add_negative(self, row: int) -> None:
        """Store one more row."""
        vector = int(self._vector_of[row])
        slot = self._slots.setdefault(vector, len(self._slots))
        self._stored[:, slot] = self._joined[:, vector]
        self._counts[slot, 0] += 1
        self._by_value[np.arange(len(self._levels)), self._codes[vector], 0] += 1
        self._places = category_places(self._by_value)
        self._surplus -= 1
