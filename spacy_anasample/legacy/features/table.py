"""The feature table, with what the hand-made features need beyond it."""

from collections.abc import Collection
from functools import lru_cache

from ...scoring.features.table import FeatureTable
from ...support.arrays import Array


@lru_cache(maxsize=64)
def _with_role(names: tuple[str, ...], role: str) -> list[str]:
    return [name.replace(".", f".{role}_", 1) for name in names]


class GroupedTable(FeatureTable):
    """A table whose columns fall into groups: `syntax.case` is of the group `syntax`."""

    def include(self, other: FeatureTable, rows: Array, role: str) -> None:
        """Add a table of markables, by the row that each pair has in it."""
        if other.names:
            self.names += _with_role(tuple(other.names), role)
            self.levels += other.levels
            self._blocks.append(other.matrix().T.take(rows, axis=1))

    def drop_groups(self, groups: Collection[str]) -> None:
        """Remove all columns of some groups."""
        if not groups:
            return
        kept = [i for i, name in enumerate(self.names) if name.partition(".")[0] not in groups]
        self.names = [self.names[i] for i in kept]
        self.levels = [self.levels[i] for i in kept]
        self._blocks = [self.matrix().T[kept]]
