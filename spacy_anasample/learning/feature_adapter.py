"""Train a feature scorer further: its networks start from their weights, and are pulled back to them."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..candidates.pairs import Pairs
from ..errors import AnasampleError
from ..scoring.feature_scorer import IN_PLAYS, NOUNS, FeatureScorer, Part, Stage
from ..scoring.features.default import VERSIONS
from ..scoring.features.table import FeatureTable
from ..scoring.stored import widened
from ..support.arrays import Array, run_sum
from ..support.registry import Choice
from .classifiers import refit
from .instances import instances_of
from .labels import Labels, Status
from .lesson import Lesson

_GENTLY = {"epochs": 6, "learning_rate": 0.001, "weight_decay": 0.5}
# A part for plays has no prose to forget, and much to learn.
_BOLDLY = {"epochs": 10, "learning_rate": 0.002, "weight_decay": 1.0}
# Nouns are many times as frequent as pronouns, and more of them teach little for their time.
MAX_NOUNS = 25_000
WITHOUT_PRONOUNS = 0.5


def _some_anaphors(pairs: Pairs, random: np.random.Generator) -> Pairs:
    chosen = random.permutation(pairs.anaphor[pairs.starts])[:MAX_NOUNS]
    return pairs.select(np.isin(pairs.anaphor, chosen))


def _misleading(pairs: Pairs, labels: Labels, positive: Array, random: np.random.Generator) -> Array:
    """The pairs to leave out in plays, whose chains of pronouns are long.

    A pronoun whose entity is out of reach would teach "none", which cuts a chain. And some pronouns lose the
    right pronouns among their candidates, so that they teach which noun it is.
    """
    m = pairs.markables
    is_noun, is_pronoun = m.is_noun_phrase[pairs.candidate], m.is_personal_or_possessive & m.in_play

    def has_positive(flags: Array) -> Array:
        return run_sum(1 * (positive & flags), pairs.starts) > 0

    is_out_of_reach = (labels.status == Status.REFERS)[pairs.anaphor] & has_positive(pairs.is_none)
    is_chosen = (random.random(len(m)) < WITHOUT_PRONOUNS)[pairs.anaphor] & has_positive(is_noun)
    return np.asarray(is_pronoun[pairs.anaphor] & (is_out_of_reach | is_chosen & positive & ~is_noun))


def _with_latest_features(part: Part) -> Part:
    features = part.passes.features
    if features.name == "default":
        features = Choice(features.name, features.options | {"version": VERSIONS[-1]})
    return replace(part, passes=replace(part.passes, features=features))


def _adapted_part(lesson: Lesson, name: str, part: Part, pairs: Pairs) -> Part:
    """Features that the part did not have start with the weight 0."""
    if any([c.form for c in stage.classifiers] != ["network"] for stage in part.stages):
        raise AnasampleError("Only a network can be trained further, as in `default` and `accurate`.")
    seed, is_for_plays, stages = lesson.setup.training.seed, name.endswith(IN_PLAYS), []
    random, options = np.random.default_rng(seed), _BOLDLY if is_for_plays else _GENTLY
    choice = Choice("ranker", options | {"learning_rate": lesson.trust(pairs) * options["learning_rate"]})

    def judge(stage: Stage, pairs: Pairs, table: FeatureTable) -> Array:
        instances, known = instances_of(pairs, table, lesson.labels, lesson.setup.pairs.labels)
        instances = instances.select(known & ~_misleading(pairs, lesson.labels, instances.labels, random))
        start = widened(stage.classifiers[0], np.isin(table.names, stage.features), table.levels)
        stages.append(Stage(table.names, [refit(instances, choice, start, seed)]))
        return start.logits(table.matrix())

    part = _with_latest_features(part) if is_for_plays else part
    pairs = _some_anaphors(pairs, random) if name.startswith(NOUNS) else pairs
    part.passes.run(pairs, [partial(judge, stage) for stage in part.stages])
    return Part(part.passes, stages)


def adapt_features(lesson: Lesson, start: FeatureScorer, teaching: dict[str, Pairs]) -> FeatureScorer:
    """`teaching` has the pairs for each part that the corpus can teach. The others stay as they were."""
    adapted = {
        name: _adapted_part(lesson, name, part, pairs)
        for name, pairs in teaching.items()
        if (part := start.part(name))
    }
    return FeatureScorer(start.parts | adapted)
