"""C4.5, standing for Weka's J48: gain-ratio splits with a branch a value, and pessimistic pruning.

scikit-learn's trees split in two and by plain gain. Pruned alike, their F-score was up to 0.27 from J48's.
"""

import math
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np
from scipy.special import xlogy

from ...scoring.stored import StoredClassifier, first_columns
from ...support.arrays import Array, logit
from ...support.registry import register
from .base import PairClassifier
from .memory import class_counts

MAX_DEPTH = 150


@dataclass
class Node:
    """A leaf, or a split on one feature."""

    share: float  # of positives
    expected_errors: float
    feature: int = -1
    cut: float = 0.0
    children: list["Node"] = field(default_factory=list)


def error_bound(size: float, errors: float, confidence: float) -> float:
    """The upper limit of the confidence interval for a leaf's errors."""
    if errors < 1:
        flawless = size * (1 - math.pow(confidence, 1 / size))
        return flawless + errors * (error_bound(size, 1, confidence) - flawless) if errors else flawless
    if errors + 0.5 >= size:
        return size
    z, rate = NormalDist().inv_cdf(1 - confidence), (errors + 0.5) / size
    spread = z * math.sqrt((rate - rate**2) / size + z**2 / (4 * size**2))
    return size * (rate + z**2 / (2 * size) + spread) / (1 + z**2 / size)


def _entropy(counts: Array) -> Array:
    """The entropy over the last axis, times the total."""
    totals = counts.sum(axis=-1)
    entropies: Array = xlogy(totals, totals) - xlogy(counts, counts).sum(axis=-1)
    return entropies


class _TreeBuilder:
    """Grows and prunes a tree on distinct vectors with their class counts."""

    def __init__(
        self, vectors: Array, counts: Array, levels: Array, min_leaf: float, confidence: float
    ) -> None:
        self.vectors, self.counts, self.levels = vectors, counts, levels
        self.min_leaf, self.confidence = min_leaf, confidence
        self.symbolic, self.numeric = np.flatnonzero(levels), np.flatnonzero(levels == 0)
        self.width = max(int(levels.max()), 2)
        self.cells = vectors[:, self.symbolic].astype(np.intp) + self.width * self.symbolic

    def _best_cuts(self, rows: Array, total: Array) -> tuple[Array, Array, Array]:
        """For each numeric feature, the cut, the class counts below it, and the cost of having chosen it."""
        values = self.vectors[rows][:, self.numeric]
        order, columns = values.argsort(axis=0), np.arange(len(self.numeric))
        values, below = values[order, columns], self.counts[rows][order].cumsum(axis=0)[:-1]
        smallest, sizes = max(min(total.sum() / 20, 25), self.min_leaf), below.sum(axis=2)
        allowed = (values[:-1] < values[1:]) & (sizes >= smallest) & (total.sum() - sizes >= smallest)
        best = np.where(allowed, _entropy(below) + _entropy(np.abs(total - below)), np.inf).argmin(axis=0)
        choices = allowed.sum(axis=0)
        best_below = np.where(choices[:, None] > 0, below[best, columns], 0)
        return values[best, columns], best_below, np.log(np.maximum(choices, 1))

    def _split(self, rows: Array, total: Array) -> tuple[int, float] | None:
        """The best gain ratio among the features with at least average gain."""
        features, cells = len(self.levels), self.cells[rows].ravel()
        weights = np.repeat(self.counts[rows], len(self.symbolic), axis=0).T
        table = np.stack([np.bincount(cells, w, features * self.width) for w in weights], axis=1)
        table = table.astype(float).reshape(features, self.width, 2)
        cuts, costs = np.zeros(features), np.zeros(features)
        if len(self.numeric):
            cuts[self.numeric], below, costs[self.numeric] = self._best_cuts(rows, total)
            table[self.numeric, 0], table[self.numeric, 1] = below, np.abs(total - below)
        sizes = table.sum(axis=2)
        gains = _entropy(total) - _entropy(table).sum(axis=1) - costs
        valid = ((sizes >= self.min_leaf).sum(axis=1) >= 2) & ((self.levels > 0) | (gains > 0))
        if not valid.any():
            return None
        valid &= gains >= gains[valid].mean() - 1e-3 * math.log(2) * total.sum()
        ratios = np.where(valid, gains / np.maximum(_entropy(sizes), 1e-12), 0)
        feature = int(ratios.argmax())
        return (feature, float(cuts[feature])) if ratios[feature] > 1e-9 else None

    def grow(self, rows: Array, depth: int = 0) -> Node:
        total = self.counts[rows].sum(axis=0)
        negatives, positives = total.tolist()
        size, errors = negatives + positives, min(negatives, positives)
        # Laplace's correction keeps the decision and ranks small pure leaves below large ones.
        leaf = Node((positives + 1) / (size + 2), error_bound(size, errors, self.confidence))
        if not errors or len(rows) < 2 or depth == MAX_DEPTH or not (split := self._split(rows, total)):
            return leaf
        feature, cut = split
        branches = self.vectors[rows, feature] if self.levels[feature] else self.vectors[rows, feature] > cut
        parts = [rows[branches == value] for value in range(self.levels[feature] or 2)]
        children = [self.grow(part, depth + 1) if len(part) else Node(leaf.share, 0) for part in parts]
        expected = sum(child.expected_errors for child in children)
        if leaf.expected_errors <= expected + 0.1:
            return leaf
        return Node(leaf.share, expected, feature, cut, children)


def _binary_arrays(root: Node, levels: Array) -> dict[str, Array]:
    """A tree in its stored form.

    That form tests one-hot columns, so a split on a symbol becomes a row of yes-no tests.
    """
    firsts = first_columns(levels)
    rows: list[tuple[int, float, int, int, float]] = []

    def add(node: Node) -> int:
        if not node.children:
            rows.append((0, 0, len(rows), len(rows), node.share))
            return len(rows) - 1
        otherwise, *others = map(add, node.children)
        for value, child in enumerate(others, 1):
            if levels[node.feature]:
                rows.append((firsts[node.feature] + value, 0.5, otherwise, child, 0.5))
            else:
                rows.append((firsts[node.feature], node.cut, otherwise, child, 0.5))
            otherwise = len(rows) - 1
        return otherwise

    roots = np.array([add(root)])
    table = np.array(rows, dtype=float)
    feature, children = table[:, 0].astype(np.int64), table[:, 2:4].astype(np.int64)
    return {
        "roots": roots,
        "feature": feature,
        "cut": table[:, 1],
        "children": children,
        "leaf": logit(table[:, 4]),
    }


@register("classifier", "tree")
@dataclass(kw_only=True, eq=False, repr=False)
class PrunedTree(PairClassifier):
    """A C4.5 decision tree, as Weka's J48 grows it."""

    confidence: float = 0.25
    min_leaf: int = 2

    def _fit(self, values: Array, labels: Array, weights: Array) -> StoredClassifier:
        if not 0 < self.confidence <= 0.5 or self.min_leaf <= 0:
            raise ValueError("confidence must be above 0 and at most 0.5, and min_leaf above 0")
        vectors, counts = class_counts(values[weights > 0], labels[weights > 0], weights[weights > 0])
        builder = _TreeBuilder(vectors, counts, self.levels_, self.min_leaf, self.confidence)
        root = builder.grow(np.arange(len(vectors)))
        return StoredClassifier("trees", {"levels": self.levels_, **_binary_arrays(root, self.levels_)})
