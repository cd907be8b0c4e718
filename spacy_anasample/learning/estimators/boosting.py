"""Gradient-boosted trees."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier

from ...scoring.stored import StoredClassifier, one_hot
from ...support.arrays import Array
from ...support.registry import register
from .base import PairClassifier, collapse


def _tree_arrays(tree: Any, first: int, learning_rate: float) -> dict[str, Array]:
    is_leaf = tree.children_left < 0
    children = np.column_stack([tree.children_left, tree.children_right])
    return {
        "feature": np.where(is_leaf, 0, tree.feature),
        "cut": tree.threshold,
        "children": first + np.where(is_leaf[:, None], np.arange(tree.node_count)[:, None], children),
        "leaf": learning_rate * tree.value[:, 0, 0],
    }


@register("classifier", "boosting")
@dataclass(kw_only=True, eq=False, repr=False)
class Boosting(PairClassifier):
    """Gradient-boosted trees."""

    trees: int = 100
    depth: int = 5
    learning_rate: float = 0.15

    def _fit(self, values: Array, labels: Array, weights: Array) -> StoredClassifier:
        values, labels, weights = collapse(values, labels, weights)
        # The histogram-based class is faster, but shows its trees only through private attributes.
        booster = GradientBoostingClassifier(
            n_estimators=self.trees,
            max_depth=self.depth,
            learning_rate=self.learning_rate,
            max_features="sqrt",
            min_weight_fraction_leaf=min(5 / weights.sum(), 0.1),
            init="zero",
            random_state=self.random_state,
        ).fit(one_hot(values, self.levels_), labels, weights)
        trees = [estimator.tree_ for estimator in booster.estimators_[:, 0]]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        parts = [
            _tree_arrays(tree, root, self.learning_rate) for tree, root in zip(trees, roots, strict=True)
        ]
        joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return StoredClassifier("trees", {"levels": self.levels_, "roots": roots, **joined})
