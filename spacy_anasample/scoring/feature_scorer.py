"""The scorer of the default model and of both papers: a table of features, and classifiers on it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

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

MAIN, NOUNS = "weights", "nouns"  # the parts, by the names of their files
IN_PLAYS = "-in-plays"  # ends the name of a part that takes another's place in plays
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
class Part:
    """The stages for some kinds of anaphor, one for each pass."""

    passes: Passes
    stages: list[Stage]

    def description(self) -> dict[str, Any]:
        """All but the weights."""
        stages = [{"forms": [c.form for c in s.classifiers], "features": s.features} for s in self.stages]
        return {**asdict(self.passes), "stages": stages}

    def file(self) -> bytes:
        """The weights, of which `0.2.bias` belongs to stage 0 and classifier 2."""
        return to_npz(
            {
                f"{stage_number}.{number}.{key}": array
                for stage_number, stage in enumerate(self.stages)
                for number, classifier in enumerate(stage.classifiers)
                for key, array in classifier.arrays.items()
            }
        )

    @classmethod
    def restored(cls, told: dict[str, Any], file: bytes) -> Self:
        """From its `description` and its `file`."""
        arrays = from_npz(file)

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


def divided(pairs: Pairs, *, plays_apart: bool) -> dict[str, Pairs]:
    """The pairs for each part of a scorer that has any. Only full coreference has a part for nouns."""
    m, names = pairs.markables, [MAIN, NOUNS, MAIN + IN_PLAYS, NOUNS + IN_PLAYS]
    numbers = ((~m.is_pronoun & m.full) + 2 * (m.in_play & plays_apart))[pairs.anaphor]
    return {names[number]: pairs.select(numbers == number) for number in np.flatnonzero(np.bincount(numbers))}


def joined(pairs: Pairs, rankings: Sequence[Ranking]) -> Ranking:
    """The rankings of the parts of some pairs as one."""
    if len(rankings) < 2:
        return rankings[0] if rankings else Ranking(pairs, np.zeros(len(pairs))).select(np.arange(0))
    columns = [(ranking.pairs.anaphor, ranking.pairs.candidate, ranking.scores) for ranking in rankings]
    anaphor, candidate, scores = map(np.concatenate, zip(*columns, strict=True))
    return Ranking(Pairs(pairs.markables, anaphor, candidate), scores).select(anaphor.argsort(kind="stable"))


@dataclass(frozen=True)
class FeatureScorer:
    """A `Scorer` with a part for pronouns, and perhaps parts for the other kinds of mention and for plays."""

    parts: dict[str, Part]

    def part(self, name: str) -> Part | None:
        """Until a scorer is adapted to plays, it reads them as it does any text."""
        return self.parts.get(name) or self.parts.get(name.removesuffix(IN_PLAYS))

    def score(self, pairs: Pairs) -> Ranking:
        """See `Scorer`."""
        found = [(self.part(name), own) for name, own in divided(pairs, plays_apart=True).items()]
        return joined(pairs, [part.passes.run(own, part.stages) for part, own in found if part])

    def stored(self) -> Stored:
        """See `Scorer`. Each part has a file."""
        return Stored(
            {name: part.description() for name, part in self.parts.items()},
            {f"{name}.npz": part.file() for name, part in self.parts.items()},
        )

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        """The reverse of `stored`."""
        described = stored.description.items()
        return cls({name: Part.restored(told, stored.files[f"{name}.npz"]) for name, told in described})
