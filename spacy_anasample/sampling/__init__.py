"""Samplers choose the negative training pairs to keep. Each returns sorted row indices."""

from . import none, random

__all__ = ["none", "random"]
