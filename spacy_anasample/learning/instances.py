"""Labelled pairs as a sampler or classifier sees them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..candidates.pairs import Pairs
from ..errors import AnasampleError
from ..scoring.features.table import FeatureTable
from ..support.arrays import Array
from .labels import Labels


@dataclass(frozen=True)
class Instances:
    """Labelled pairs with their features. All arrays have one row a pair."""

    values: Array  # one row a pair, one column a feature
    names: tuple[str, ...]
    levels: tuple[int, ...]
    labels: Array
    anaphor: Array
    doc: Array
    intervenes: Array  # the candidate stands between the anaphor and its closest antecedent

    def __len__(self) -> int:
        return len(self.labels)

    def select(self, rows: Array) -> "Instances":
        """Some of the pairs, by index or mask."""
        columns = ("values", "labels", "anaphor", "doc", "intervenes")
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})

    def with_features(self, columns: list[int]) -> "Instances":
        """The same pairs with fewer features."""
        names, levels = tuple(self.names[c] for c in columns), tuple(self.levels[c] for c in columns)
        return replace(self, values=self.values[:, columns], names=names, levels=levels)

    @property
    def negatives(self) -> Array:
        """The rows of the negative pairs."""
        return np.flatnonzero(~self.labels)

    @property
    def ratio(self) -> float:
        """Negatives for each positive."""
        return len(self.negatives) / max(int(self.labels.sum()), 1)

    def negatives_for(self, ratio: float) -> int:
        """How many negatives make that ratio, or all where there are too few."""
        if not isinstance(ratio, int | float) or not 0 < ratio < math.inf:
            raise AnasampleError(
                f"The ratio is the number of negatives for each positive, above 0, not {ratio!r}."
            )
        return round(min(ratio * int(self.labels.sum()), len(self.negatives)))

    def positives_and(self, negatives: Array) -> Array:
        """The sorted rows of all positives and these negatives."""
        return np.sort(np.concatenate([np.flatnonzero(self.labels), negatives]))


def instances_of(pairs: Pairs, table: FeatureTable, labels: Labels, scheme: str) -> tuple[Instances, Array]:
    """All pairs as instances, and which of them are labelled."""
    positive, known = labels.of_pairs(pairs, scheme)
    doc, intervenes = pairs.markables.doc[pairs.anaphor], labels.intervenes(pairs)
    names, levels = tuple(table.names), tuple(table.levels)
    return Instances(table.matrix(), names, levels, positive, pairs.anaphor, doc, intervenes), known
