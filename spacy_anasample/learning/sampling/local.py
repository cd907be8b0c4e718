"""Local sampling keeps the negatives nearest in the text.

In `Der Tag kam. Der Hund sah den Baum. Er fand den Ball.`, with `Er` for the dog, `den Baum` is kept.
`Der Tag` and `den Ball` are dropped.
"""

import numpy as np

from ...support.arrays import Array
from ...support.registry import register
from ..instances import Instances


@register("sampler", "local")
def sample_locally(instances: Instances, *, classifier: object = None, random_state: int = 0) -> Array:
    """Keep the negatives that stand between an anaphor and its antecedent (Soon et al. 2001)."""
    return np.flatnonzero(instances.labels | instances.intervenes)
