import numpy as np

from ..arrays import Array
from ..registry import register
from .instances import Instances


@register("sampler", "none")
def keep_all(instances: Instances, *, classifier: object = None, random_state: int = 0) -> Array:
    return np.arange(len(instances))
