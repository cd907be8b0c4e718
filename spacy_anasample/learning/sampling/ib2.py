"""Incremental learning (IB2) keeps the negatives that the classifier so far gets wrong.

With a positive at 5 on a line, one neighbour voting, and negatives that come in the order 1, 2, 4: 1 is
nearest to the positive and is kept, 2 is nearest to 1 and is dropped, and 4 is kept.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...errors import AnasampleError
from ...support.arrays import Array
from ...support.registry import register
from ..estimators.incremental_memory import IncrementalMemory
from ..estimators.memory import MemoryLearner
from ..instances import Instances

REFITS_PER_POSITIVES = 50


@register("sampler", "ib2")
def sample_incrementally(
    instances: Instances,
    *,
    classifier: Callable[[], Any],
    random_state: int = 0,
    batch_size: int | None = None,
) -> Array:
    """Start from the positives, and add each negative that the classifier so far gets wrong.

    The classifier is refitted after `batch_size` additions, so 1 is exact. The default is exact for the
    memory-based learner on symbolic features, and a fiftieth of the positives otherwise.
    """
    if batch_size is not None and (not isinstance(batch_size, int) or batch_size < 1):
        raise AnasampleError(f"batch_size must be a whole number from 1, not {batch_size!r}.")
    order = np.random.default_rng(random_state).permutation(instances.negatives)
    estimator = classifier()
    if isinstance(estimator, MemoryLearner) and all(instances.levels) and batch_size in (None, 1):
        added = _one_by_one(instances, order, estimator.k)
    else:
        size = batch_size or max(int(instances.labels.sum()) // REFITS_PER_POSITIVES, 1)
        added = in_batches(instances, order, estimator, size)
    return instances.positives_and(np.array(added, dtype=np.intp))


def _one_by_one(instances: Instances, order: Array, k: int) -> list[int]:
    memory, added = IncrementalMemory(instances.values, instances.labels, instances.levels, k), []
    for row in order.tolist():
        if memory.calls_positive(row):
            memory.add_negative(row)
            added.append(row)
    return added


def in_batches(instances: Instances, order: Array, estimator: Any, size: int) -> list[int]:
    """The negatives that are added where the classifier is refitted after each `size` additions."""
    # Trained on positives alone, any classifier gets every negative wrong.
    added: list[int] = order[:size].tolist()
    done = size
    while done < len(order):
        rows = np.concatenate([np.flatnonzero(instances.labels), added])
        estimator.fit(instances.values[rows], instances.labels[rows])
        missing = size
        while missing and done < len(order):
            ahead = order[done : done + 4 * size + 32]
            wrong = np.flatnonzero(estimator.predict(instances.values[ahead]))[:missing]
            added += ahead[wrong].tolist()
            missing -= len(wrong)
            done += len(ahead) if missing else wrong[-1] + 1
    return added
