"""A fitted classifier as plain arrays. Scoring with one imports no scikit-learn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..support.arrays import Array, product
from ..support.registry import lookup, register
from .neighbours import Neighbours

CHUNK_ROWS = 2048


@dataclass(frozen=True)
class StoredClassifier:
    """Named arrays, and the form that turns values (pairs, features) into log odds (pairs,)."""

    form: str  # the name of the registered function that applies the arrays
    arrays: dict[str, Array]

    @cached_property
    def _apply(self) -> Callable[[Array], Array]:
        """The function from values to log odds. A class may be registered, to build an index once."""
        form = lookup("stored", self.form)
        arrays = {name: array for name, array in self.arrays.items() if name != "columns"}
        return form(**arrays) if isinstance(form, type) else partial(form, **arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        return StoredClassifier, (self.form, self.arrays)

    def logits(self, values: Array) -> Array:
        """The log odds that each row is a positive pair."""
        if "columns" in self.arrays:  # it was fitted on one view of the features
            values = values[:, self.arrays["columns"]]
        return self._apply(values) if len(values) else np.zeros(0)


def first_columns(levels: Array) -> Array:
    """Where each feature starts among the columns of `one_hot`: levels 3, 0, 2 give 1, 0, 4."""
    is_number = levels == 0
    firsts: Array = np.where(is_number, is_number.cumsum() - 1, is_number.sum() + levels.cumsum() - levels)
    return firsts


def one_hot(values: Array, levels: Array) -> Array:
    """The numbers, followed by a column for each category."""
    numeric, categorical = np.flatnonzero(levels == 0), np.flatnonzero(levels)
    width = len(numeric) + int(levels.sum())
    expanded = np.zeros((len(values), width), dtype=np.float32)
    expanded[:, : len(numeric)] = values[:, numeric]
    columns = values[:, categorical].astype(np.intp) + first_columns(levels)[categorical]
    expanded.ravel()[columns + width * np.arange(len(values))[:, None]] = 1  # faster than two indices
    return expanded


def chunks(values: Array, rows: int = CHUNK_ROWS) -> list[Array]:
    """The rows in parts, which bounds the memory of wide intermediate arrays."""
    return [values[start : start + rows] for start in range(0, len(values), rows)]


@register("stored", "network")
def network_logits(
    values: Array, levels: Array, hidden: Array, bias: Array, output: Array, prior: Array | None = None
) -> Array:
    """The log odds by a network with one hidden layer.

    `hidden` is (one-hot features, units), and `bias` and `output` (units,).
    `prior` is the number of a column that is added to the result.
    """
    logits = []
    for chunk in chunks(values, CHUNK_ROWS // 4):  # small enough to stay in the processor's cache
        layer = product(one_hot(chunk, levels), hidden)
        layer += bias
        logits.append(np.einsum("nh,h->n", np.maximum(layer, 0, out=layer), output))
    return np.asarray(np.concatenate(logits) + (0 if prior is None else values[:, prior]))


@register("stored", "linear")
def linear_logits(values: Array, levels: Array, weights: Array, bias: Array) -> Array:
    """The log odds by a linear model. `weights` is (one-hot features,)."""
    return np.concatenate(
        [np.einsum("nd,d->n", one_hot(chunk, levels), weights) + bias for chunk in chunks(values)]
    )


def gaussian_kernel(points: Array, centres: Array, gamma: float) -> Array:
    """The similarities (points, centres)."""
    squares = (points**2).sum(axis=1)[:, None] + (centres**2).sum(axis=1)
    similarities: Array = np.exp(-gamma * (squares - 2 * product(points, centres.T)))
    return similarities


@register("stored", "kernel")
def kernel_logits(
    values: Array, levels: Array, centres: Array, gamma: Array, weights: Array, bias: Array
) -> Array:
    """The log odds by a kernel machine. `centres` is (centres, one-hot features)."""
    kernels = (gaussian_kernel(one_hot(chunk, levels), centres, float(gamma)) for chunk in chunks(values))
    return np.concatenate([np.einsum("nc,c->n", kernel, weights) + bias for kernel in kernels])


register("stored", "memory")(Neighbours)


@register("stored", "trees")
def tree_logits(
    values: Array, levels: Array, roots: Array, feature: Array, cut: Array, children: Array, leaf: Array
) -> Array:
    """The log odds by trees: the sum of the leaves that a row reaches. Leaves are their own children."""
    sums = []
    for chunk in chunks(values):
        expanded = one_hot(chunk, levels)
        rows = np.arange(len(chunk))[:, None]
        nodes = np.tile(roots, (len(chunk), 1))
        while True:
            following = children[nodes, np.where(expanded[rows, feature[nodes]] > cut[nodes], 1, 0)]
            if (following == nodes).all():
                break
            nodes = following
        sums.append(leaf[nodes].sum(axis=1))
    return np.concatenate(sums)


def merged(classifiers: list[StoredClassifier]) -> list[StoredClassifier]:
    """Join networks whose outputs are averaged into one wider network, which is faster."""
    if any(classifier.form != "network" for classifier in classifiers):
        return classifiers
    joined = {
        name: np.concatenate([classifier.arrays[name] for classifier in classifiers], axis=-1)
        for name in ("hidden", "bias", "output")
    }
    joined["output"] /= len(classifiers)
    return [StoredClassifier("network", classifiers[0].arrays | joined)]


def mean_logits(classifiers: list[StoredClassifier], values: Array) -> Array:
    """The average of the classifiers' log odds."""
    mean: Array = np.mean([classifier.logits(values) for classifier in classifiers], axis=0)
    return mean
