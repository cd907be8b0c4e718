"""Train a feature scorer further: its network starts from its weights, and is pulled back to them."""

from dataclasses import replace

from ..candidates.pairs import Pairs
from ..errors import AnasampleError
from ..scoring.feature_scorer import FeatureScorer
from ..support.registry import Choice
from .classifiers import refit
from .instances import instances_of
from .training_set import TrainingSet

EPOCHS, LEARNING_RATE, PULL_BACK = 6, 0.001, 0.5


def adapted(data: TrainingSet, start: FeatureScorer, pairs: Pairs) -> FeatureScorer:
    """The scorer after learning from some pairs. It stays as it is where they hold no link."""
    if [classifier.form for classifier in start.classifiers] != ["network"]:
        raise AnasampleError("Only a network can be trained further, as in `default` and `accurate`.")
    if not (trust := data.trust(pairs)):
        return start
    instances, known = instances_of(pairs, start.features.table(pairs), data.labels, data.setup.pairs.labels)
    options = {"epochs": EPOCHS, "learning_rate": trust * LEARNING_RATE, "weight_decay": PULL_BACK}
    network = refit(instances.select(known), Choice("ranker", options), *start.classifiers, seed=data.seed)
    return replace(start, classifiers=[network])
