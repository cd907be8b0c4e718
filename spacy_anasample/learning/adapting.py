"""Go on from a trained model, and see on some of the user's own documents whether that helped."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..corpora import gold
from ..doc.pieces import parse_long
from ..model.model import Model
from ..support.registry import lookup
from .training_set import Trained, TrainingSet, folds_by_source

HELD_OUT_PARTS = 5
# In tokens. A second parse of more would take longer than the training, except for an encoder's.
PARSED_AGAIN = 150_000


def split_for_check(docs: Sequence[Doc], seed: int) -> tuple[list[Doc], list[Doc]]:
    """The Docs to train on, and about a fifth to score on. A single Doc is trained on."""
    if len(docs) < 2:
        return list(docs), []
    folds = folds_by_source(docs, min(HELD_OUT_PARTS, len(docs)), seed, fewest_sources=2)
    return list(compress(docs, folds != 0)), list(compress(docs, folds == 0))


def _parsed_from_raw_text(docs: Sequence[Doc], nlp: Language, left: float) -> Iterator[Doc]:
    """Parse up to `left` tokens again: a corpus has better sentences than the pipeline will find."""
    for doc in docs:
        if gold.about(doc).get("text") == "detokenized" and len(doc) <= left:
            left -= len(doc)
            yield parse_long(nlp, gold.raw_text(doc)[0])
        else:
            yield doc


def adapt(
    start: Model,
    docs: Sequence[Doc],
    seed: int | None = None,
    checkpoint: Path | None = None,
    nlp: Language | None = None,
) -> Model:
    """Train a model further. It keeps its set-up, its word lists and its calibration.

    With a pipeline `nlp`, it learns from that one's reading of the raw text.
    """
    setup = start.setup if seed is None else start.setup.with_seed(seed)
    limit = math.inf if setup.scorer.name == "encoder" else PARSED_AGAIN
    inputs = list(_parsed_from_raw_text(docs, nlp, limit)) if nlp and not setup.pairs.gold_markables else None
    data = TrainingSet(docs, setup, checkpoint, start.scorer, inputs)
    trained: Trained = lookup("trainer", setup.scorer.name)(data, **setup.scorer.options)
    summary = {**data.summary, **trained.summary, "adapted_from": start.summary}
    return replace(start, setup=setup, scorer=trained.scorer, summary=summary)
