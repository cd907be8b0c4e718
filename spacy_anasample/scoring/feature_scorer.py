"""The scorer of the default model and of both papers: a table of features, and classifiers on it."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Protocol, Self

from ..candidates.pairs import Pairs
from ..candidates.ranking import Ranking
from ..errors import AnasampleError
from ..support.arrays import Array, from_npz, sigmoid, softmax_by_run, to_npz, with_prefix
from ..support.registry import Choice, lookup
from .features.table import FeatureTable
from .features.vocabulary import Vocabulary
from .scorer import Scorer, Stored
from .stored import StoredClassifier, mean_logits

WEIGHTS = "weights.npz"
# Gives a scorer that has learnt more from some pairs.
Refit = Callable[["FeatureScorer", Pairs], "FeatureScorer"]


@dataclass(frozen=True)
class FeatureSet:
    """A registered set of features, with the options and the word lists that a model was fitted with."""

    choice: Choice
    vocabulary: Vocabulary

    def table(self, pairs: Pairs) -> FeatureTable:
        """The features of the pairs."""
        make = lookup("features", self.choice.name)
        table: FeatureTable = make(pairs, self.vocabulary, **self.choice.options)
        return table


class Refittable(Protocol):
    """A scorer that can be trained further, since it is one or more `FeatureScorer`s."""

    def refitted(self, pairs: Pairs, refit: Refit) -> Scorer:
        """The same scorer, with `refit` applied to what scores these pairs."""


@dataclass(frozen=True)
class FeatureScorer:
    """A `Scorer` that averages the log odds of its classifiers."""

    features: FeatureSet
    columns: list[str]  # the names of the features that the classifiers were fitted on
    classifiers: list[StoredClassifier]
    compete: bool  # an anaphor's candidates and "none" share a score of 1

    def score(self, pairs: Pairs) -> Ranking:
        """See `Scorer`."""
        if not len(pairs):
            return Ranking(pairs, pairs.anaphor.astype(float))
        return self.score_table(pairs, self.features.table(pairs))

    def score_table(self, pairs: Pairs, table: FeatureTable) -> Ranking:
        """Score pairs whose features are at hand."""
        if table.names != self.columns:
            raise AnasampleError(
                "The model was trained on other features than its feature set gives. Retrain it."
            )
        return ranking_of(pairs, mean_logits(self.classifiers, table.matrix()), self.compete)

    def refitted(self, pairs: Pairs, refit: Refit) -> "FeatureScorer":
        """See `Refittable`."""
        return refit(self, pairs)

    def description(self) -> dict[str, Any]:
        """All that is stored but the weights."""
        return {
            "features": asdict(self.features.choice),
            "vocabulary": asdict(self.features.vocabulary),
            "compete": self.compete,
            "forms": [classifier.form for classifier in self.classifiers],
            "columns": self.columns,
        }

    def arrays(self) -> dict[str, Array]:
        """The weights, of which `2.bias` belongs to classifier 2."""
        return {
            f"{number}.{key}": array
            for number, classifier in enumerate(self.classifiers)
            for key, array in classifier.arrays.items()
        }

    def stored(self) -> Stored:
        """See `Scorer`."""
        return Stored(self.description(), {WEIGHTS: to_npz(self.arrays())})

    @classmethod
    def of(cls, description: dict[str, Any], arrays: Mapping[str, Array]) -> Self:
        """The scorer that has this `description` and these `arrays`."""
        classifiers = [
            StoredClassifier(form, with_prefix(arrays, f"{number}."))
            for number, form in enumerate(description["forms"])
        ]
        if not classifiers:
            raise ValueError("it has no classifier")
        features = FeatureSet(Choice(**description["features"]), Vocabulary(**description["vocabulary"]))
        return cls(features, description["columns"], classifiers, description["compete"])

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        """The scorer that a model folder holds."""
        return cls.of(stored.description, from_npz(stored.files[WEIGHTS]))


def ranking_of(pairs: Pairs, logits: Array, compete: bool) -> Ranking:
    """Turn log odds into scores, for each pair alone or among the candidates of its anaphor."""
    return Ranking(pairs, softmax_by_run(logits, pairs.starts) if compete else sigmoid(logits))
