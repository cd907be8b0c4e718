"""The scorer: windows in, the shares of the candidate pairs out."""

from dataclasses import asdict
from typing import Self

import numpy as np

from ...candidates.pairs import Pairs
from ...candidates.ranking import Group, Option, Ranking
from ...grammar.pronouns import Kind
from ...support.arrays import Array
from ...support.progress import track
from ..revising.impressions import Impressions
from ..revising.reviser import Reviser
from ..scorer import Stored
from .inputs import GROUP, NO_ANTECEDENT, SPECIAL_COLUMNS, inputs_of
from .pretrained import Pretrained
from .session import Runners
from .windows import Window, windows

TUNED = "tuned.npz"
LEAST_GROUP_SHARE, LEAST_MEMBER_SHARE = 0.02, 0.01


class EncoderScorer:
    """A `Scorer` made of a pretrained encoder, and the adapters and head that were `tuned` on it.

    One that was adapted to plays has a `reviser` for their pronouns.
    """

    def __init__(self, pretrained: Pretrained, tuned: bytes, reviser: Reviser | None = None) -> None:
        self.pretrained, self.tuned, self.reviser = pretrained, tuned, reviser
        self._runners = Runners(pretrained, tuned)

    def score(self, pairs: Pairs) -> Ranking:
        """See `Scorer`."""
        if not (self.reviser and pairs.markables.in_play.any()):
            return self.unrevised(pairs)
        impressions = Impressions(pairs.markables)
        return self.reviser.revised(self.unrevised(pairs, impressions), impressions)

    def unrevised(
        self, pairs: Pairs, impressions: Impressions | None = None, *, shows_progress: bool = False
    ) -> Ranking:
        """Each window is read alone, so a text's scores do not depend on its batch.

        `impressions` is told of the windows of plays.
        """
        m = pairs.markables
        scores = np.asarray(
            m.kind[pairs.anaphor] == Kind.REFLEXIVE, dtype=np.float32
        )  # only the binder is left
        groups: dict[int, Group] = {}
        if not len(pairs):
            return Ranking(pairs, scores, groups)
        session, subwords = self._runners.get()
        read = windows(m, subwords)
        for window in track(list(read), "Encoding") if shows_progress else read:
            own = window.rows[window.first_new :]
            part = slice(*pairs.anaphor.searchsorted([own[0], own[-1] + 1]))
            if part.start < part.stop:
                # (a, 2 + m), (a, m), (m, width), (a, m, heads)
                shares, members, vectors, attention = session.run(None, inputs_of(m, window)._asdict())
                if impressions and m.in_play[own[0]]:
                    impressions.note(window.rows, window.first_new, vectors, attention)
                scores[part] += _of_pairs(pairs.anaphor[part], pairs.candidate[part], window, shares)
                for number in np.flatnonzero(shares[:, GROUP] >= LEAST_GROUP_SHARE).tolist():
                    likely = np.flatnonzero(members[number] >= LEAST_MEMBER_SHARE)
                    options = map(Option, window.rows[likely].tolist(), members[number, likely].tolist())
                    groups[int(own[number])] = Group(float(shares[number, GROUP]), list(options)[::-1])
        return Ranking(pairs, scores, groups)

    def stored(self) -> Stored:
        """See `Scorer`."""
        stored = Stored(asdict(self.pretrained), {TUNED: self.tuned})
        if self.reviser:
            stored.description["reviser"] = self.reviser.part.description()
            stored.files.update(self.reviser.files())
        return stored

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        """The reverse of `stored`."""
        description = dict(stored.description)
        told = description.pop("reviser", None)
        reviser = Reviser.restored(told, stored.files) if told else None
        return cls(Pretrained(**description), stored.files[TUNED], reviser)


def _of_pairs(anaphor: Array, candidate: Array, window: Window, shares: Array) -> Array:
    """The share of each pair, or 0 for one that the window does not hold."""
    own = window.rows[window.first_new :]
    row = own.searchsorted(anaphor).clip(max=len(own) - 1)
    place = window.rows.searchsorted(candidate).clip(max=len(window.rows) - 1)
    column = np.where(anaphor == candidate, NO_ANTECEDENT, len(SPECIAL_COLUMNS) + place)
    return np.where((own[row] == anaphor) & (window.rows[place] == candidate), shares[row, column], 0)
