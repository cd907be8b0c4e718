"""Array types, and operations on runs of rows that belong together."""

import io
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cache
from itertools import chain
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from thinc.api import NumpyOps
from threadpoolctl import ThreadpoolController

Array = NDArray[Any]
_OPS = NumpyOps()


def product(left: Array, right: Array) -> Array:
    """A matrix product on one core, as spaCy does it. NumPy's idle threads would burn CPU time."""
    if not left.size or not right.size:
        return np.zeros((len(left), right.shape[1]), dtype=np.float32)
    matrices: list[Any] = [np.ascontiguousarray(matrix, dtype=np.float32) for matrix in (left, right)]
    return np.asarray(_OPS.gemm(*matrices))


_thread_pools = cache(ThreadpoolController)  # finding them takes longer than a small product


def one_thread() -> AbstractContextManager[object]:
    """Keep NumPy to one core. Its sums would otherwise depend on the machine, and idle threads burn time."""
    return cast(AbstractContextManager[object], _thread_pools().limit(limits=1))


def int_columns(rows: Sequence[Sequence[int]], width: int) -> Array:
    """Rows of whole numbers as (width, rows). `np.array` is slow on rows with enum members."""
    return np.fromiter(chain.from_iterable(rows), np.int64, len(rows) * width).reshape(-1, width).T


def one_of(values: Array, *options: int) -> Array:
    """Which values are among a few options. This is `np.isin` at a tenth of its fixed cost."""
    found = np.zeros(len(values), dtype=bool)
    for option in options:
        found |= values == int(option)
    return found


def first_true(tests: Mapping[Any, Array]) -> Array:
    """For each row, the key of the first test that holds, or 0."""
    found = np.zeros(len(next(iter(tests.values()))), dtype=np.int64)
    for key, holds in reversed(list(tests.items())):
        found[holds] = int(key)
    return found


def run_starts(keys: Array) -> Array:
    """The first row of each run of equal keys."""
    return np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]])[: len(keys)])


def spread(values: Array, starts: Array, total: int) -> Array:
    """Repeat one value a run over the run's rows."""
    return values.repeat(np.concatenate([starts[1:], [total]])[: len(starts)] - starts, axis=0)


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """All numbers in several ranges, as (number of the range, value)."""
    sizes = np.maximum(ends - starts, 0)
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (starts + sizes - np.cumsum(sizes))[owner]


class RowsByKey:
    """An index that finds the rows with a given key, before or after a given row.

    The keys 7, 3, 7, 3 give `rows` 1, 3, 0, 2. The `place` of key 7 and row 1 is 3, where row 2 stands.
    """

    def __init__(self, keys: Array, included: Array | slice = slice(None)) -> None:
        self._size = len(keys)
        self._sorted = np.sort(self._packed(keys, np.arange(self._size))[included])
        self.rows: Array = self._sorted % self._size

    def _packed(self, keys: Array, rows: Array) -> Array:
        """One number that sorts by key, and then by row."""
        return np.asarray(keys * self._size + rows)

    def place(self, keys: Array, rows: Array) -> Array:
        """Where in `self.rows` the rows of each key start, leaving out those before the given row."""
        return self._sorted.searchsorted(self._packed(keys, rows))


def run_max(values: Array, starts: Array) -> Array:
    """For each row, the largest value in its run."""
    return spread(np.maximum.reduceat(values, starts), starts, len(values))


def run_sum(values: Array, starts: Array) -> Array:
    """For each row, the sum over its run."""
    return spread(np.add.reduceat(values, starts), starts, len(values))


def softmax_by_run(logits: Array, starts: Array) -> Array:
    """Shares that add up to 1 in each run: logits 0, 0, 7 with starts 0, 2 give 0.5, 0.5, 1."""
    weights = np.exp(logits - run_max(logits, starts))
    shares: Array = weights / run_sum(weights, starts)
    return shares


def sigmoid(logits: Array) -> Array:
    """Turn log odds into shares."""
    shares: Array = 1 / (1 + np.exp(-np.clip(logits, -30, 30)))
    return shares


def logit(shares: Array) -> Array:
    """Turn shares into log odds, which stay finite."""
    clipped = np.clip(shares, 1e-5, 1 - 1e-5)
    logits: Array = np.log(clipped / (1 - clipped))
    return logits


def distinct_rows(values: Array) -> tuple[Array, Array]:
    """The distinct rows, and the number of each row among them."""
    keys = np.zeros(len(values), dtype=np.int64)
    for column in values.T:
        codes = column.astype(np.int64)
        if (codes != column).any() or codes.min() < 0 or codes.max() > 1023:
            codes = np.unique(column, return_inverse=True)[1]
        if int(keys.max()) * (int(codes.max()) + 1) >= 2**61:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * (int(codes.max()) + 1) + codes
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return values[firsts], inverse


def to_npz(arrays: Mapping[str, Array]) -> bytes:
    """Named arrays as the content of a compressed `.npz` file."""
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)  # type: ignore[arg-type]
    return content.getvalue()


def with_prefix(arrays: Mapping[str, Array], prefix: str) -> dict[str, Array]:
    """The arrays whose names start so, under the rest of their names."""
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def from_npz(content: bytes) -> dict[str, Array]:
    """The named arrays in the content of an `.npz` file. Pickles are refused."""
    with np.load(io.BytesIO(content), allow_pickle=False) as stored:
        return dict(stored)
