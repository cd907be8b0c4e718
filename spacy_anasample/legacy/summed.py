"""The decoder `entity`: a pronoun as a candidate passes its share on to what it stands for."""

from typing import ClassVar

from ..candidates.ranking import Ranking
from ..decoding.assembly import Decisions
from ..decoding.best import Best, link_best
from ..decoding.calibration import Calibration
from ..support.registry import register
from .shares import sum_by_entity


@register("decoder", "legacy.entity")
class Summed(Best):
    """A `Decoder` that gives each anaphor the entity with the largest sum of shares."""

    weighs_none: ClassVar[bool] = True

    def decode(self, ranking: Ranking, calibration: Calibration, threshold: float) -> Decisions:
        """See `Decoder`."""
        entities, _ = sum_by_entity(ranking, self.pairs.filter)
        return link_best(entities, calibration, threshold)
