"""The cross-validation of Wunsch, Kübler and Cantrell (2009), and the questions that it left open."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_curve

from ..errors import AnasampleError
from ..learning.classifiers import fit, sample
from ..learning.instances import Instances
from ..support.arrays import Array
from ..support.measures import of_decisions
from ..support.registry import Choice
from .jobs import Result, run_jobs

RATIOS = (1, 1.5, 1.75, 2, 2.25, 2.5, 3, 4)
PAPER_DISTANCE_RATIO = 2.47


@dataclass(frozen=True)
class Variant:
    """One way to deal with the excess of negative pairs."""

    name: str
    sampler: str = "none"
    ratio: float | None = None
    complement: bool = False
    weigh_to: float | None = None
    tunes_threshold: bool = False
    selects_features: bool = False

    @property
    def choice(self) -> Choice:
        """The sampler with its options."""
        options = {"ratio": self.ratio, "complement": self.complement}
        return Choice(self.sampler, {key: value for key, value in options.items() if value})


BASELINE, IB2 = Variant("baseline"), Variant("IB2", "ib2")
RANDOM = [Variant(f"random 1:{ratio}", "random", ratio) for ratio in RATIOS]
TABLE_2 = [
    BASELINE,
    Variant("local", "local"),
    Variant("distance", "distance", PAPER_DISTANCE_RATIO),
    IB2,
    *RANDOM,
]
TABLE_3 = [BASELINE, IB2, *RANDOM]
SELECTED = Variant("random 1:2, features selected", "random", 2, selects_features=True)
ALTERNATIVES = [
    BASELINE,
    RANDOM[3],
    Variant("class weights 1:2", weigh_to=2),
    Variant("class weights 1:1", weigh_to=1),
    Variant("tuned threshold", tunes_threshold=True),
    Variant("distance, complement", "distance", PAPER_DISTANCE_RATIO, complement=True),
    SELECTED,
]


def cut_folds(instances: Instances, count: int, by_document: bool, seed: int) -> Array:
    """The fold of each pair."""
    units = np.unique(instances.doc, return_inverse=True)[1] if by_document else np.arange(len(instances))
    if units.max() + 1 < count or min(instances.labels.sum(), len(instances.negatives)) < 2 * count:
        raise AnasampleError(
            f"The corpus is too small for {count} folds. Give more documents or fewer --folds."
        )
    folds: Array = np.random.default_rng(seed).permutation(units.max() + 1)[units] % count
    return folds


def _tuned_threshold(fitting: Instances, tuning: Instances, classifier: Choice, seed: int) -> float:
    logits = fit(fitting, classifier, seed).logits(tuning.values)
    precision, recall, thresholds = precision_recall_curve(tuning.labels, logits)
    best = np.argmax((precision * recall / np.maximum(precision + recall, 1e-9))[:-1])
    return float(thresholds[best]) - 1e-6


def _selected_features(fitting: Instances, tuning: Instances, classifier: Choice, seed: int) -> list[int]:
    """One backward pass: a feature goes where the F-score is higher without it."""

    def score(columns: list[int]) -> float:
        fitted = fit(fitting.with_features(columns), classifier, seed)
        return of_decisions(fitted.logits(tuning.values[:, columns]) > 0, tuning.labels)["f1"]

    kept = list(range(len(fitting.names)))
    best = score(kept)
    for column in list(kept):
        fewer = [other for other in kept if other != column]
        if fewer and (found := score(fewer)) > best:
            kept, best = fewer, found
    return kept


def run_fold(
    instances: Instances, folds: Array, fold: int, classifier: Choice, variant: Variant, seed: int
) -> Result:
    """Train on all folds but one, and score that one. It plays no part in sampling or tuning."""
    training, test = instances.select(folds != fold), instances.select(folds == fold)
    inner = folds[folds != fold]
    tunes = inner == inner.max() if inner.min() < inner.max() else np.arange(len(inner)) % 5 == 0
    fitting, tuning = training.select(~tunes), training.select(tunes)
    columns, threshold, weights = list(range(len(instances.names))), 0.0, None
    if variant.selects_features:
        fitting = fitting.select(sample(fitting, variant.choice, classifier, seed))
        columns = _selected_features(fitting, tuning, classifier, seed)
    if variant.tunes_threshold:
        threshold = _tuned_threshold(fitting, tuning, classifier, seed)
    training = training.select(sample(training, variant.choice, classifier, seed))
    if variant.weigh_to:
        weights = np.where(training.labels, training.ratio / variant.weigh_to, 1)
    logits = fit(training.with_features(columns), classifier, seed, weights).logits(test.values[:, columns])
    return {
        "logits": (logits - threshold).astype(np.float32),
        "ratio": np.array(training.ratio),
        "features": np.array(columns),
    }


@dataclass(frozen=True)
class Study:
    """The data and the classifiers to compare."""

    instances: Instances
    folds: Array
    classifiers: Sequence[Choice]
    seed: int
    orders: int  # of presentation to IB2; with 0 only the paper's tables are made

    def plan(self) -> list[tuple[Choice, Variant, int, int]]:
        """Each job's classifier, variant, fold and seed. Table 2 is of the first classifier."""
        extras = ALTERNATIVES if self.orders else []
        jobs = [
            (classifier, variant, fold, self.seed)
            for number, classifier in enumerate(self.classifiers)
            for variant in dict.fromkeys([*(TABLE_3 if number else TABLE_2), *extras])
            for fold in range(self.folds.max() + 1)
        ]
        return jobs + [
            (c, IB2, 0, self.seed + order) for c in self.classifiers for order in range(1, self.orders)
        ]

    def run(self, output: Path, workers: int) -> dict[tuple[str, Variant, int, int], Result]:
        """The result of each job, by classifier, variant, fold and seed."""
        jobs = {
            (choice.name, variant, fold, seed): partial(
                run_fold, self.instances, self.folds, fold, choice, variant, seed
            )
            for choice, variant, fold, seed in self.plan()
        }
        options = [classifier for classifier in self.classifiers if classifier.options]
        return run_jobs(jobs, (self.instances, self.folds, options), output, workers)
