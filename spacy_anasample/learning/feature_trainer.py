"""Train the feature scorer: pairs, features, sampler, fit."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..candidates.pairs import ANAPHORS_AT_ONCE, Pairs, window_pairs
from ..candidates.ranking import Ranking
from ..errors import AnasampleError
from ..model.config import Setup
from ..scoring.feature_scorer import MAIN, NOUNS, FeatureScorer, Part, Passes, Stage, divided, joined
from ..scoring.features.table import FeatureTable
from ..scoring.features.vocabulary import Vocabulary
from ..scoring.stored import merged
from ..support.arrays import Array, run_sum
from ..support.progress import track
from ..support.registry import Choice, completed
from .classifiers import fit, sample
from .feature_adapter import adapt_features
from .instances import Instances, instances_of
from .lesson import Lesson, Trained


def new_passes(setup: Setup) -> Passes:
    """For a new model, which keeps today's word lists and the options of its features as they are today."""
    compete = setup.make_decoder().weighs_none
    return Passes(completed("features", setup.features), Vocabulary.current(), compete, setup.pairs.filter)


def training_instances(docs: Sequence[Doc], setup: Setup) -> Instances:
    """The labelled pairs that pass the filter."""
    lesson = Lesson(docs, setup)
    pairs = lesson.pairs()
    instances, known = instances_of(pairs, new_passes(setup).table(pairs), lesson.labels, setup.pairs.labels)
    return instances.select(known & ~pairs.is_none)


class _Fitter:
    """Fits a stage for each pass that it is asked to judge."""

    def __init__(self, lesson: Lesson, passes: Passes) -> None:
        self._lesson, self._setup, self._passes = lesson, lesson.setup, passes
        self.stages: list[Stage] = []
        self.summary: dict[str, Any] = {}

    def _sampled_rows(self, pairs: Pairs, instances: Instances, known: Array) -> Array:
        """The sampler sees real pairs alone; "none" options all stay."""
        setup, real = self._setup, np.flatnonzero(known & ~pairs.is_none)
        before = instances.select(real)
        kept = real[sample(before, setup.sampler, setup.classifier, setup.training.seed)]
        positives = int(before.labels.sum())
        if len(kept) == positives < len(real):
            raise AnasampleError(
                "The sampler kept no negative pair to learn from. Raise --ratio, or change --sampler."
            )
        self.summary |= {
            "anaphors": len(np.unique(pairs.anaphor[known])),
            "pairs_before_filter": self._count_in_window(np.unique(pairs.anaphor)),
            "pairs_after_filter": len(real),
            "pairs_after_sampling": len(kept),
            "positive_pairs": positives,
            "ratio_before_sampling": round(before.ratio, 3),
            "ratio_after_sampling": round(len(kept) / positives - 1, 3),
        }
        return np.sort(np.concatenate([kept, np.flatnonzero(known & pairs.is_none)]))

    def _count_in_window(self, anaphors: Array) -> int:
        labels, settings, count = self._lesson.labels, self._setup.pairs, 0
        for rows in np.array_split(anaphors, len(anaphors) // ANAPHORS_AT_ONCE + 1):
            window = window_pairs(labels.markables, settings, rows)
            _, known = labels.of_pairs(window, settings.labels)
            count += int((known & ~window.is_none).sum())
        return count

    def judge(self, pairs: Pairs, table: FeatureTable, sampled: bool) -> Array:
        """Each member leaves out one fold, so that every pair gets a score from one that never saw it."""
        setup, members = self._setup, self._setup.training.members
        instances, known = instances_of(pairs, table, self._lesson.labels, setup.pairs.labels)
        rows = self._sampled_rows(pairs, instances, known) if sampled else np.flatnonzero(known)
        if self._passes.compete:  # a lone candidate teaches nothing about ranking
            rows = rows[run_sum(np.ones(len(pairs)), pairs.starts)[rows] > 1]
        folds, logits, classifiers = self._lesson.folds(members)[pairs.anaphor], np.zeros(len(pairs)), []
        for member in track(range(members), "Fitting"):
            own = rows[folds[rows] != member] if members > 1 else rows
            classifiers.append(fit(instances.select(own), setup.classifier, setup.training.seed + member))
            if members > 1:
                logits[folds == member] = classifiers[-1].logits(instances.values[folds == member])
        self.stages.append(Stage(table.names, merged(classifiers)))
        return logits


def _fitted_part(lesson: Lesson, passes: Passes, pairs: Pairs) -> tuple[Part, Ranking, dict[str, Any]]:
    """The sampler applies to the first pass."""
    fitter = _Fitter(lesson, passes)
    judges = [partial(fitter.judge, sampled=True)]
    if lesson.setup.decoder.rerank and passes.features.name != "nouns":
        judges.append(partial(fitter.judge, sampled=False))
    ranking = passes.run(pairs, judges)
    return Part(passes, fitter.stages), ranking, fitter.summary


def train_features(lesson: Lesson) -> Trained:
    """A part for which the corpus has no links is left out, or stays as it was."""
    all_pairs, scheme = lesson.pairs(), lesson.setup.pairs.labels
    teaching = {
        name: pairs
        for name, pairs in divided(all_pairs, plays_apart=lesson.start is not None).items()
        if (np.logical_and(*lesson.labels.of_pairs(pairs, scheme)) & ~pairs.is_none).any()
    }
    if isinstance(lesson.start, FeatureScorer):
        return Trained(adapt_features(lesson, lesson.start, teaching), None, {})
    parts, rankings, summary = {}, [], dict[str, Any]()
    for name, pairs in teaching.items():
        passes = new_passes(lesson.setup)
        passes = replace(passes, features=Choice("nouns")) if name == NOUNS else passes
        parts[name], ranking, counts = _fitted_part(lesson, passes, pairs)
        rankings.append(ranking)
        summary |= counts if name == MAIN else {f"{key}_of_nouns": count for key, count in counts.items()}
    # A single member leaves nothing out to calibrate on.
    unseen = joined(all_pairs, rankings) if lesson.setup.training.members > 1 else None
    return Trained(FeatureScorer(parts), unseen, summary)
