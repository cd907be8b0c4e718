"""Importing this registers the built-in classifiers."""

from .ranker import Ranker
from .tree import PrunedTree

__all__ = ["PrunedTree", "Ranker"]
