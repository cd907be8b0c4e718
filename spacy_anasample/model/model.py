"""A trained resolver, and the path from markables to scored candidates."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..candidates.pairs import Pairs, filtered_pairs
from ..decoding.resolution import Ranking, shortlist, sum_by_entity
from ..errors import AnasampleError
from ..grammar.markables import Markables
from ..grammar.pronouns import KINDS
from ..scoring.features.history import add_history
from ..scoring.features.table import FeatureTable
from ..scoring.stored import Scorer, mean_logits
from ..support.arrays import Array, logit, sigmoid, softmax_by_run
from ..support.registry import lookup
from .config import Setup


def candidate_pairs(markables: Markables, setup: Setup) -> Pairs:
    return filtered_pairs(markables, setup.pairs, with_none=setup.decoder.name == "entity")


def feature_table(pairs: Pairs, setup: Setup) -> FeatureTable:
    table: FeatureTable = lookup("features", setup.features.name)(pairs, **setup.features.options)
    return table


def rerank_table(entities: Ranking, direct: Array, setup: Setup) -> FeatureTable:
    table = feature_table(entities.pairs, setup)
    add_history(table, entities.pairs, entities.scores, direct)
    return table


def pair_ranking(pairs: Pairs, logits: Array, setup: Setup) -> Ranking:
    """For the entity decoder, an anaphor's candidates and "none" share a score of 1."""
    is_shared = setup.decoder.name == "entity"
    return Ranking(pairs, softmax_by_run(logits, pairs.starts) if is_shared else sigmoid(logits))


@dataclass(frozen=True)
class Stage:
    features: list[str]
    scorers: list[Scorer]  # their log odds are averaged

    def logits(self, table: FeatureTable) -> Array:
        if table.names != self.features:
            raise AnasampleError(
                "The model was trained on other features than its feature set gives. Retrain it."
            )
        return mean_logits(self.scorers, table.matrix())


@dataclass(frozen=True)
class Model:
    setup: Setup
    stages: list[Stage]
    calibration: dict[str, list[float]] = field(default_factory=dict)  # slope and offset by kind
    summary: dict[str, Any] = field(default_factory=dict)

    def score_pairs(self, markables: Markables) -> Ranking:
        pairs = candidate_pairs(markables, self.setup)
        if not len(pairs):
            return Ranking(pairs, np.zeros(0))
        return pair_ranking(pairs, self.stages[0].logits(feature_table(pairs, self.setup)), self.setup)

    def score_entities(self, ranking: Ranking) -> Ranking:
        """The scores that the decoder chooses by."""
        if self.setup.decoder.name == "entity" and len(ranking.pairs):
            if self.setup.decoder.rerank:
                ranking, direct = shortlist(ranking, self.setup.pairs)
                logits = self.stages[1].logits(rerank_table(ranking, direct, self.setup))
                ranking = pair_ranking(ranking.pairs, logits, self.setup)
            ranking = sum_by_entity(ranking, self.setup.pairs)[0]
        if self.setup.decoder.name == "closest" and len(ranking.pairs):
            kept = ranking.pairs.nearer(ranking.scores > self.setup.decoder.threshold) == 0
            ranking = Ranking(ranking.pairs.select(kept), ranking.scores[kept])
        scores = ranking.scores
        if self.calibration:
            lines = np.array([self.calibration.get(kind, [1.0, 0.0]) for kind in KINDS])
            slope, offset = lines[ranking.pairs.markables.kind[ranking.pairs.anaphor]].T
            scores = sigmoid(slope * logit(scores) + offset)
        # Rounding hides the last bits, which depend on what else is in the batch.
        return Ranking(ranking.pairs, scores.astype(float).round(4))

    def rank(self, markables: Markables) -> Ranking:
        return self.score_entities(self.score_pairs(markables))
