"""A network with one hidden layer, trained to rank each anaphor's candidates."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ...scoring.stored import StoredClassifier, one_hot
from ...support.arrays import Array, ranges, run_max, run_starts, run_sum
from ...support.registry import register
from .base import PairClassifier

BATCH_ANAPHORS = 48
# A small corpus gets more epochs, or it would hardly be learnt at all.
MIN_STEPS, MIN_FURTHER_STEPS = 300, 100


def ranking_gradient(logits: Array, labels: Array, starts: Array) -> Array:
    """The gradient of minus the log of the positives' softmax share, against a "none" with logit 0.

    Where each pair is its own group, this is the logistic loss.
    """
    top = np.maximum(run_max(logits, starts), 0)
    odds = np.exp(logits - top)
    shares = odds / (run_sum(odds, starts) + np.exp(-top))
    right = (odds + 1e-20) * labels
    gradient: Array = shares - right / np.maximum(run_sum(right, starts), 1e-30)
    return gradient


@register("classifier", "ranker")
@dataclass(kw_only=True, eq=False, repr=False)
class Ranker(PairClassifier):
    """One hidden layer of `width` units, trained with AdamW.

    With the arrays of a stored network as its `start`, weights decay towards those and not towards 0.
    `prior` is the number of a column with log odds, to which the network learns what to add.
    """

    width: int = 48
    epochs: int = 10
    learning_rate: float = 0.004
    dropout: float = 0.1
    weight_decay: float = 0.3
    start: Mapping[str, Array] | None = None
    prior: int | None = None

    def _fit(self, values: Array, labels: Array, weights: Array) -> StoredClassifier:
        random = np.random.default_rng(self.random_state)
        values = np.ascontiguousarray(values)
        scale = np.ones(one_hot(values[:1], self.levels_).shape[1], dtype=np.float32)
        numeric = self.levels_ == 0
        scale[: numeric.sum()] = 1 / np.maximum(values[:, numeric].std(axis=0), 1)
        parameters = [
            random.normal(0, 0.05, (len(scale), self.width)).astype(np.float32),
            np.zeros(self.width, dtype=np.float32),
            random.normal(0, 0.2 if self.prior is None else 0, self.width).astype(np.float32),
        ]
        anchors = [np.zeros_like(p) for p in parameters]
        if self.start:
            anchors = [self.start["hidden"] / scale[:, None], self.start["bias"], self.start["output"]]
            parameters = [anchor.copy() for anchor in anchors]
        means, squares = ([np.zeros_like(p) for p in parameters] for _ in range(2))
        groups = np.arange(len(values)) if self.groups_ is None else self.groups_
        # Drawing fresh noise for every batch would take longer than the products.
        noise = random.random((8192, len(scale) + len(anchors[-1])), dtype=np.float32) >= self.dropout
        masks = noise.astype(np.float32) / (1 - self.dropout)
        masks[:, : len(scale)] *= scale
        for step, (progress, rows, starts) in enumerate(self._batches(groups, random), 1):
            # All candidates of an anaphor lose the same inputs, so they stay comparable.
            chosen = np.repeat(
                random.integers(len(masks), size=len(starts)), np.diff(starts, append=len(rows))
            )
            inputs = one_hot(values[rows], self.levels_)
            inputs *= masks[chosen, : len(scale)]
            hidden, bias, output = parameters
            gate = masks[chosen, len(scale) :]
            layer = inputs @ hidden + bias
            gate *= layer > 0
            layer *= gate
            logits = layer @ output + (0 if self.prior is None else values[rows, self.prior])
            error = ranking_gradient(logits, labels[rows], starts) * weights[rows] / len(starts)
            error = error.astype(np.float32)
            back = gate * output * error[:, None]
            rate = self.learning_rate * min(step / 30, 1.0, 1.5 * (1 - progress))
            gradients = (inputs.T @ back, back.sum(axis=0), error @ layer)
            for parameter, anchor, gradient, mean, square in zip(
                parameters, anchors, gradients, means, squares, strict=True
            ):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient - square)
                parameter -= rate * (
                    mean / (np.sqrt(square) + 1e-5) + self.weight_decay * (parameter - anchor)
                )
        hidden, bias, output = parameters
        arrays = {"hidden": hidden * scale[:, None], "bias": bias, "output": output}
        if self.prior is not None:
            arrays["prior"] = np.array(self.prior)
        return StoredClassifier("network", {"levels": self.levels_, **arrays})

    def _batches(self, groups: Array, random: np.random.Generator) -> Iterator[tuple[float, Array, Array]]:
        """The share of training done, the rows of some anaphors, and where each starts among them."""
        starts = run_starts(groups)
        ends = np.append(starts[1:], len(groups))
        size = BATCH_ANAPHORS if self.groups_ is not None else 8 * BATCH_ANAPHORS
        count = math.ceil(len(starts) / size)
        epochs = max(self.epochs, math.ceil((MIN_FURTHER_STEPS if self.start else MIN_STEPS) / count))
        for epoch in range(epochs):
            for number, batch in enumerate(np.array_split(random.permutation(len(starts)), count)):
                owner, rows = ranges(starts[batch], ends[batch])
                yield (epoch * count + number) / (epochs * count), rows, run_starts(owner)
