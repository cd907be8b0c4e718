import numpy as np

from ...support.arrays import Array
from ...support.registry import register
from .instances import Instances


@register("sampler", "none")
def keep_all(instances: Instances, *, classifier: object = None, random_state: int = 0) -> Array:
    return np.arange(len(instances))
