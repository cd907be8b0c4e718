"""The feature table: one row a pair, with categories as small whole numbers."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np

from ...support.arrays import Array


@lru_cache(maxsize=64)
def _with_role(names: tuple[str, ...], role: str) -> list[str]:
    return [name.replace(".", f".{role}_", 1) for name in names]


class FeatureTable:
    """Grows column by column. Each column has a name, such as `syntax.case`."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.levels: list[int] = []  # the number of categories of each column; 0 for a number
        self._blocks: list[Array] = []  # each with a row for each of its features

    def category(self, name: str, values: Array, levels: int) -> None:
        """Values past the last level share it."""
        self.names.append(name)
        self.levels.append(levels)
        self._blocks.append(np.minimum(values, levels - 1)[None])

    def number(self, name: str, values: Array) -> None:
        """Add a column of numbers."""
        self.names.append(name)
        self.levels.append(0)
        self._blocks.append(np.asarray(values)[None])

    def numbers(self, name: str, block: Array) -> None:
        """Add a block (rows, columns) of numbers."""
        self.names += [f"{name}_{index}" for index in range(block.shape[1])]
        self.levels += [0] * block.shape[1]
        self._blocks.append(block.T)

    def include(self, other: "FeatureTable", rows: Array, role: str) -> None:
        """Add a table of markables, by the row that each pair has in it."""
        if other.names:
            self.names += _with_role(tuple(other.names), role)
            self.levels += other.levels
            self._blocks.append(other.matrix().T.take(rows, axis=1))

    def drop_groups(self, groups: Collection[str]) -> None:
        """A name's group is the part before its full stop."""
        if not groups:
            return
        kept = [i for i, name in enumerate(self.names) if name.partition(".")[0] not in groups]
        self.names = [self.names[i] for i in kept]
        self.levels = [self.levels[i] for i in kept]
        self._blocks = [self.matrix().T[kept]]

    def matrix(self) -> Array:
        """All values, as (rows, columns)."""
        if len(self._blocks) > 1 or self._blocks[0].dtype != np.float32:
            self._blocks = [np.concatenate(self._blocks, dtype=np.float32)]
        return self._blocks[0].T
