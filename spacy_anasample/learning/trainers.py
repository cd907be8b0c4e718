"""Importing this registers a trainer for each built-in scorer."""

from ..errors import needs_extra
from ..scoring.encoder.settings import EncoderSettings
from ..support.registry import register
from ..support.settings import read_section
from .feature_trainer import train_features
from .training_set import Trained, TrainingSet

register("trainer", "features")(train_features)


@register("trainer", "encoder")
def train_encoder(data: TrainingSet, **options: object) -> Trained:
    """Fine-tune the encoder. Its libraries are an extra."""
    settings = read_section("scorer", EncoderSettings, options)
    with needs_extra("transformer", "Training the accurate model"):
        from .encoder.trainer import tuned_encoder
    return tuned_encoder(data, settings)
