"""What our estimators share: they predict through their stored form, so the two cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from ...errors import AnasampleError
from ...scoring.stored import StoredClassifier
from ...support.arrays import Array, distinct_rows, sigmoid


@dataclass(kw_only=True, eq=False, repr=False)
class PairClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The base of our classifiers. Each is a dataclass, whose fields are its parameters.

    `levels` gives the number of categories of each column, 0 for a number. By default all are numbers.
    """

    levels: Sequence[int] | None = None
    random_state: int = 0

    def fit(
        self, X: Array, y: Array, sample_weight: Array | None = None, groups: Array | None = None
    ) -> Self:
        """Learn from labelled pairs. `groups` gives each pair's anaphor, in runs, for a ranker."""
        X = np.asarray(X, dtype=np.float32)
        self.classes_, encoded = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            raise AnasampleError(
                "Training needs both positive and negative pairs. Give it more labelled text."
            )
        self.n_features_in_ = X.shape[1]
        self.levels_ = np.zeros(X.shape[1], dtype=np.int64) if self.levels is None else np.array(self.levels)
        weights = np.ones(len(X)) if sample_weight is None else np.asarray(sample_weight, dtype=float)
        self.groups_ = groups
        self.stored_ = self._fit(X, encoded == 1, weights)
        del self.groups_
        return self

    def _fit(self, values: Array, labels: Array, weights: Array) -> StoredClassifier:
        raise NotImplementedError

    def decision_function(self, X: Array) -> Array:
        """The log odds (pairs,) of the second class."""
        return self.stored_.logits(np.asarray(X, dtype=np.float32))

    def predict_proba(self, X: Array) -> Array:
        """The shares (pairs, 2) of both classes."""
        positive = sigmoid(self.decision_function(X))
        return np.column_stack([1 - positive, positive])

    def predict(self, X: Array) -> Array:
        """The likelier class of each pair."""
        predicted: Array = self.classes_[np.where(self.decision_function(X) > 0, 1, 0)]
        return predicted


def collapse(values: Array, labels: Array, weights: Array) -> tuple[Array, Array, Array]:
    """Equal instances as one, with their weights added. Symbolic features repeat a lot."""
    rows, inverse = distinct_rows(np.column_stack([values, labels.astype(values.dtype)]))
    return rows[:, :-1], rows[:, -1] == 1, np.bincount(inverse, weights)
