"""The scorer: windows in, the shares of the candidate pairs out."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import asdict
from typing import NamedTuple, Self

import numpy as np

from ...candidates.pairs import Pairs
from ...candidates.ranking import Group, Option, Ranking
from ...grammar.pronouns import Kind
from ...support.arrays import Array
from ..scorer import Stored
from .inputs import GROUP, NO_ANTECEDENT, SPECIAL_COLUMNS, inputs_of
from .pretrained import Pretrained
from .session import Runners
from .windows import Window, WindowShape, windows

TUNED = "tuned.npz"
LEAST_GROUP_SHARE, LEAST_MEMBER_SHARE = 0.02, 0.01


class Output(NamedTuple):
    """What the network makes of a window with m mentions, of which the last a are scored."""

    window: Window
    shares: Array  # (a, 2 + m)
    members: Array  # (a, m)
    vectors: Array  # (m, width)
    attention: Array  # (a, m, heads)


def _scored_in(window: Window, pairs: Pairs) -> slice:
    own = window.rows[window.first_new :]
    return slice(*pairs.anaphor.searchsorted([own[0], own[-1] + 1]))


def _of_pairs(pairs: Pairs, window: Window, shares: Array) -> Array:
    """The share of each pair, or 0 for one that the window does not hold."""
    own = window.rows[window.first_new :]
    row = own.searchsorted(pairs.anaphor).clip(max=len(own) - 1)
    place = window.rows.searchsorted(pairs.candidate).clip(max=len(window.rows) - 1)
    column = np.where(pairs.is_none, NO_ANTECEDENT, len(SPECIAL_COLUMNS) + place)
    is_held = (own[row] == pairs.anaphor) & (window.rows[place] == pairs.candidate)
    return np.where(is_held, shares[row, column], 0)


def ranking_of(pairs: Pairs, outputs: Iterable[Output]) -> Ranking:
    """Collect the scores of the pairs, and the likely groups, from the outputs for their windows."""
    is_reflexive = pairs.markables.kind[pairs.anaphor] == Kind.REFLEXIVE
    scores, groups = is_reflexive.astype(np.float32), {}  # the filter leaves a reflexive only its binder
    for window, shares, members, _, _ in outputs:
        part = _scored_in(window, pairs)
        scores[part] += _of_pairs(pairs.select(part), window, shares)
        for number in np.flatnonzero(shares[:, GROUP] >= LEAST_GROUP_SHARE).tolist():
            likely = np.flatnonzero(members[number] >= LEAST_MEMBER_SHARE)[::-1]
            options = list(map(Option, window.rows[likely].tolist(), members[number, likely].tolist()))
            groups[int(window.rows[window.first_new + number])] = Group(float(shares[number, GROUP]), options)
    return Ranking(pairs, scores, groups)


class EncoderScorer:
    """A `Scorer` made of a pretrained encoder, and the adapters and head that were `tuned` on it."""

    def __init__(self, pretrained: Pretrained, tuned: bytes, shape: WindowShape) -> None:
        self.pretrained, self.tuned, self.shape = pretrained, tuned, shape
        self._runners = Runners(pretrained, tuned)

    def with_weights(self, tuned: bytes) -> Self:
        """The same scorer after more tuning."""
        scorer = copy(self)
        scorer.tuned, scorer._runners = tuned, Runners(self.pretrained, tuned)
        return scorer

    def outputs(self, pairs: Pairs) -> Iterator[Output]:
        """Read the windows that hold the anaphors. Each is read alone, so no score depends on the batch."""
        if not len(pairs):
            return
        session, subwords = self._runners.get()
        for window in windows(pairs.markables, subwords, self.shape):
            if (part := _scored_in(window, pairs)).start < part.stop:
                yield Output(window, *session.run(None, inputs_of(pairs.markables, window)._asdict()))

    def score(self, pairs: Pairs) -> Ranking:
        """See `Scorer`."""
        return ranking_of(pairs, self.outputs(pairs))

    def stored(self) -> Stored:
        """See `Scorer`."""
        return Stored(asdict(self.pretrained) | {"windows": self.shape._asdict()}, {TUNED: self.tuned})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        """The scorer that a model folder holds."""
        described = stored.description
        pretrained = Pretrained(described["name"], described["revision"], described["checksums"])
        return cls(pretrained, stored.files[TUNED], WindowShape(**described["windows"]))
