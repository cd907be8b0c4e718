"""The encoder scorer of a model that was adapted to plays."""

from typing import Self

from ...candidates.pairs import Pairs
from ...candidates.ranking import Ranking
from ...scoring.encoder.scorer import EncoderScorer, ranking_of
from ...scoring.scorer import Stored
from ..plays import in_play
from .impressions import Impressions
from .reviser import Reviser


class RevisedEncoder(EncoderScorer):
    """A `Scorer` whose reviser replaces the encoder's scores for the pronouns of plays."""

    reviser: Reviser

    def score(self, pairs: Pairs) -> Ranking:
        """See `Scorer`."""
        if not pairs.markables.shared(in_play).any():
            return super().score(pairs)
        impressions = Impressions(pairs.markables)
        outputs = map(impressions.noted, self.outputs(pairs))
        return self.reviser.revised(ranking_of(pairs, outputs), impressions)

    def stored(self) -> Stored:
        """See `Scorer`."""
        description, files, _ = super().stored()
        description["reviser"] = self.reviser.part.description()
        return Stored(description, files | self.reviser.files(), "legacy.encoder")

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        """The reverse of `stored`."""
        scorer = super().restored(stored)
        scorer.reviser = Reviser.restored(stored.description["reviser"], stored.files)
        return scorer
