"""The encoder's readings of a table of markables, window by window."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from ...grammar.markables import Markables
from ...support.arrays import Array, run_starts
from .network import Encoder, Window
from .windows import stretches

MAX_SUBWORDS_OF_A_WORD = 12


@dataclass(frozen=True)
class Passage:
    """A window, and where its markables lie in the table."""

    anaphors: Array  # rows of markables
    first: int  # the row of the first markable inside it
    window: Window


def passages(m: Markables, anaphors: Array, encoder: Encoder) -> Iterator[Passage]:
    """The windows that serve the anaphors."""
    parse = m.parse
    for rows in np.split(anaphors, run_starts(m.doc[anaphors])[1:]) if len(anaphors) else ():
        doc = int(m.doc[rows[0]])
        offset, words = parse.offsets[doc], parse.words[parse.offsets[doc] : parse.offsets[doc + 1]]
        # Byte-level vocabularies mark the space before a word; the others ignore it.
        distinct = list(set(words))
        pieces = dict(
            zip(distinct, encoder.subwords([f" {word.strip()}".rstrip() for word in distinct]), strict=True)
        )
        split = [pieces[word][:MAX_SUBWORDS_OF_A_WORD] for word in words]
        subwords, places = list(chain.from_iterable(split)), [0, *accumulate(map(len, split))]
        first, end = np.searchsorted(m.doc, [doc, doc + 1]).tolist()
        heads = np.array(places)[m.head[first:end] - offset]
        anchors = heads[rows - first].tolist()
        for start, stop, served in stretches(anchors, len(subwords), encoder.window_size):
            low, high = (first + np.searchsorted(heads, [start, stop])).tolist()
            phrases = [
                (
                    max(places[p.core[0] - offset] - start, 0),
                    min(places[p.core[-1] + 1 - offset], stop) - start,
                    head - start,
                )
                for p, head in zip(
                    m.phrases[low:high], heads[low - first : high - first].tolist(), strict=True
                )
            ]
            window = Window(subwords[start:stop], [anchors[number] - start for number in served], phrases)
            yield Passage(rows[served.start : served.stop], low, window)
