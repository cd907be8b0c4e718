"""Importing this registers the built-in decoders."""

from .best import Best
from .chains import Chains
from .closest import Closest

__all__ = ["Best", "Chains", "Closest"]
