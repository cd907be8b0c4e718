"""The feature table: one row a pair, with categories as small whole numbers."""

from collections.abc import Collection

import numpy as np

from ..arrays import Array


class FeatureTable:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.levels: list[int] = []  # the number of categories of each column; 0 for a number
        self._columns: list[Array] = []

    def category(self, name: str, values: Array, levels: int) -> None:
        """Values past the last level share it."""
        self._add(name, np.minimum(values, levels - 1), levels)

    def number(self, name: str, values: Array) -> None:
        self._add(name, values, 0)

    def numbers(self, name: str, block: Array) -> None:
        for index, values in enumerate(block.T):
            self._add(f"{name}_{index}", values, 0)

    def _add(self, name: str, values: Array, levels: int) -> None:
        self.names.append(name)
        self.levels.append(levels)
        self._columns.append(values)

    def include(self, other: "FeatureTable", rows: Array, role: str) -> None:
        """Add a table of markables, by the row that each pair has in it."""
        if other.names:
            self.names += [name.replace(".", f".{role}_", 1) for name in other.names]
            self.levels += other.levels
            self._columns += list(np.array(other._columns, dtype=np.float32).take(rows, axis=1))

    def drop_groups(self, groups: Collection[str]) -> None:
        """A name's group is the part before its full stop."""
        kept = [i for i, name in enumerate(self.names) if name.partition(".")[0] not in groups]
        self.names = [self.names[i] for i in kept]
        self.levels = [self.levels[i] for i in kept]
        self._columns = [self._columns[i] for i in kept]

    def matrix(self) -> Array:
        return np.array(self._columns, dtype=np.float32).T
