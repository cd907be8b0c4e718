"""Importing this registers the built-in classifiers."""

from .boosting import Boosting
from .maxent import MaximumEntropy
from .memory import MemoryLearner
from .ranker import Ranker
from .svm import SupportVectorMachine
from .tree import PrunedTree

__all__ = ["Boosting", "MaximumEntropy", "MemoryLearner", "PrunedTree", "Ranker", "SupportVectorMachine"]
