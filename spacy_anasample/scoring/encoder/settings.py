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
    batch_subwords: Annotated[int, Field(ge=1024, le=65_536)] = 1024
    window_size: Annotated[int, Field(ge=256, le=510)] = 510
    window_overlap: Annotated[int, Field(ge=0, le=170)] = 170
