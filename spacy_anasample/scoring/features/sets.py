"""Importing this registers the built-in feature sets."""

from . import cotraining, paper

__all__ = ["cotraining", "paper"]
