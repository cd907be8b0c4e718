"""Make scores mean what they say: of the links with a score of 0.8, four in five are right."""

import math
from dataclasses import dataclass, field

from ..grammar.pronouns import KINDS

_SMALLEST = 1e-5


@dataclass(frozen=True)
class Calibration:
    """Corrects scores by Platt scaling: each kind of anaphor has a slope and an offset for its log odds."""

    lines: dict[str, tuple[float, float]] = field(default_factory=dict)

    def __call__(self, kind: int, score: float) -> float:
        if self.lines:
            slope, offset = self.lines.get(KINDS[kind], (1.0, 0.0))
            share = min(max(score, _SMALLEST), 1 - _SMALLEST)
            score = (1 + math.tanh((slope * math.log(share / (1 - share)) + offset) / 2)) / 2
        # Rounding hides the last bits, which depend on what else is in the batch.
        return round(score, 4)
