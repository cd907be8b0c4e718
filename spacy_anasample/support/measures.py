"""Precision, recall and F-score from counts by document, with bootstrap intervals."""

from typing import Any

import numpy as np

from .arrays import Array

RESAMPLES = 1000
# Drawing from fewer says little of other documents, and gives an interval that is far too narrow.
FEWEST_DOCUMENTS = 10


def precision_recall_f(right: float, made: float, gold: float) -> dict[str, float]:
    """Precision, recall and F-score from the numbers of right, made and gold answers."""
    return {
        "precision": right / max(made, 1),
        "recall": right / max(gold, 1),
        "f1": 2 * right / max(made + gold, 1),
    }


def of_decisions(predicted: Array, labels: Array) -> dict[str, float]:
    """Precision, recall and F-score from the predicted and the true flags."""
    return precision_recall_f(int((predicted & labels).sum()), int(predicted.sum()), int(labels.sum()))


def _f1(counts: Array) -> Array:
    right, made, gold = counts.T
    return np.asarray(2 * right / np.maximum(made + gold, 1))


def _resampled_f1(counts: Array) -> Array:
    """(RESAMPLES,), with the same draws of documents for all counts of one length."""
    random, size = np.random.default_rng(0), len(counts)
    return _f1(np.array([counts[random.integers(size, size=size)].sum(axis=0) for _ in range(RESAMPLES)]))


def _interval(values: Array, counts: Array) -> list[float] | None:
    """The central 95%, where enough documents have anything to count."""
    is_enough = counts.any(axis=1).sum() >= FEWEST_DOCUMENTS
    return np.quantile(values, [0.025, 0.975]).round(4).tolist() if is_enough else None


def figures(counts: Array) -> dict[str, Any]:
    """The totals, the scores and the 95% interval of F, from a row (right, made, gold) a document."""
    right, made, gold = counts.sum(axis=0).tolist()
    scores = {name: round(value, 4) for name, value in precision_recall_f(right, made, gold).items()}
    interval = _interval(_resampled_f1(counts), counts)
    if interval and min(interval) == max(interval):  # documents that all score alike show no spread
        interval = None
    return {"gold": int(gold), "made": int(made), "right": int(right), **scores, "f1_interval": interval}


def paired_difference(counts: Array, against: Array) -> dict[str, Any]:
    """Two F-scores on the same documents, and a paired bootstrap interval of their difference."""
    own, other = (float(_f1(side.sum(axis=0))) for side in (counts, against))
    return {
        "f1": round(own, 4),
        "against_f1": round(other, 4),
        "difference": round(own - other, 4),
        "interval": _interval(_resampled_f1(counts) - _resampled_f1(against), counts + against),
    }
