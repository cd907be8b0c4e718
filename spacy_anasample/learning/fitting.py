"""From gold Docs to a model, whatever its scorer."""

from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc

from ..decoding.calibration import Calibration
from ..model.config import Setup
from ..model.model import Model
from ..support.registry import lookup
from .calibrating import fit_calibration
from .training_set import Trained, TrainingSet


def train(docs: Sequence[Doc], setup: Setup, checkpoint: Path | None = None) -> Model:
    """Train a new model. A long training keeps its state in `checkpoint`, and goes on from there."""
    setup.check_plugins()
    data = TrainingSet(docs, setup, checkpoint)
    trained: Trained = lookup("trainer", setup.scorer.name)(data, **setup.scorer.options)
    calibration = Calibration() if trained.unseen is None else fit_calibration(trained.unseen, data)
    return Model(setup, trained.scorer, calibration, data.summary | trained.summary)
