"""Importing this registers the built-in feature sets."""

from . import cotraining, default, encoder, paper

__all__ = ["cotraining", "default", "encoder", "paper"]
