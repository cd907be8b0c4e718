"""Divide the features into two views that each work alone."""

import numpy as np
from sklearn.metrics import average_precision_score

from ...errors import AnasampleError, unknown_choice
from ...model.config import Setup
from ...support.measures import of_decisions
from ...support.progress import track
from ..classifiers import fit
from ..instances import Instances

FOLDS = 3
MAX_PAIRS = 6000
LEAST_GAIN = 0.002

Views = list[list[int]]


def _quality(instances: Instances, columns: list[int], setup: Setup) -> float:
    """Cross-validated F-score plus average precision. With few features, F alone is 0 for nearly all."""
    view, logits = instances.with_features(columns), np.zeros(len(instances))
    folds = np.unique(instances.anaphor, return_inverse=True)[1] % FOLDS
    for fold in range(FOLDS):
        rest = view.select(folds != fold)
        if 0 < rest.labels.sum() < len(rest):
            logits[folds == fold] = fit(rest, setup.classifier, setup.training.seed).logits(
                view.values[folds == fold]
            )
    return of_decisions(logits > 0, view.labels)["f1"] + float(average_precision_score(view.labels, logits))


def search_views(instances: Instances, setup: Setup) -> Views:
    """Find two views. They take turns at the feature that helps them most, until neither gains."""
    random = np.random.default_rng(setup.training.seed)
    instances = instances.select(np.sort(random.permutation(len(instances))[:MAX_PAIRS]))
    remaining = list(range(len(instances.names)))
    views: Views = [[], []]
    best, turns = [-np.inf, -np.inf], [0, 1]
    for _ in track(range(len(remaining) + 2), "Searching for views"):
        if not (remaining and turns):
            break
        turn = turns.pop(0)
        qualities = [_quality(instances, [*views[turn], column], setup) for column in remaining]
        if max(qualities) >= best[turn] + LEAST_GAIN:
            best[turn] = max(qualities)
            views[turn].append(remaining.pop(int(np.argmax(qualities))))
            turns.append(turn)
    return views


def choose_views(instances: Instances, setup: Setup) -> Views:
    """The two views that the config fixes, or else those of the search."""
    fixed = [setup.cotraining.view_1, setup.cotraining.view_2]
    if not any(fixed):
        return search_views(instances, setup)
    for name in (*fixed[0], *fixed[1]):
        if name not in instances.names:
            raise unknown_choice("feature in a view", name, instances.names)
    if not all(fixed) or set(fixed[0]) & set(fixed[1]):
        raise AnasampleError("cotraining.view_1 and view_2 must both be given, and share no feature.")
    return [[instances.names.index(name) for name in view] for view in fixed]


def view_names(instances: Instances, views: Views) -> dict[str, list[str]]:
    """The views as the config writes them."""
    return {f"view_{number}": [instances.names[c] for c in view] for number, view in enumerate(views, 1)}
