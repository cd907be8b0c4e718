"""Importing this registers the built-in feature sets."""

from . import default, encoder, paper

__all__ = ["default", "encoder", "paper"]
