"""A support vector machine with a Gaussian kernel. Nyström's approximation keeps training linear in size."""

from dataclasses import dataclass

import numpy as np
from sklearn.kernel_approximation import Nystroem
from sklearn.svm import LinearSVC

from ...scoring.stored import StoredClassifier, one_hot
from ...support.arrays import Array
from ...support.registry import register
from .base import PairClassifier, collapse

# The squared hinge loss is least at 2p - 1, whose slope near the boundary is half that of the log odds.
MARGIN_TO_LOG_ODDS = 2


@register("classifier", "svm")
@dataclass(kw_only=True, eq=False, repr=False)
class SupportVectorMachine(PairClassifier):
    """A support vector machine."""

    cost: float = 1.0
    centres: int = 300

    def _fit(self, values: Array, labels: Array, weights: Array) -> StoredClassifier:
        values, labels, weights = collapse(values, labels, weights)
        points = one_hot(values, self.levels_).astype(float)
        gamma = 0.5 / max(points.var(axis=0).sum(), 1e-9)
        kernel = Nystroem(
            gamma=gamma, n_components=min(self.centres, len(points)), random_state=self.random_state
        )
        machine = LinearSVC(C=self.cost, dual=False, tol=1e-3).fit(
            kernel.fit_transform(points), labels, weights
        )
        arrays = {
            "levels": self.levels_,
            "centres": kernel.components_.astype(np.float32),
            "gamma": np.array(gamma),
            "weights": MARGIN_TO_LOG_ODDS * kernel.normalization_.T @ machine.coef_[0],
            "bias": MARGIN_TO_LOG_ODDS * machine.intercept_,
        }
        return StoredClassifier("kernel", arrays)
