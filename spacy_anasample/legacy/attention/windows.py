"""Cut a Doc's subwords into overlapping windows around its pronouns."""

from bisect import bisect_left
from typing import NamedTuple

# In subwords: the context that a pronoun is sure to have, and the most that is read beyond the outer ones.
LEAST_BEFORE, LEAST_AFTER = 112, 24
MOST_BEFORE, MOST_AFTER = 160, 40


class Stretch(NamedTuple):
    """A window, in subwords."""

    start: int
    end: int
    anchors: range  # which of the pronouns it serves


def stretches(anchors: list[int], total: int, size: int) -> list[Stretch]:
    """The windows around `anchors`, the pronouns' places in order. Text far from all is skipped."""
    found, first = [], 0
    scale = min(size / 510, 1)
    least_before, least_after = int(LEAST_BEFORE * scale), int(LEAST_AFTER * scale)
    while first < len(anchors):
        earliest = max(anchors[first] - least_before, 0)
        reach = total if earliest + size >= total else earliest + size - least_after
        end = first + 1
        last = bisect_left(anchors, reach)
        while end < last and anchors[end] - anchors[end - 1] <= MOST_BEFORE + MOST_AFTER:
            end += 1
        stop = min(anchors[end - 1] + MOST_AFTER, total, earliest + size)
        found.append(Stretch(max(anchors[first] - MOST_BEFORE, stop - size, 0), stop, range(first, end)))
        first = end
    return found
