"""Importing this registers the built-in feature sets."""

from . import attention, cotraining, default, nouns, paper

__all__ = ["attention", "cotraining", "default", "nouns", "paper"]
