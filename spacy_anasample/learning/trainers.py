"""Importing this registers a trainer for each built-in scorer."""

from ..support.registry import register
from .feature_trainer import train_features

register("trainer", "features")(train_features)
