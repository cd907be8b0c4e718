"""Importing this registers the built-in feature sets."""

from . import cotraining, default, paper

__all__ = ["cotraining", "default", "paper"]
