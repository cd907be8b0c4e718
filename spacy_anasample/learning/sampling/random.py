"""Random sampling: of 10 positives and 110 negatives, `ratio = 2` keeps the 10 and any 20."""

import numpy as np

from ...support.arrays import Array
from ...support.registry import register
from ..instances import Instances


@register("sampler", "random")
def sample_randomly(
    instances: Instances, *, classifier: object = None, random_state: int = 0, ratio: float = 2.0
) -> Array:
    """Draw negatives without replacement until there are `ratio` for each positive."""
    shuffled = np.random.default_rng(random_state).permutation(instances.negatives)
    return instances.positives_and(shuffled[: instances.negatives_for(ratio)])
