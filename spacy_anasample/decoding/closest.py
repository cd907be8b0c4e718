"""The decoder of Müller, Rapp and Strube (2002): each anaphor takes the nearest pair called positive."""

from ..candidates.ranking import Ranking
from ..support.registry import register
from .assembly import Decisions
from .best import Best, link_best
from .calibration import Calibration


@register("decoder", "closest")
class Closest(Best):
    """A `Decoder` for which a pair over the model's own threshold hides all that lie behind it."""

    def decode(self, ranking: Ranking, calibration: Calibration, threshold: float) -> Decisions:
        """Link each anaphor to the nearest candidate that the scorer accepts."""
        is_hidden = ranking.pairs.nearer(ranking.scores > self.settings.threshold) > 0
        return link_best(ranking.select(~is_hidden), calibration, threshold)
