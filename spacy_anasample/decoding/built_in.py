"""The built-in decoders, which register themselves when this is imported."""

from .best import Best
from .chains import Chains
from .closest import Closest

__all__ = ["Best", "Chains", "Closest"]
