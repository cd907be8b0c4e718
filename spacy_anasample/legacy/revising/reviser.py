"""Replace the encoder's scores for the pronouns of plays."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...candidates.pairs import Pairs
from ...candidates.ranking import Ranking
from ...support.arrays import Array, from_npz, to_npz
from ..chains import WeighedRanking
from ..parted_scorer import Part
from .features import table_of
from .impressions import Axes, Impressions
from .options import Options, options_of

NETWORKS, AXES = "reviser.npz", "reviser-axes.npz"


def with_shares(ranking: Ranking, options: Options, shares: Array) -> Ranking:
    """The share of "no noun" is divided as the encoder divided it, so chains with no noun stay whole."""
    pairs, groups = options.pairs, dict(ranking.groups or {})
    kept = ranking.select(~np.isin(ranking.pairs.anaphor, pairs.anaphor))
    nameless: list[tuple[int, int, float]] = []
    for row, share in zip(pairs.anaphor[pairs.is_none].tolist(), shares[pairs.is_none].tolist(), strict=True):
        belief = options.beliefs[row]
        scale = share / max(belief.unnamed, 1e-9)
        nameless += [
            (row, other, scale * part) for other, part in [(row, belief.no_antecedent), *belief.nameless]
        ]
        if row in groups:
            groups[row] = groups[row]._replace(score=scale * belief.group)
    named = (pairs.anaphor[~pairs.is_none], pairs.candidate[~pairs.is_none], shares[~pairs.is_none])
    parts = (kept.pairs.anaphor, kept.pairs.candidate, kept.scores), named, zip(*nameless, strict=True)
    anaphor, candidate, scores = map(np.concatenate, zip(*parts, strict=True))
    size = len(pairs.markables)
    keys, which = np.unique(anaphor * size + candidate, return_inverse=True)
    revised_pairs = Pairs(pairs.markables, *np.divmod(keys, size))
    return WeighedRanking(
        revised_pairs, np.bincount(which, scores), groups, frozenset(pairs.anaphor.tolist())
    )


@dataclass(frozen=True)
class Reviser:
    """One from a model folder of version 4 has no `axes`, and goes by the encoder's shares alone."""

    part: Part
    axes: Axes | None

    def revised(self, ranking: Ranking, impressions: Impressions) -> Ranking:
        """All other anaphors keep their scores."""
        if not (options := options_of(ranking)):
            return ranking
        (scorer,) = self.part.passes
        table = table_of(options, ranking, scorer.features, impressions, self.axes)
        shares = scorer.score_table(options.pairs, table).scores
        return with_shares(ranking, options, options.ties.evened(shares))

    def files(self) -> dict[str, bytes]:
        """What is stored beside the description of its `part`."""
        return {NETWORKS: self.part.file()} | ({AXES: to_npz(self.axes._asdict())} if self.axes else {})

    @classmethod
    def restored(cls, told: dict[str, Any], files: dict[str, bytes]) -> Self:
        """From that description and its `files`."""
        axes = Axes(**from_npz(files[AXES])) if AXES in files else None
        return cls(Part.restored(told, files[NETWORKS]), axes)
