"""Importing this registers the built-in scorers."""

from ..errors import needs_extra
from ..support.registry import register
from .feature_scorer import FeatureScorer
from .scorer import Scorer, Stored

register("scorer", "features")(FeatureScorer.restored)


@register("scorer", "encoder")
def restore_encoder(stored: Stored) -> Scorer:
    """The encoder scorer, whose libraries are an extra."""
    with needs_extra("accurate", "This model"):
        from .encoder.scorer import EncoderScorer
    return EncoderScorer.restored(stored)
