"""An entropy tree with C4.5's pessimistic pruning, standing for Weka's J48."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import beta
from sklearn.tree import DecisionTreeClassifier

from ..arrays import Array, logit
from ..registry import register
from .base import PairClassifier, collapse
from .stored import Scorer, one_hot


def pruned_nodes(tree: Any, confidence: float) -> Array:
    """Which nodes are leaves once each subtree is cut that does not lower the bound on its errors."""
    sizes = tree.weighted_n_node_samples
    errors = sizes * tree.value[:, 0].min(axis=1)
    expected = (sizes * beta.ppf(1 - confidence, errors + 1, sizes - errors)).tolist()
    left, right = tree.children_left.tolist(), tree.children_right.tolist()
    is_leaf: Array = tree.children_left < 0
    for node in np.flatnonzero(~is_leaf)[::-1].tolist():  # children come after their parents
        below = expected[left[node]] + expected[right[node]]
        is_leaf[node] = expected[node] <= below + 0.1
        expected[node] = min(expected[node], below)
    return is_leaf


def tree_arrays(tree: Any, is_leaf: Array, leaf_values: Array) -> dict[str, Array]:
    own = np.arange(tree.node_count)[:, None]
    children = np.column_stack([tree.children_left, tree.children_right])
    return {
        "feature": np.where(is_leaf, 0, tree.feature),
        "cut": tree.threshold.copy(),
        "children": np.where(is_leaf[:, None], own, children),
        "leaf": leaf_values,
    }


@register("classifier", "tree")
class PrunedTree(PairClassifier):
    def __init__(
        self,
        *,
        levels: Sequence[int] | None = None,
        confidence: float = 0.25,
        min_leaf: int = 2,
        random_state: int = 0,
    ) -> None:
        self.levels = levels
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.random_state = random_state

    def _fit(self, values: Array, labels: Array, weights: Array) -> Scorer:
        values, labels, weights = collapse(values, labels, weights)
        smallest = min((self.min_leaf - 1e-6) / weights.sum(), 0.5)
        grower = DecisionTreeClassifier(
            criterion="entropy", min_weight_fraction_leaf=smallest, random_state=self.random_state
        )
        tree = grower.fit(one_hot(values, self.levels_), labels, weights).tree_
        sizes = tree.weighted_n_node_samples
        # Laplace's correction keeps the decision and ranks small pure leaves below large ones.
        shares = (tree.value[:, 0, 1] * sizes + 1) / (sizes + 2)
        arrays = tree_arrays(tree, pruned_nodes(tree, self.confidence), logit(shares).round(9))
        return Scorer("trees", {"levels": self.levels_, "roots": np.zeros(1, dtype=np.int64), **arrays})
