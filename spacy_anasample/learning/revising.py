"""Train the networks that revise the encoder's scores in plays."""

from ..candidates.ranking import Ranking
from ..scoring.feature_scorer import Part, Passes, Stage
from ..scoring.features.vocabulary import Vocabulary
from ..scoring.revising.features import PRIOR, table_of
from ..scoring.revising.impressions import Axes, Impressions
from ..scoring.revising.options import options_of
from ..scoring.revising.reviser import Reviser
from ..support.progress import track
from ..support.registry import Choice, completed
from .classifiers import fit, refit
from .instances import instances_of
from .lesson import Lesson

MEMBERS, LEARNING_RATE = 6, 0.003
_OPTIONS = {"width": 128, "epochs": 10, "weight_decay": 0.3, "dropout": 0.2}


def _new_passes(lesson: Lesson) -> Passes:
    return Passes(
        completed("features", Choice("default")), Vocabulary.current(), True, lesson.setup.pairs.filter
    )


def trained_reviser(
    lesson: Lesson, ranking: Ranking, impressions: Impressions, start: Reviser | None
) -> Reviser | None:
    """`ranking` is of plays that the encoder was not tuned on, so that its mistakes show."""
    if not (options := options_of(ranking)) or not (trust := lesson.trust(options.pairs)):
        return start
    passes, seed = start.part.passes if start else _new_passes(lesson), lesson.setup.training.seed
    axes = start.axes if start else Axes.fitted(impressions)
    table = table_of(options, ranking, passes, impressions, axes)
    instances, known = instances_of(options.pairs, table, lesson.labels, "entity")
    instances = instances.select(known)
    rate = trust**2 * LEARNING_RATE  # a new network takes on the habits of one or two plays all too fast
    choice = Choice("ranker", _OPTIONS | {"learning_rate": rate, "prior": table.names.index(PRIOR)})
    members = start.part.stages[0].classifiers if start else [None] * MEMBERS
    networks = [
        refit(instances, choice, old, seed + member) if old else fit(instances, choice, seed + member)
        for member, old in enumerate(track(members, "Fitting"))
    ]
    return Reviser(Part(passes, [Stage(table.names, networks)]), axes)
