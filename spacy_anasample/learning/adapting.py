"""Go on from a trained model, and see on some of the user's own documents whether that helped."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc

from ..model.model import Model
from ..support.registry import lookup
from .lesson import Lesson, Trained, folds_by_source

HELD_OUT_PARTS = 5


def split_for_check(docs: Sequence[Doc], seed: int) -> tuple[list[Doc], list[Doc]]:
    """The Docs to train on, and about a fifth to score on. A single Doc is trained on."""
    folds = folds_by_source(docs, min(HELD_OUT_PARTS, len(docs)), seed, fewest_sources=2)
    if len(docs) < 2:
        return list(docs), []
    return [d for d, fold in zip(docs, folds, strict=True) if fold], [
        d for d, fold in zip(docs, folds, strict=True) if not fold
    ]


def adapt(
    start: Model, docs: Sequence[Doc], seed: int | None = None, checkpoint: Path | None = None
) -> Model:
    """The new model keeps the set-up, the word lists and the calibration of the old one."""
    setup = start.setup if seed is None else start.setup.with_seed(seed)
    lesson = Lesson(docs, setup, checkpoint, start.scorer)
    trained: Trained = lookup("trainer", setup.scorer.name)(lesson, **setup.scorer.options)
    summary = {**lesson.summary, **trained.summary, "adapted_from": start.summary}
    return replace(start, setup=setup, scorer=trained.scorer, summary=summary)
