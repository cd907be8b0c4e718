"""The baseline keeps all pairs: 10 positives and 110 negatives stay 10 and 110."""

import numpy as np

from ...support.arrays import Array
from ...support.registry import register
from ..instances import Instances


@register("sampler", "none")
def keep_all(instances: Instances, *, classifier: object = None, random_state: int = 0) -> Array:
    """Keep every pair."""
    return np.arange(len(instances))
