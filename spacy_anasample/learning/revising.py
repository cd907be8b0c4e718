"""Train the networks that revise the encoder's scores in plays."""

from ..candidates.ranking import Ranking
from ..scoring.feature_scorer import Part, Passes, Stage
from ..scoring.features.vocabulary import Vocabulary
from ..scoring.revising.features import PRIOR, table_of
from ..scoring.revising.options import options_of
from ..support.progress import track
from ..support.registry import Choice, completed
from .classifiers import fit, refit
from .instances import instances_of
from .lesson import Lesson

MEMBERS, LEARNING_RATE = 4, 0.003
_OPTIONS = {"width": 96, "epochs": 10, "weight_decay": 0.3, "dropout": 0.15}


def _new_passes(lesson: Lesson) -> Passes:
    return Passes(
        completed("features", Choice("default")), Vocabulary.current(), True, lesson.setup.pairs.filter
    )


def trained_reviser(lesson: Lesson, ranking: Ranking, start: Part | None) -> Part | None:
    """`ranking` is of plays that the encoder was not tuned on, so that its mistakes show."""
    if not (options := options_of(ranking)) or not (trust := lesson.trust(options.pairs)):
        return start
    passes, seed = start.passes if start else _new_passes(lesson), lesson.setup.training.seed
    table = table_of(options, ranking, passes)
    instances, known = instances_of(options.pairs, table, lesson.labels, "entity")
    instances = instances.select(known)
    rate = trust**2 * LEARNING_RATE  # a new network takes on the habits of one or two plays all too fast
    choice = Choice("ranker", _OPTIONS | {"learning_rate": rate, "prior": table.names.index(PRIOR)})
    networks = [
        refit(instances, choice, start.stages[0].classifiers[member], seed + member)
        if start
        else fit(instances, choice, seed + member)
        for member in track(range(MEMBERS), "Fitting")
    ]
    return Part(passes, [Stage(table.names, networks)])
