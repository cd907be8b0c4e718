"""Fit the calibration on scores of text that the scorer has not seen."""

import numpy as np
import scipy

from ..candidates.ranking import Ranking
from ..decoding.calibration import Calibration
from ..grammar.pronouns import KINDS
from ..support.arrays import Array, logit, one_of
from .labels import Status
from .training_set import TrainingSet

FEWEST_TO_CALIBRATE = 20


def _platt_line(scores: Array, right: Array) -> tuple[float, float]:
    """Logistic regression on the log odds, with a slight pull towards leaving them as they are."""
    log_odds, signs = logit(scores), np.where(right, -1, 1)

    def loss(line: Array) -> float:
        slope, offset = line
        return float(np.logaddexp(0, signs * (slope * log_odds + offset)).sum() + (slope - 1) ** 2 / 2)

    slope, offset = scipy.optimize.minimize(loss, [1.0, 0.0]).x.round(4).tolist()
    return slope, offset


def fit_calibration(unseen: Ranking, data: TrainingSet) -> Calibration:
    """A line for the anaphors' best scores, for each kind with enough right and wrong answers."""
    labels, setup, m = data.labels, data.setup, data.labels.markables
    options = setup.make_decoder().decode(unseen, Calibration(), setup.decoder.threshold).options
    best = [(anaphor, *ranked[0]) for anaphor, ranked in options.items() if ranked]
    anaphors, candidates, scores = np.array(best).reshape(-1, 3).T
    anaphors, candidates = anaphors.astype(np.int64), candidates.astype(np.int64)
    right = labels.may_link(anaphors, candidates)
    known = one_of(labels.status[anaphors], Status.REFERS, Status.NON_REFERRING) & ~labels.is_open[candidates]
    lines = {}
    for number, kind in enumerate(KINDS):
        rows = known & (m.kind[anaphors] == number)
        if min(right[rows].sum(), (~right[rows]).sum()) >= FEWEST_TO_CALIBRATE:
            slope, offset = _platt_line(scores[rows], right[rows])
            if slope > 0:
                lines[kind] = slope, offset
    return Calibration(lines)
