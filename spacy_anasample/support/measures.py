"""Precision, recall and F-score from counts by document, with bootstrap intervals."""

from typing import Any

import numpy as np

from .arrays import Array

RESAMPLES = 1000


def precision_recall_f(right: float, made: float, gold: float) -> dict[str, float]:
    """From the numbers of right answers, of answers made and of gold answers."""
    return {
        "precision": right / max(made, 1),
        "recall": right / max(gold, 1),
        "f1": 2 * right / max(made + gold, 1),
    }


def of_decisions(predicted: Array, labels: Array) -> dict[str, float]:
    """The same from two arrays of flags."""
    return precision_recall_f(int((predicted & labels).sum()), int(predicted.sum()), int(labels.sum()))


def figures(counts: Array) -> dict[str, Any]:
    """`counts` has a row (right, made, gold) for each document. The interval is the central 95% of F."""
    right, made, gold = counts.sum(axis=0).tolist()
    draws = np.random.default_rng(0).multinomial(
        len(counts), np.full(len(counts), 1 / len(counts)), RESAMPLES
    )
    totals = draws @ counts
    low, high = np.quantile(2 * totals[:, 0] / np.maximum(totals[:, 1] + totals[:, 2], 1), [0.025, 0.975])
    scores = {name: round(value, 4) for name, value in precision_recall_f(right, made, gold).items()}
    interval = [round(float(low), 4), round(float(high), 4)] if len(counts) > 1 else None
    return {"gold": int(gold), "made": int(made), "right": int(right), **scores, "f1_interval": interval}
