"""Importing this registers the built-in decoders."""

from .best import Best
from .closest import Closest
from .summed import Summed

__all__ = ["Best", "Closest", "Summed"]
