"""Samplers choose the negative training pairs to keep. Each returns sorted row indices."""

from . import distance, ib2, local, none, random

__all__ = ["distance", "ib2", "local", "none", "random"]
