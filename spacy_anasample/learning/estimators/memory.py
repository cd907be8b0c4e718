"""TiMBL's IB1 with the modified value difference metric and gain-ratio weights."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from ...scoring.stored import StoredClassifier
from ...support.arrays import Array, distinct_rows
from ...support.registry import register
from .base import PairClassifier

NUMERIC_BINS = 20


def gain_ratios(counts: Array) -> Array:
    """Each feature's gain ratio, from class counts by feature and value.

    Sums of `n log n` are entropies times the total.
    """
    by_value, by_class = counts.sum(axis=2), counts[0].sum(axis=0)
    total = xlogy(by_class.sum(), by_class.sum())
    values = xlogy(by_value, by_value).sum(axis=1)
    gain = total - xlogy(by_class, by_class).sum() - values + xlogy(counts, counts).sum(axis=(1, 2))
    split = total - values
    ratios: Array = np.where(split > 1e-6, np.maximum(gain, 0) / np.maximum(split, 1e-6), 0)
    return ratios


def category_places(counts: Array) -> Array:
    """Each value's place on its feature's line; NaN for one that was never seen."""
    by_value = counts.sum(axis=2)
    shares = counts[:, :, 1] / np.where(by_value > 0, by_value, np.nan)
    places: Array = 2 * gain_ratios(counts)[:, None] * shares
    return places


def value_counts(codes: Array, counts: Array, width: int) -> Array:
    """Class counts by feature and value, from class counts by row."""
    return np.array(
        [[np.bincount(column, weights, width) for weights in counts.T] for column in codes.T]
    ).swapaxes(1, 2)


def metric_places(vectors: Array, counts: Array, levels: Array) -> Array:
    """The `places` that `neighbours.embed` takes. Numbers are binned for their weight alone."""
    codes, numeric = vectors.astype(np.intp), np.flatnonzero(levels == 0)
    for feature in numeric:
        column, cuts = vectors[:, feature], np.linspace(0, 1, NUMERIC_BINS + 1)[1:-1]
        edges = np.quantile(column, cuts, weights=counts.sum(axis=1), method="inverted_cdf")
        codes[:, feature] = np.searchsorted(edges, column)
    table = value_counts(codes, counts, max(levels.max(), NUMERIC_BINS))
    places = category_places(table)
    places[numeric, 0] = gain_ratios(table)[numeric] / np.maximum(np.ptp(vectors[:, numeric], axis=0), 1e-12)
    return places


def class_counts(values: Array, labels: Array, weights: Array) -> tuple[Array, Array]:
    """The distinct vectors, and how often each is negative and positive."""
    vectors, inverse = distinct_rows(values)
    return vectors, np.column_stack(
        [np.bincount(inverse, np.where(own, weights, 0)) for own in (~labels, labels)]
    )


@register("classifier", "memory")
@dataclass(kw_only=True, eq=False, repr=False)
class MemoryLearner(PairClassifier):
    """TiMBL's learner: the instances at the `k` nearest distances vote."""

    k: int = 20

    def _fit(self, values: Array, labels: Array, weights: Array) -> StoredClassifier:
        if not isinstance(self.k, int) or self.k < 1:
            raise ValueError("k must be a whole number from 1")
        vectors, counts = class_counts(values, labels, weights)
        negatives, positives = counts.sum(axis=0)
        arrays = {
            "levels": self.levels_,
            "places": metric_places(vectors, counts, self.levels_),
            "vectors": vectors,
            "counts": counts,
            "k": np.array(self.k),
            "majority": np.array(labels[0] if negatives == positives else positives > negatives),
        }
        return StoredClassifier("memory", arrays)
