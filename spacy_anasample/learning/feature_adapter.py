"""Train a feature scorer further: its network starts from its weights, and is pulled back to them."""

from dataclasses import replace

from ..candidates.pairs import Pairs
from ..errors import AnasampleError
from ..scoring.feature_scorer import FeatureScorer
from ..support.registry import Choice
from .classifiers import fit
from .instances import instances_of
from .training_set import TrainingSet

EPOCHS, LEARNING_RATE, WEIGHT_DECAY = 6, 0.001, 0.5


def adapted(data: TrainingSet, start: FeatureScorer, pairs: Pairs) -> FeatureScorer:
    """The scorer after learning from some pairs. It stays as it is where they hold no link."""
    if [classifier.form for classifier in start.classifiers] != ["network"]:
        raise AnasampleError("Only a network can be trained further, as in `default` and `accurate`.")
    if not (share := data.rate_share(pairs)):
        return start
    instances, known = instances_of(pairs, start.features.table(pairs), data.labels, data.setup.pairs.labels)
    options = {"epochs": EPOCHS, "learning_rate": share * LEARNING_RATE, "weight_decay": WEIGHT_DECAY}
    network = fit(instances.select(known), Choice("ranker", options), data.seed, start=start.classifiers[0])
    return replace(start, classifiers=[network])
