"""A model from labelled Docs and unlabelled text."""

from collections.abc import Iterable, Sequence

import numpy as np
from spacy.tokens import Doc

from ...candidates.pairs import filtered_pairs
from ...errors import AnasampleError
from ...grammar.markables import Markables
from ...grammar.parse import batches_of
from ...model.config import Setup
from ...model.model import Model
from ...scoring.feature_scorer import FeatureScorer
from ...scoring.stored import mean_logits
from ...support.arrays import Array
from ...support.measures import of_decisions
from ...support.progress import track
from ..classifiers import sample
from ..feature_trainer import feature_set, training_instances
from ..instances import Instances
from .loop import draw_labelled, iterations
from .views import choose_views, view_names

HELD_OUT_SHARE = 0.25
# Reading stops at this many times the pairs that the loop can use.
SURPLUS = 50


def check_setup(setup: Setup) -> None:
    """Refuse a set-up that cannot be co-trained."""
    settings = setup.cotraining
    if setup.make_decoder().weighs_none or setup.pairs.is_full:
        raise AnasampleError("Co-training labels single pairs. Use a config such as cotraining-pronouns.")
    taken = settings.positives + settings.negatives
    if taken == 0 or settings.pool < 2 * taken:
        raise AnasampleError(
            "cotraining.pool must be at least twice positives plus negatives, which must not be 0."
        )


def unlabelled_pairs(docs: Iterable[Doc], setup: Setup, enough: float = float("inf")) -> Array:
    """The features of all pairs that pass the filter. No gold annotation is looked at."""
    parts: list[Array] = []
    for batch in batches_of(docs):
        pairs = filtered_pairs(Markables(batch), setup.pairs, with_none=False)
        if len(pairs):
            parts.append(feature_set(setup).table(pairs).matrix())
        if sum(map(len, parts)) >= enough:
            break
    if not parts:
        raise AnasampleError("The unlabelled texts hold no anaphor with a candidate. Give more German text.")
    return np.concatenate(parts)


def _held_out(instances: Instances, random: np.random.Generator) -> Array:
    """Which pairs to hold out: whole documents where there are several."""
    units = instances.doc if len(np.unique(instances.doc[instances.labels])) > 1 else instances.anaphor
    linked = random.permutation(np.unique(units[instances.labels]))
    if len(linked) < 2:
        raise AnasampleError("Co-training needs at least two labelled links, since it holds some out.")
    others = random.permutation(np.setdiff1d(units, linked))
    chosen = [
        *linked[: max(round(HELD_OUT_SHARE * len(linked)), 1)],
        *others[: round(HELD_OUT_SHARE * len(others))],
    ]
    return np.isin(units, chosen)


def cotrain(docs: Sequence[Doc], unlabelled_docs: Iterable[Doc], setup: Setup) -> Model:
    """Co-train a model, and keep the earliest iteration that is best on held-out labelled pairs."""
    check_setup(setup)
    settings, seed = setup.cotraining, setup.training.seed
    random, instances = np.random.default_rng(seed), training_instances(docs, setup)
    is_held_out = _held_out(instances, random)
    held_out, labelled = instances.select(is_held_out), instances.select(~is_held_out)
    labelled = labelled.select(sample(labelled, setup.sampler, setup.classifier, seed))
    labelled = draw_labelled(labelled, settings.labelled, random)
    views = choose_views(labelled, setup)
    usable = settings.pool + 2 * settings.iterations * (settings.positives + settings.negatives)
    unlabelled = unlabelled_pairs(unlabelled_docs, setup, SURPLUS * usable)
    history = list(
        track(iterations(labelled, unlabelled, views, setup, seed), "Co-training", settings.iterations + 1)
    )
    scores = [of_decisions(mean_logits(pair, held_out.values) > 0, held_out.labels)["f1"] for pair in history]
    best = int(np.argmax(scores))
    summary = {
        "documents": len(docs),
        "labelled_pairs": len(labelled),
        "held_out_pairs": len(held_out),
        "unlabelled_pairs": len(unlabelled),
        "iterations": len(history) - 1,
        "best_iteration": best,
        "held_out_f1_at_iteration_0": round(scores[0], 4),
        "held_out_f1": round(scores[best], 4),
        **view_names(labelled, views),
    }
    scorer = FeatureScorer(feature_set(setup), list(instances.names), history[best], compete=False)
    return Model(setup, scorer, summary=summary)
