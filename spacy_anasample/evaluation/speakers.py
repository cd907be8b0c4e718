"""Score the speakers of the quotations that a corpus labels."""

from typing import Any

import numpy as np

from ..decoding.resolution import Resolution
from ..learning.labels import Labels
from ..support.measures import figures


def speaker_figures(labels: Labels, resolution: Resolution) -> dict[str, Any]:
    """Precision, recall and F-score of the speakers.

    One is right when the mention that names it is the gold speaker, or is in its chain.
    """
    m, counts = labels.markables, np.zeros((len(labels.markables.parse.docs), 3), dtype=np.int64)
    names = {
        row: max(entity.name, entity.mentions[0]) for entity in resolution.entities for row in entity.mentions
    }
    found = {m.turns[speech.turn].start: names.get(speech.speaker) for speech in resolution.speeches}
    for opening, speaker in labels.quotations.items():
        name, row = found.get(opening), speaker.row if speaker else -1
        is_right = (
            name is not None and row >= 0 and (name == row or labels.corefer(np.array(name), np.array(row)))
        )
        counts[m.parse.doc_of[opening]] += bool(is_right), name is not None, speaker is not None
    return figures(counts)
