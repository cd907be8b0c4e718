"""Replace the encoder's scores for the pronouns of plays."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...candidates.pairs import Pairs
from ...candidates.ranking import Ranking
from ...support.arrays import Array, from_npz, to_npz
from ..chains import RevisedRanking
from ..parted_scorer import Part
from .choices import Choices, choices_of
from .features import table_of
from .states import Axes, EncoderStates

NETWORKS, AXES = "reviser.npz", "reviser-axes.npz"


def with_shares(ranking: Ranking, choices: Choices, shares: Array) -> Ranking:
    """The ranking with the reviser's shares in place of the encoder's.

    The share of "no noun" is divided as the encoder divided it, so chains with no noun stay whole.
    """
    pairs, groups = choices.pairs, dict(ranking.groups or {})
    kept = ranking.select(~np.isin(ranking.pairs.anaphor, pairs.anaphor))
    nameless: list[tuple[int, int, float]] = []
    for row, share in zip(pairs.anaphor[pairs.is_none].tolist(), shares[pairs.is_none].tolist(), strict=True):
        belief = choices.beliefs[row]
        scale = share / max(belief.unnamed, 1e-9)
        nameless += [
            (row, other, scale * part) for other, part in [(row, belief.no_antecedent), *belief.nameless]
        ]
        if row in groups:
            groups[row] = groups[row]._replace(score=scale * belief.group)
    named = (pairs.anaphor[~pairs.is_none], pairs.candidate[~pairs.is_none], shares[~pairs.is_none])
    parts = (kept.pairs.anaphor, kept.pairs.candidate, kept.scores), named, zip(*nameless, strict=True)
    anaphor, candidate, scores = map(np.concatenate, zip(*parts, strict=True))
    keys, which = np.unique(Pairs(pairs.markables, anaphor, candidate).keys, return_inverse=True)
    revised_pairs = Pairs.of_keys(pairs.markables, keys)
    return RevisedRanking(
        revised_pairs, np.bincount(which, scores), groups, frozenset(pairs.anaphor.tolist())
    )


@dataclass(frozen=True)
class Reviser:
    """Scores the pronouns of plays anew. One of version 4 has no `axes`, and goes by shares alone."""

    part: Part
    axes: Axes | None

    def revised(self, ranking: Ranking, states: EncoderStates) -> Ranking:
        """The ranking with new scores for the pronouns of plays."""
        if not (choices := choices_of(ranking)):
            return ranking
        (scorer,) = self.part.passes
        table = table_of(choices, ranking, scorer.features, states, self.axes)
        shares = scorer.score_table(choices.pairs, table).scores
        return with_shares(ranking, choices, choices.links.evened(shares))

    def files(self) -> dict[str, bytes]:
        """What is stored beside the description of its `part`."""
        return {NETWORKS: self.part.file()} | ({AXES: to_npz(self.axes._asdict())} if self.axes else {})

    @classmethod
    def restored(cls, description: dict[str, Any], files: dict[str, bytes]) -> Self:
        """The reviser that has this description and these `files`."""
        axes = Axes(**from_npz(files[AXES])) if AXES in files else None
        return cls(Part.restored(description, files[NETWORKS]), axes)
