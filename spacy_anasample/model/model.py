"""A trained resolver, and the one way from Docs to a Resolution."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..candidates.pairs import Pairs, filtered_pairs
from ..candidates.ranking import Ranking
from ..candidates.settings import PairSettings, check_kinds
from ..decoding.assembly import assemble
from ..decoding.calibration import Calibration
from ..decoding.decoder import Decoder
from ..decoding.resolution import Resolution
from ..decoding.vetoes import enforce_known
from ..errors import AnasampleError, unknown_choice
from ..grammar.known import Known
from ..grammar.markables import Markables
from ..grammar.pronouns import PRONOUNS
from ..scoring.scorer import Scorer
from ..voices.assignment import add_voices
from .config import Setup

MENTIONS = ("pronouns", "all")


@dataclass(frozen=True)
class Request:
    """What a user may ask of any model. `None` leaves it to the model, or to the parse."""

    threshold: float | None = None
    kinds: Sequence[str] | None = None
    span_key: str | None = None  # where on each Doc the markables are given
    mentions: str = "pronouns"
    known: Known | None = None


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
        kinds, settings = self.kinds_for(request), self._pair_settings(request)
        is_full = self.setup.pairs.is_full
        markables = Markables(docs, request.span_key, full=is_full, known=request.known)  # (markables,)
        pairs = filtered_pairs(markables, settings, with_none=self.decoder.weighs_none)  # (pairs,)
        ranking = self.scorer.score(pairs)  # (pairs,)
        decided = self.decoder.decode(ranking, self.calibration, self.threshold_for(request))
        if request.mentions == "all" and "speaker" in settings.kinds:
            add_voices(markables, decided, self.threshold_for(request))
        if markables.known:
            enforce_known(markables, decided)
        resolution = assemble(markables, decided)
        whole = request.mentions == "all" and request.kinds is None
        return Run(pairs, ranking, resolution.narrowed(kinds, whole))

    def _pair_settings(self, request: Request) -> PairSettings:
        """Nouns are not scored where only pronouns are wanted, unless a cataphor is found from its noun."""
        settings = self.setup.pairs
        if settings.filter == "backward":
            return settings
        return replace(settings, kinds=self.kinds_for(Request(mentions=request.mentions)))

    @cached_property
    def decoder(self) -> Decoder:
        """The decoder of the set-up."""
        return self.setup.make_decoder()

    def threshold_for(self, request: Request) -> float:
        """The request's threshold, or else the model's own."""
        return self.setup.decoder.threshold if request.threshold is None else request.threshold

    def kinds_for(self, request: Request) -> list[str]:
        """The kinds of anaphor to link. Refuses those that the model does not know."""
        if request.mentions not in MENTIONS:
            raise unknown_choice("value of mentions", request.mentions, MENTIONS)
        known = self.setup.pairs.kinds
        check_kinds(list(request.kinds or ()), known)
        if request.mentions == "pronouns" and self.setup.pairs.is_full:
            known = [kind for kind in known if kind in PRONOUNS]
        if further := set(request.kinds or ()).difference(known):
            raise AnasampleError(
                f'The kind {min(further)!r} is linked only with mentions="all" (--mentions all).'
            )
        return list(known if request.kinds is None else request.kinds)
