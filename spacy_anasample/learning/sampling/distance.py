"""Distance sampling drops the negatives that look like a positive.

Negatives at distances 0, 0.001, 0.3 and 0.5 from their nearest positive: the default threshold keeps the
last two, and `complement` the first two. With one positive, `ratio = 3` keeps the last three.
"""

import numpy as np

from ...errors import AnasampleError
from ...scoring.neighbours import Index, embed
from ...support.arrays import Array, distinct_rows
from ...support.registry import register
from ..estimators.memory import class_counts, metric_places
from ..instances import Instances


def distances_to_positives(instances: Instances) -> Array:
    """Each negative's distance from its nearest positive, by the metric of the memory-based learner."""
    levels = np.array(instances.levels)
    vectors, counts = class_counts(instances.values, instances.labels, np.ones(len(instances)))
    places = metric_places(vectors, counts, levels)
    negatives, inverse = distinct_rows(instances.values[instances.negatives])
    positives = Index(embed(vectors[counts[:, 1] > 0], levels, places))
    distances: Array = positives.nearest(embed(negatives, levels, places), 1)[0][inverse, 0]
    return distances


@register("sampler", "distance")
def sample_by_distance(
    instances: Instances,
    *,
    classifier: object = None,
    random_state: int = 0,
    threshold: float = 0.002,
    ratio: float | None = None,
    complement: bool = False,
) -> Array:
    """Keep the negatives farther than `threshold` from every positive, or the farthest up to `ratio`.

    `complement` keeps the near ones instead.
    """
    if not isinstance(threshold, int | float) or threshold < 0:
        raise AnasampleError(f"The distance threshold must be a number from 0, not {threshold!r}.")
    if not len(instances.negatives):
        return np.arange(len(instances))
    distances = distances_to_positives(instances)
    if ratio is None:
        is_far = distances > threshold
        return instances.positives_and(instances.negatives[~is_far if complement else is_far])
    ties = np.random.default_rng(random_state).permutation(len(distances))
    order = np.lexsort((ties, distances if complement else -distances))
    return instances.positives_and(instances.negatives[order[: instances.negatives_for(ratio)]])
