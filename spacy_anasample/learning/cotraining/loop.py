"""Classifiers that label unlabelled pairs for each other."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...model.config import Setup
from ...scoring.stored import StoredClassifier
from ...support.arrays import Array
from ..classifiers import fit
from ..instances import Instances
from .views import Views


def draw_labelled(instances: Instances, size: int, random: np.random.Generator) -> Instances:
    """`size` random pairs, with at least one of each class; all where `size` is 0."""
    order = random.permutation(len(instances))
    firsts = np.unique(instances.labels[order], return_index=True)[1]
    rows = np.concatenate([order[firsts], np.delete(order, firsts)])
    return instances.select(np.sort(rows[: max(size, 2)])) if size else instances


def _fit_view(
    labelled: Instances, values: Array, labels: Array, view: list[int], setup: Setup, seed: int
) -> StoredClassifier:
    values, labels = np.concatenate([labelled.values, values]), np.concatenate([labelled.labels, labels])
    # Each pair is its own group: those labelled on the way come without their anaphor's other pairs.
    grown = replace(labelled, values=values, labels=labels, anaphor=np.arange(len(labels)))
    classifier = fit(grown.with_features(view), setup.classifier, seed)
    return StoredClassifier(classifier.form, {**classifier.arrays, "columns": np.array(view)})


def iterations(
    labelled: Instances, unlabelled: Array, views: Views, setup: Setup, seed: int
) -> Iterator[list[StoredClassifier]]:
    """The classifiers before the first iteration and after each. A single view makes it self-training."""
    settings = setup.cotraining
    waiting = np.random.default_rng(seed).permutation(len(unlabelled))
    taken = settings.positives + settings.negatives
    rows, labels = [waiting[:0] for _ in views], [np.zeros(0, dtype=bool) for _ in views]
    for _ in range(settings.iterations + 1):
        classifiers = [
            _fit_view(labelled, unlabelled[rows[number]], labels[number], view, setup, seed)
            for number, view in enumerate(views)
        ]
        yield classifiers
        pool, waiting = waiting[: settings.pool], waiting[settings.pool :]
        if len(pool) < len(views) * taken:
            return
        for number, classifier in enumerate(classifiers):
            order = np.argsort(-classifier.logits(unlabelled[pool]), kind="stable")
            surest = np.concatenate([order[: settings.positives], order[len(order) - settings.negatives :]])
            other = (number + 1) % len(views)
            rows[other] = np.concatenate([rows[other], pool[surest]])
            labels[other] = np.concatenate([labels[other], np.arange(taken) < settings.positives])
            pool = np.delete(pool, surest)
        waiting = np.concatenate([pool, waiting])
