"""The encoder scorer of a model that was adapted to plays."""

from dataclasses import replace
from typing import Any, Self

import numpy as np

from ...candidates.pairs import Pairs, filtered_pairs
from ...candidates.ranking import Ranking
from ...candidates.settings import PairSettings
from ...grammar.persons import Person
from ...grammar.pronouns import Kind
from ...scoring.encoder.scorer import EncoderScorer, ranking_of
from ...scoring.scorer import Stored
from ..plays import in_play
from .reviser import Reviser
from .states import EncoderStates


class RevisedEncoder(EncoderScorer):
    """A `Scorer` whose reviser replaces the encoder's scores for the pronouns of plays."""

    reviser: Reviser
    reach: dict[str, Any]  # the `window`, `max_candidates` and `filter` of its set-up

    def score(self, pairs: Pairs) -> Ranking:
        """See `Scorer`."""
        if not pairs.markables.shared(in_play).any():
            return super().score(pairs)
        m, states = pairs.markables, EncoderStates(pairs.markables)
        # The reviser also goes by what the encoder makes of `ich` and `du`.
        voiced = np.flatnonzero((m.kind == Kind.SPEAKER) & (m.person != Person.SPEAKERS))
        every = pairs.union(filtered_pairs(m, PairSettings(**self.reach), voiced, with_none=True))
        ranking = ranking_of(every, map(states.noted, self.outputs(every)))
        revised = self.reviser.revised(ranking, states)
        is_third = m.kind[revised.pairs.anaphor] != Kind.SPEAKER
        return replace(revised, pairs=revised.pairs.select(is_third), scores=revised.scores[is_third])

    def stored(self) -> Stored:
        """See `Scorer`."""
        description, files, _ = super().stored()
        description |= {"reviser": self.reviser.part.description(), "reach": self.reach}
        return Stored(description, files | self.reviser.files(), "legacy.encoder")

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        """The scorer that a model folder holds."""
        scorer = super().restored(stored)
        scorer.reviser = Reviser.restored(stored.description["reviser"], stored.files)
        scorer.reach = stored.description["reach"]
        return scorer
