"""The vote of TiMBL's IB1: every instance at one of the k nearest distinct distances takes part.

With two classes, MVDM is `2 * |P(positive | a) - P(positive | b)|`. So each value has a place on a
line, and the weighted distance of two instances is the city-block distance of two points.
"""

from typing import Any

import numpy as np
import scipy

from ..support.arrays import Array, distinct_rows, logit

TOLERANCE = 1e-11
# A k-d tree beats comparing with everything only in few dimensions.
MAX_TREE_FEATURES = 24
BLOCK_CELLS = 2_000_000


def embed(values: Array, levels: Array, places: Array) -> Array:
    """Turn instances into points.

    `places` has a row a feature: the place of each category, or first the scale of a number.
    """
    codes = np.where(levels > 0, values, 0).astype(np.intp)
    points: Array = places[np.arange(len(levels)), codes] * np.where(levels > 0, 1, values)
    return points


def vote(distances: Array, counts: Array, k: int, majority: int) -> tuple[Array, Array]:
    """From each row's sorted distances and their class counts, the share of positive votes.

    Also says for which rows the distances went far enough to be sure.
    """
    shell = np.zeros(distances.shape, dtype=np.intp)
    np.cumsum(distances[:, 1:] - distances[:, :-1] > TOLERANCE, axis=1, out=shell[:, 1:])
    votes, wider = (np.einsum("nk,nkc->nc", shell < size, counts) for size in (k, k + 1))
    tied = votes[:, 0] == votes[:, 1]
    votes[tied] = wider[tied]
    shares = votes[:, 1] / votes.sum(axis=1)
    shares[votes[:, 0] == votes[:, 1]] += 1e-3 if majority else -1e-3
    return shares, shell[:, -1] >= np.where(tied, k + 1, k)


class Index:
    """Nearest points by city-block distance."""

    def __init__(self, points: Array) -> None:
        self.points = points
        is_narrow = points.shape[1] <= MAX_TREE_FEATURES
        self._tree: Any = (
            scipy.spatial.KDTree(points, leafsize=24, balanced_tree=False) if is_narrow else None
        )

    def nearest(self, queries: Array, count: int) -> tuple[Array, Array]:
        """The distances and rows of the `count` points nearest to each query.

        A NaN is a value never seen in training. It is as far from all points, so it plays no part.
        """
        distances, rows = np.empty((len(queries), count)), np.empty((len(queries), count), dtype=np.intp)
        patterns, pattern_of = distinct_rows(np.isnan(queries))
        for number, unseen in enumerate(patterns):
            own = np.flatnonzero(pattern_of == number)
            if self._tree is not None and not unseen.any():
                found = self._tree.query(queries[own], count, p=1)
                distances[own], rows[own] = (part.reshape(len(own), count) for part in found)
                continue
            points = self.points[:, ~unseen]
            for block in np.array_split(own, min(len(own) * len(points) // BLOCK_CELLS + 1, len(own))):
                table = scipy.spatial.distance.cdist(queries[block][:, ~unseen], points, "cityblock")
                near = np.argpartition(table, count - 1, axis=1)[:, :count]
                order = np.take_along_axis(table, near, axis=1).argsort(axis=1)
                rows[block] = np.take_along_axis(near, order, axis=1)
                distances[block] = np.take_along_axis(table, rows[block], axis=1)
        return distances, rows


class Neighbours:
    """The stored form of the memory-based learner."""

    def __init__(
        self, levels: Array, places: Array, vectors: Array, counts: Array, k: Array, majority: Array
    ) -> None:
        self.levels, self.places, self.counts = levels, places, counts
        self.k, self.majority = int(k), int(majority)
        self.index = Index(embed(vectors, levels, places))

    def __call__(self, values: Array) -> Array:
        vectors, inverse = distinct_rows(values)
        queries = embed(vectors, self.levels, self.places)
        shares, pending, count = np.zeros(len(queries)), np.arange(len(queries)), self.k + 8
        while len(pending):
            count = min(count, len(self.counts))
            unsure = []
            for block in np.array_split(pending, min(len(pending) * count // BLOCK_CELLS + 1, len(pending))):
                distances, rows = self.index.nearest(queries[block], count)
                shares[block], sure = vote(distances, self.counts[rows], self.k, self.majority)
                unsure.append(block[~sure & (count < len(self.counts))])
            pending, count = np.concatenate(unsure), count * 3
        return logit(shares[inverse])
