"""Sample instances and fit a classifier on them, both chosen by name."""

from collections.abc import Sequence
from functools import partial
from inspect import signature
from typing import Any

from ..errors import AnasampleError
from ..scoring.stored import StoredClassifier
from ..support.arrays import Array, one_thread
from ..support.registry import Choice, lookup
from .instances import Instances


def make_classifier(choice: Choice, levels: Sequence[int], seed: int) -> Any:
    """An unfitted estimator."""
    return lookup("classifier", choice.name)(levels=tuple(levels), random_state=seed, **choice.options)


def sample(instances: Instances, sampler: Choice, classifier: Choice, seed: int) -> Array:
    """The rows that a sampler keeps."""
    factory = partial(make_classifier, classifier, instances.levels, seed)
    with one_thread():
        rows: Array = lookup("sampler", sampler.name)(
            instances, classifier=factory, random_state=seed, **sampler.options
        )
    return rows


def fit(
    instances: Instances,
    choice: Choice,
    seed: int,
    weights: Array | None = None,
    start: StoredClassifier | None = None,
) -> StoredClassifier:
    """Fit a classifier, and give its stored form. A ranker can go on from the network `start`."""
    classifier = make_classifier(choice, instances.levels, seed)
    if start:
        classifier.set_params(start=start.arrays, prior=start.arrays.get("prior"))
    extras = {"groups": instances.anaphor} if "groups" in signature(classifier.fit).parameters else {}
    if weights is not None:
        extras["sample_weight"] = weights
    with one_thread():
        try:
            stored: StoredClassifier = classifier.fit(instances.values, instances.labels, **extras).stored_
        except AnasampleError:
            raise
        except (TypeError, ValueError) as error:
            if not choice.options:
                raise
            raise AnasampleError(
                f"Classifier {choice.name!r} cannot work with {choice.options}: {error}"
            ) from error
    return stored
