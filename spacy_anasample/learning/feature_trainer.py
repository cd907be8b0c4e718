"""Train the feature scorer: pairs, features, sampler, fit."""

from collections.abc import Sequence
from functools import partial
from typing import Any, cast

import numpy as np
from spacy.tokens import Doc

from ..candidates.pairs import ANAPHORS_AT_ONCE, Pairs, window_pairs
from ..errors import AnasampleError
from ..model.config import Setup
from ..scoring.feature_scorer import FeatureScorer, FeatureSet, Refittable, ranking_of
from ..scoring.features.vocabulary import Vocabulary
from ..scoring.stored import merged
from ..support.arrays import Array, run_sum
from ..support.progress import track
from ..support.registry import completed
from .classifiers import fit, sample
from .feature_adapter import adapted
from .instances import Instances, instances_of
from .training_set import Trained, TrainingSet


def feature_set(setup: Setup) -> FeatureSet:
    """The features of a new model, with today's word lists and with all their options spelt out."""
    return FeatureSet(completed("features", setup.features), Vocabulary.current())


def training_instances(docs: Sequence[Doc], setup: Setup) -> Instances:
    """The labelled pairs that pass the filter."""
    data = TrainingSet(docs, setup)
    pairs = data.pairs()
    instances, known = instances_of(pairs, feature_set(setup).table(pairs), data.labels, setup.pairs.labels)
    return instances.select(known & ~pairs.is_none)


def _count_before_filter(data: TrainingSet, anaphors: Array) -> int:
    count = 0
    for rows in np.array_split(anaphors, len(anaphors) // ANAPHORS_AT_ONCE + 1):
        window = window_pairs(data.labels.markables, data.setup.pairs, rows)
        _, known = data.labels.of_pairs(window, data.setup.pairs.labels)
        count += int((known & ~window.is_none).sum())
    return count


def _sampled(
    data: TrainingSet, pairs: Pairs, instances: Instances, known: Array
) -> tuple[Array, dict[str, Any]]:
    """The rows to fit on, and their counts. The sampler sees real pairs alone, and each "none" stays."""
    real = np.flatnonzero(known & ~pairs.is_none)
    before = instances.select(real)
    kept = real[sample(before, data.setup.sampler, data.setup.classifier, data.seed)]
    positives = int(before.labels.sum())
    if len(kept) == positives and len(real) > positives:
        raise AnasampleError(
            "The sampler kept no negative pair to learn from. Raise --ratio, or change --sampler."
        )
    counts = {
        "anaphors": len(np.unique(pairs.anaphor[known])),
        "pairs_before_filter": _count_before_filter(data, pairs.anaphor[pairs.starts]),
        "pairs_after_filter": len(real),
        "pairs_after_sampling": len(kept),
        "positive_pairs": positives,
        "ratio_before_sampling": round(before.ratio, 3),
        "ratio_after_sampling": round(len(kept) / positives - 1, 3),
    }
    return np.sort(np.concatenate([kept, np.flatnonzero(known & pairs.is_none)])), counts


def train_features(data: TrainingSet) -> Trained:
    """Fit the classifiers of a feature scorer.

    Each member leaves out one fold, so that every pair gets a score from one that never saw it.
    """
    pairs, setup = data.pairs(), data.setup
    if data.start is not None:
        return Trained(cast(Refittable, data.start).refitted(pairs, partial(adapted, data)), None, {})
    features, compete, members = feature_set(setup), setup.make_decoder().weighs_none, setup.training.members
    instances, known = instances_of(pairs, features.table(pairs), data.labels, setup.pairs.labels)
    rows, counts = _sampled(data, pairs, instances, known)
    if compete:  # a lone candidate teaches nothing about ranking
        rows = rows[run_sum(np.ones(len(pairs)), pairs.starts)[rows] > 1]
    folds, logits, classifiers = data.folds(members)[pairs.anaphor], np.zeros(len(pairs)), []
    for member in track(range(members), "Fitting"):
        own = rows[folds[rows] != member] if members > 1 else rows
        classifiers.append(fit(instances.select(own), setup.classifier, data.seed + member))
        if members > 1:
            logits[folds == member] = classifiers[-1].logits(instances.values[folds == member])
    scorer = FeatureScorer(features, list(instances.names), merged(classifiers), compete)
    return Trained(scorer, ranking_of(pairs, logits, compete) if members > 1 else None, counts)
