"""Pairs of an anaphor and a candidate, as two columns of rows in the table of markables."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.pronouns import FURTHER_KINDS, Kind
from ..support.arrays import Array, one_of, ranges, run_starts
from .distant import distant_candidates
from .filters import FILTERS, Reason
from .settings import PairSettings

# Bounds on the markables looked at, whatever the window, for text with no sentence ends.
MAX_BEFORE, MAX_AFTER = 400, 100
# Filtering in parts keeps the unfiltered pairs of a long text out of memory.
ANAPHORS_AT_ONCE = 1500
# Plays have short sentences and long talk of one person, so pronouns get so many times the reach.
PLAY_STRETCH = 3


@dataclass(frozen=True)
class Pairs:
    """Sorted by anaphor, then candidate. An anaphor paired with itself stands for "no antecedent"."""

    markables: Markables
    anaphor: Array  # (pairs,)
    candidate: Array  # (pairs,)

    def __len__(self) -> int:
        return len(self.anaphor)

    def select(self, rows: Array) -> "Pairs":
        """Some of the pairs, by index or mask."""
        return Pairs(self.markables, self.anaphor[rows], self.candidate[rows])

    @cached_property
    def starts(self) -> Array:
        """The first pair of each anaphor."""
        return run_starts(self.anaphor)

    @cached_property
    def is_none(self) -> Array:
        """Which pairs stand for "no antecedent"."""
        same: Array = self.anaphor == self.candidate
        return same

    @cached_property
    def sentence_distance(self) -> Array:
        """0 within a sentence."""
        distance: Array = self.markables.sentence[self.anaphor] - self.markables.sentence[self.candidate]
        return distance

    @cached_property
    def word_distance(self) -> Array:
        """Negative where the candidate follows."""
        distance: Array = self.markables.position[self.anaphor] - self.markables.position[self.candidate]
        return distance

    def nearer(self, flags: Array) -> Array:
        """For each pair, how many flagged candidates stand between it and the anaphor."""
        counted = np.concatenate([[0], (flags & ~self.is_none).cumsum()])
        first, end = self._between
        nearer: Array = counted[end] - counted[first]
        return nearer

    @cached_property
    def _between(self) -> tuple[Array, Array]:
        """For each pair, the range of the pairs whose candidates stand between its two markables."""
        size, rows = len(self.markables), np.arange(len(self))
        own_place = (self.anaphor * size + self.candidate).searchsorted(self.anaphor * (size + 1))
        return np.minimum(rows + 1, own_place), np.maximum(rows, own_place)


def anaphors(markables: Markables, kinds: Collection[str]) -> Array:
    """The rows of the markables to resolve."""
    wanted = one_of(markables.kind, *(Kind[kind.upper()] for kind in kinds))
    if "definite" not in kinds:  # `das` belongs to full coreference
        wanted &= markables.form != Form.OTHER_PRONOUN
    return np.flatnonzero(wanted & ((markables.form != Form.OTHER_PERSON) | (markables.kind == Kind.SPEAKER)))


def _stretches(markables: Markables, settings: PairSettings, rows: Array) -> Array:
    is_stretched = markables.in_play[rows] & markables.is_personal_or_possessive[rows]
    return np.where(is_stretched & (settings.filter == "sure"), PLAY_STRETCH, 1)


def window_pairs(markables: Markables, settings: PairSettings, rows: Array | None = None) -> Pairs:
    """Each anaphor with all markables of its sentence and of the `window` sentences before it."""
    rows = anaphors(markables, settings.kinds) if rows is None else rows
    sentence = markables.sentence[rows]
    window = settings.window * _stretches(markables, settings, rows)
    in_window = np.searchsorted(markables.sentence, sentence - window)
    in_doc = np.searchsorted(markables.doc, markables.doc[rows])
    first = np.maximum.reduce([in_window, in_doc, rows - MAX_BEFORE])
    end = np.minimum(np.searchsorted(markables.sentence, sentence, side="right"), rows + MAX_AFTER)
    # A binder can stand further off, after a long list.
    binder = np.where(markables.kind[rows] == Kind.REFLEXIVE, markables.binder[rows], -1)
    first = np.where(binder >= 0, np.maximum(np.minimum(first, binder), rows - 10 * MAX_BEFORE), first)
    owner, candidate = ranges(first, end)
    return Pairs(markables, rows[owner], candidate)


def removal_reasons(pairs: Pairs, settings: PairSettings) -> Array:
    """Why the filter removes each pair; `Reason.KEPT` where it does not."""
    reasons = FILTERS[settings.filter](pairs.markables, pairs.anaphor, pairs.candidate)
    reasons[pairs.is_none] = Reason.KEPT
    kept = reasons == Reason.KEPT
    if len(pairs):
        most = settings.max_candidates * _stretches(pairs.markables, settings, pairs.anaphor)
        reasons[kept & (pairs.nearer(kept) >= most)] = Reason.TOO_FAR
    return reasons


def _kept_keys(markables: Markables, settings: PairSettings, rows: Array, with_none: bool) -> Array:
    pairs = window_pairs(markables, settings, rows)
    kept = removal_reasons(pairs, settings) == Reason.KEPT
    # A reflexive is bound whether it refers or not.
    may_be_none = with_none & (markables.kind[pairs.anaphor] != Kind.REFLEXIVE)
    keys: Array = (pairs.anaphor * len(markables) + pairs.candidate)[kept & (may_be_none | ~pairs.is_none)]
    if settings.filter == "sure" and len(further := rows[one_of(markables.kind[rows], *FURTHER_KINDS)]):
        anaphor, candidate = distant_candidates(markables, further)
        kept = FILTERS[settings.filter](markables, anaphor, candidate) == Reason.KEPT
        return np.union1d(keys, (anaphor * len(markables) + candidate)[kept])
    return keys


def filtered_pairs(markables: Markables, settings: PairSettings, *, with_none: bool) -> Pairs:
    """The pairs that pass the filter, and if wanted "no antecedent" for each anaphor."""
    rows = anaphors(markables, settings.kinds)
    parts = np.split(rows, range(ANAPHORS_AT_ONCE, len(rows), ANAPHORS_AT_ONCE))
    keys = np.concatenate([_kept_keys(markables, settings, part, with_none) for part in parts])
    return Pairs(markables, *np.divmod(keys, max(len(markables), 1)))
