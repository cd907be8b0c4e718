"""What every decoder offers, and the `[decoder]` section of a config."""

from typing import Annotated, Protocol

from pydantic import Field
from pydantic.dataclasses import dataclass

from ..candidates.ranking import Ranking
from ..support.settings import STRICT
from .assembly import Decisions
from .calibration import Calibration


@dataclass(frozen=True, config=STRICT)
class DecoderSettings:
    """Which decoder, and the model's own threshold."""

    name: str = "best"
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.5
    noun_threshold: Annotated[float, Field(ge=0, le=1)] = 0.5


class Decoder(Protocol):
    """Decides from the scores which mentions belong together.

    `spacy_anasample.decoder.NAME` makes one from the `DecoderSettings` and the `PairSettings`.
    """

    @property
    def weighs_none(self) -> bool:
        """Whether it wants "no antecedent" among each anaphor's candidates, and shares that add up to 1."""

    def decode(self, ranking: Ranking, calibration: Calibration, threshold: float) -> Decisions:
        """Decide on links and entities. No link has a calibrated score below the threshold."""
