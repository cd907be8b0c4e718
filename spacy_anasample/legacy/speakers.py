"""Who speaks each markable, as the hand-made features for nouns know it."""

import numpy as np

from ..grammar.markables import Markables
from ..grammar.speech import named_speakers
from ..support.arrays import Array
from .plays import labels_above


def voices_of(m: Markables) -> Array:
    """A number for the quotation or the labelled turn that each markable stands in, or 0."""
    quotations = m.parse.quotations[m.head]
    return np.asarray(np.where(quotations > 0, quotations, -1 - labels_above(m.parse)[m.head]))


def speakers(m: Markables) -> Array:
    """For each markable, the one that speaks it, or -1. Use it through `Markables.shared`."""
    named, before_colon = m.shared(named_speakers)
    return np.asarray(np.where(named >= 0, named, before_colon)[m.turn])
