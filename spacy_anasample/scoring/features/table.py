"""The feature table: one row a pair, with categories as small whole numbers."""

import numpy as np

from ...support.arrays import Array


class FeatureTable:
    """The features of some pairs, added column by column. Each has a name, such as `pair.kind`."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.levels: list[int] = []  # the number of categories of each column; 0 for a number
        self._blocks: list[Array] = []  # each with a row for each of its features

    def category(self, name: str, values: Array, levels: int) -> None:
        """Add a column of categories. Values past the last level share it."""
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

    def matrix(self) -> Array:
        """All values, as (rows, columns)."""
        if len(self._blocks) > 1 or self._blocks[0].dtype != np.float32:
            self._blocks = [np.concatenate(self._blocks, dtype=np.float32)]
        return self._blocks[0].T
