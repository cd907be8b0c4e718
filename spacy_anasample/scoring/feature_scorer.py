"""The scorer of the default model and of both papers: a table of features, and classifiers on it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from ..candidates.pairs import Pairs
from ..candidates.ranking import Ranking
from ..errors import AnasampleError
from ..support.arrays import Array, from_npz, sigmoid, softmax_by_run, to_npz
from ..support.registry import Choice, lookup
from .features.history import add_history
from .features.table import FeatureTable
from .features.vocabulary import Vocabulary
from .scorer import Stored
from .shares import shortlist
from .stored import StoredClassifier, mean_logits

WEIGHTS = "weights.npz"
# Gives the log odds (pairs,) for a table of features.
Judge = Callable[[Pairs, FeatureTable], Array]


@dataclass(frozen=True)
class Passes:
    """The way from pairs to scores. Scoring applies classifiers along it, and training fits them."""

    features: Choice
    vocabulary: Vocabulary
    compete: bool  # an anaphor's candidates and "none" share a score of 1
    filter: str

    def table(self, pairs: Pairs) -> FeatureTable:
        """The features of the pairs."""
        table: FeatureTable = lookup("features", self.features.name)(
            pairs, self.vocabulary, **self.features.options
        )
        return table

    def run(self, pairs: Pairs, judges: Sequence[Judge]) -> Ranking:
        """A second judge sees only the likely entities, with what the first believed of them."""
        first, *later = judges
        ranking = self._ranking(pairs, first(pairs, self.table(pairs)))
        for judge in later:
            likely, direct = shortlist(ranking, self.filter)
            table = self.table(likely.pairs)
            add_history(table, likely.pairs, likely.scores, direct)
            ranking = self._ranking(likely.pairs, judge(likely.pairs, table))
        return ranking

    def _ranking(self, pairs: Pairs, logits: Array) -> Ranking:
        return Ranking(pairs, softmax_by_run(logits, pairs.starts) if self.compete else sigmoid(logits))


@dataclass(frozen=True)
class Stage:
    """The classifiers of one pass, whose log odds are averaged."""

    features: list[str]
    classifiers: list[StoredClassifier]

    def __call__(self, pairs: Pairs, table: FeatureTable) -> Array:
        if table.names != self.features:
            raise AnasampleError(
                "The model was trained on other features than its feature set gives. Retrain it."
            )
        return mean_logits(self.classifiers, table.matrix())


@dataclass(frozen=True)
class FeatureScorer:
    """A `Scorer` with one stage for each pass."""

    passes: Passes
    stages: list[Stage]

    def score(self, pairs: Pairs) -> Ranking:
        """See `Scorer`."""
        return self.passes.run(pairs, self.stages) if len(pairs) else Ranking(pairs, np.zeros(0))

    def stored(self) -> Stored:
        """See `Scorer`. An array's name is that of its stage, its classifier and itself: `0.2.bias`."""
        arrays = {
            f"{stage_number}.{number}.{name}": array
            for stage_number, stage in enumerate(self.stages)
            for number, classifier in enumerate(stage.classifiers)
            for name, array in classifier.arrays.items()
        }
        stages = [{"forms": [c.form for c in s.classifiers], "features": s.features} for s in self.stages]
        return Stored({**asdict(self.passes), "stages": stages}, {WEIGHTS: to_npz(arrays)})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        """The reverse of `stored`."""
        told, arrays = stored.description, from_npz(stored.files[WEIGHTS])

        def classifier(form: str, prefix: str) -> StoredClassifier:
            return StoredClassifier(
                form, {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
            )

        stages = [
            Stage(stage["features"], [classifier(form, f"{s}.{n}.") for n, form in enumerate(stage["forms"])])
            for s, stage in enumerate(told["stages"])
        ]
        if not stages:
            raise ValueError("it has no classifier")
        features, vocabulary = Choice(**told["features"]), Vocabulary(**told["vocabulary"])
        return cls(Passes(features, vocabulary, told["compete"], told["filter"]), stages)
