"""A trained resolver, and the one way from Docs to a Resolution."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..candidates.pairs import Pairs, filtered_pairs
from ..candidates.ranking import Ranking
from ..candidates.settings import check_kinds
from ..decoding.calibration import Calibration
from ..decoding.decoder import Decoder
from ..decoding.resolution import Resolution
from ..grammar.markables import Markables
from ..scoring.scorer import Scorer
from .config import Setup


@dataclass(frozen=True)
class Request:
    """What a user may ask of any model. `None` leaves it to the model, or to the parse."""

    threshold: float | None = None
    kinds: Sequence[str] | None = None
    span_key: str | None = None  # where on each Doc the markables are given


class Run(NamedTuple):
    """A Resolution, with the steps before it for whoever explains or measures them."""

    pairs: Pairs
    ranking: Ranking
    resolution: Resolution


@dataclass(frozen=True)
class Model:
    """A scorer, with the set-up that it was trained in and a summary of its data."""

    setup: Setup
    scorer: Scorer
    calibration: Calibration = field(default_factory=Calibration)
    summary: dict[str, Any] = field(default_factory=dict)

    def run(self, docs: Sequence[Doc], request: Request) -> Run:
        """Resolve a batch of parsed Docs, without changing them."""
        markables = Markables(docs, request.span_key)  # columns of shape (markables,)
        pairs = filtered_pairs(markables, self.setup.pairs, with_none=self.decoder.weighs_none)  # (pairs,)
        ranking = self.scorer.score(pairs)  # (pairs,)
        resolution = self.decoder.decode(ranking, self.calibration, self.threshold_for(request))
        return Run(pairs, ranking, resolution.narrowed(self.kinds_for(request)))

    @cached_property
    def decoder(self) -> Decoder:
        """The decoder of the set-up."""
        return self.setup.make_decoder()

    def threshold_for(self, request: Request) -> float:
        """The request's threshold, or else the model's own."""
        return self.setup.decoder.threshold if request.threshold is None else request.threshold

    def kinds_for(self, request: Request) -> list[str]:
        """The kinds of anaphor to link. Refuses those that the model does not know."""
        check_kinds(list(request.kinds or ()), self.setup.pairs.kinds)
        return list(self.setup.pairs.kinds if request.kinds is None else request.kinds)
