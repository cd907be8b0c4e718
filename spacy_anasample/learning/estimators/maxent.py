"""Logistic regression, standing for Weka's Logistic."""

from dataclasses import dataclass

from sklearn.linear_model import LogisticRegression

from ...scoring.stored import StoredClassifier, one_hot
from ...support.arrays import Array
from ...support.registry import register
from .base import PairClassifier, collapse


@register("classifier", "maxent")
@dataclass(kw_only=True, eq=False, repr=False)
class MaximumEntropy(PairClassifier):
    """Logistic regression on one-hot features, with a `ridge` penalty."""

    ridge: float = 0.001

    def _fit(self, values: Array, labels: Array, weights: Array) -> StoredClassifier:
        if self.ridge <= 0:
            raise ValueError("ridge must be above 0")
        values, labels, weights = collapse(values, labels, weights)
        regression = LogisticRegression(C=0.5 / self.ridge, solver="newton-cholesky")
        regression.fit(one_hot(values, self.levels_).astype(float), labels, weights)
        return StoredClassifier(
            "linear", {"levels": self.levels_, "weights": regression.coef_[0], "bias": regression.intercept_}
        )
