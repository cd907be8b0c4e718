"""Pairs with their scores."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..support.arrays import Array
from .pairs import Pairs


class Option(NamedTuple):
    """A candidate of one anaphor."""

    row: int
    score: float


class Group(NamedTuple):
    """How likely an anaphor stands for several entities that were named apart, and for which."""

    score: float
    members: list[Option]


@dataclass(frozen=True)
class Ranking:
    """Pairs with their scores: what a scorer gives and a decoder takes."""

    pairs: Pairs
    scores: Array  # (pairs,), from 0 to 1
    groups: dict[int, Group] | None = None  # by anaphor, from a scorer that looks for them

    def select(self, rows: Array) -> "Ranking":
        """Some of the pairs, by index or mask."""
        return Ranking(self.pairs.select(rows), self.scores[rows], self.groups)

    def best_first(self) -> dict[int, list[Option]]:
        """For each anaphor, its candidates. Of equals, the nearer comes first."""
        anaphor, candidate = self.pairs.anaphor, self.pairs.candidate
        order = np.lexsort((np.abs(anaphor - candidate), -self.scores, anaphor))
        order = order[~self.pairs.is_none[order]]
        options = map(Option, candidate[order].tolist(), self.scores[order].tolist())
        ranked: dict[int, list[Option]] = {}
        for row, option in zip(anaphor[order].tolist(), options, strict=True):
            ranked.setdefault(row, []).append(option)
        return ranked
