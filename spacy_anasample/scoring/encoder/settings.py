"""The `[scorer]` section of a config, for the encoder."""

from typing import Annotated

from pydantic import Field, NonNegativeInt
from pydantic.dataclasses import dataclass

from ...support.settings import STRICT


@dataclass(frozen=True, config=STRICT)
class EncoderSettings:
    """Which encoder to tune, and how."""

    encoder: str = "deepset/gbert-base"
    revision: str = "d50cb1df9660ff2de1af8a5362d322b3d5a1a28a"
    rank: Annotated[int, Field(ge=1, le=256)] = 16
    frozen_layers: NonNegativeInt = 4
    epochs: Annotated[int, Field(ge=1, le=1000)] = 2
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 0.0005
