"""The decoder `chains` of model folders up to version 5, which has further rules for plays."""

from dataclasses import dataclass

import numpy as np

from ..candidates.filters import Reason
from ..candidates.ranking import Option, Ranking
from ..decoding.assembly import Decisions
from ..decoding.calibration import Calibration
from ..decoding.chains import Chains, ChainsPass
from ..decoding.decoder import DecoderSettings
from ..decoding.vetoes import PartialEntity
from ..grammar.pronouns import Kind
from ..support.registry import register
from .alternatives import Alternatives
from .plays import in_play, spoken


@dataclass(frozen=True)
class RevisedRanking(Ranking):
    """A reviser's ranking. Each of the `revised` anaphors has calibrated scores, on the nouns to show."""

    revised: frozenset[int] = frozenset()


class _PassWithPlays(ChainsPass):
    def __init__(
        self, ranking: Ranking, calibration: Calibration, threshold: float, settings: DecoderSettings
    ) -> None:
        super().__init__(ranking, calibration, threshold, settings)
        m = ranking.pairs.markables
        self._revised = ranking.revised if isinstance(ranking, RevisedRanking) else frozenset()
        self._spoken, self._alternatives = spoken(m), Alternatives(self.entities)
        self._reconsiders = set(np.flatnonzero(m.is_pronoun & m.shared(in_play)).tolist()) - self._revised

    def options(self, row: int, candidates: list[Option]) -> list[Option]:
        """An anaphor's entities. In a play, it may leave that of an earlier pronoun for an alternative."""
        if row in self._revised:
            shares, _ = self.shares_by_entity(row, candidates)
            if shares and self.m.is_noun_phrase[shares[0].row]:
                self.decided.shown[row] = shares[0].row
            return [Option(candidate, round(min(share, 1), 4)) for candidate, share in shares]
        candidates = [Option(self._spoken.by_self.get(other, other), share) for other, share in candidates]
        options = super().options(row, candidates)
        if row not in self._reconsiders or not options or options[0].score < self.threshold:
            return options
        passed_on = (
            candidates if self.m.kind[row] == Kind.RELATIVE else self._alternatives.replaced(candidates)
        )
        second = options if passed_on == candidates else super().options(row, passed_on) or options
        self._alternatives.keep(row, second)
        is_other = self.entities[second[0].row] is not self.entities[options[0].row]
        return second if is_other and second[0].score >= self.threshold else options

    def veto(self, row: int, entity: PartialEntity) -> Reason:
        """Why an anaphor cannot join an entity. Words that are surely spoken do not mean their speaker."""
        heading = None if row in self._revised else self._spoken.of_others.get(row)
        is_speaker = heading is not None and self.entities[heading] is entity
        return Reason.SPEAKS if is_speaker else super().veto(row, entity)

    def present_at(self, row: int) -> list[PartialEntity]:
        """The speaker and the addressee, unless a reviser has weighed them already."""
        return [] if row in self._revised else super().present_at(row)


@register("decoder", "legacy.chains")
class ChainsWithPlays(Chains):
    """A `Decoder` that reconsiders pronouns in plays, and takes a reviser's scores as they are."""

    def decode(self, ranking: Ranking, calibration: Calibration, threshold: float) -> Decisions:
        """See `Decoder`."""
        return _PassWithPlays(ranking, calibration, threshold, self.settings).decide()
