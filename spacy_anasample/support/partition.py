"""Group what is joined link by link."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

import scipy

T = TypeVar("T", bound=Hashable)


def disjoint_sets(edges: Iterable[tuple[Hashable, Hashable]], items: Iterable[Hashable] = ()) -> Any:
    """SciPy's `DisjointSet` of some items and of the ends of some edges, with those edges merged."""
    sets = scipy.cluster.hierarchy.DisjointSet(items)
    for one, other in edges:
        sets.add(one)
        sets.add(other)
        sets.merge(one, other)
    return sets


def connected(edges: Iterable[tuple[T, T]]) -> list[list[T]]:
    """The sets that some edges join: (1, 2), (5, 6) and (2, 3) give [1, 2, 3] and [5, 6]."""
    return [sorted(members) for members in disjoint_sets(edges).subsets()]
