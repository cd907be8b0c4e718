"""Disjoint sets, for whatever is joined link by link."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Partition(Generic[T]):
    """The sets that some edges join: (1, 2), (5, 6) and (2, 3) give [1, 2, 3] and [5, 6]."""

    def __init__(self, edges: Iterable[tuple[T, T]] = ()) -> None:
        self._sets: dict[T, list[T]] = {}
        for one, other in edges:
            self.join(one, other)

    def root(self, item: T) -> T:
        """The same item for all of a set, until the next join."""
        return self._sets[item][0] if item in self._sets else item

    def join(self, one: T, other: T) -> None:
        """Make the sets of two items one."""
        small, large = self._sets.setdefault(one, [one]), self._sets.setdefault(other, [other])
        if len(small) > len(large):
            small, large = large, small
        if small is not large:
            large += small
            self._sets.update(dict.fromkeys(small, large))

    def sets(self) -> list[list[T]]:
        """The sets of all items that were ever joined."""
        return [members for item, members in self._sets.items() if members[0] == item]
