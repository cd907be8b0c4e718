"""Importing this registers the built-in scorers."""

from ..support.registry import register
from .feature_scorer import FeatureScorer

register("scorer", "features")(FeatureScorer.restored)
