"""Importing this registers the built-in feature sets."""

from . import default, paper

__all__ = ["default", "paper"]
