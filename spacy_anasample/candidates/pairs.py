"""Pairs of an anaphor and a candidate, as two columns of rows in the table of markables."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.pronouns import Kind
from ..support.arrays import Array, one_of, ranges, run_starts
from ..support.registry import lookup
from .distant import distant_candidates
from .filters import Reason, sure
from .settings import PairSettings

# Bounds on the markables looked at, whatever the window, for text with no sentence ends.
MAX_BEFORE, MAX_AFTER = 400, 100
# Filtering in parts keeps the unfiltered pairs of a long text out of memory.
ANAPHORS_AT_ONCE = 1500


@dataclass(frozen=True)
class Pairs:
    """Anaphors with their candidates, sorted. An anaphor paired with itself stands for "no antecedent"."""

    markables: Markables
    anaphor: Array  # (pairs,)
    candidate: Array  # (pairs,)

    def __len__(self) -> int:
        return len(self.anaphor)

    def select(self, rows: Array | slice) -> "Pairs":
        """Some of the pairs, by index, mask or slice."""
        return Pairs(self.markables, self.anaphor[rows], self.candidate[rows])

    @classmethod
    def of_keys(cls, markables: Markables, keys: Array) -> "Pairs":
        """The pairs that have these `keys`."""
        return cls(markables, *np.divmod(keys, max(len(markables), 1)))

    @property
    def keys(self) -> Array:
        """One number for each pair, which sorts as the pairs do."""
        return np.asarray(self.anaphor * len(self.markables) + self.candidate)

    def union(self, other: "Pairs") -> "Pairs":
        """The pairs of both, sorted and each once."""
        keys = np.sort(np.concatenate([self.keys, other.keys]), kind="stable")  # quick on sorted parts
        return Pairs.of_keys(self.markables, keys[run_starts(keys)])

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
        """How many sentences each candidate stands before its anaphor."""
        distance: Array = self.markables.sentence[self.anaphor] - self.markables.sentence[self.candidate]
        return distance

    @cached_property
    def word_distance(self) -> Array:
        """How many words each candidate stands before its anaphor; negative where it follows."""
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
        rows, nones = np.arange(len(self)), Pairs(self.markables, self.anaphor, self.anaphor)
        own_place = self.keys.searchsorted(nones.keys)
        return np.minimum(rows + 1, own_place), np.maximum(rows, own_place)


def anaphors(markables: Markables, kinds: Collection[str]) -> Array:
    """The rows of the markables to resolve. First and second persons are left to the voices."""
    wanted = one_of(markables.kind, *(Kind[kind.upper()] for kind in kinds))
    if "definite" not in kinds:  # `das` belongs to full coreference
        wanted &= markables.form != Form.OTHER_PRONOUN
    return np.flatnonzero(wanted & (markables.form != Form.OTHER_PERSON))


def window_pairs(markables: Markables, settings: PairSettings, rows: Array | None = None) -> Pairs:
    """Each anaphor with all markables of its sentence and of the `window` sentences before it."""
    rows = anaphors(markables, settings.kinds) if rows is None else rows
    sentence = markables.sentence[rows]
    in_window = np.searchsorted(markables.sentence, sentence - settings.window)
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
    reasons: Array = lookup("filter", settings.filter)(pairs.markables, pairs.anaphor, pairs.candidate)
    reasons[pairs.is_none] = Reason.KEPT
    kept = reasons == Reason.KEPT
    if len(pairs):
        reasons[kept & (pairs.nearer(kept) >= settings.max_candidates)] = Reason.TOO_FAR
    return reasons


def _kept(markables: Markables, settings: PairSettings, rows: Array, with_none: bool) -> Pairs:
    pairs = window_pairs(markables, settings, rows)
    is_kept = removal_reasons(pairs, settings) == Reason.KEPT
    # A reflexive is bound whether it refers or not.
    may_be_none = with_none & (markables.kind[pairs.anaphor] != Kind.REFLEXIVE)
    pairs = pairs.select(is_kept & (may_be_none | ~pairs.is_none))
    if settings.filter != "sure" or not len(nouns := rows[markables.is_noun_phrase[rows]]):
        return pairs
    distant = Pairs(markables, *distant_candidates(markables, nouns, settings.distant_names))
    return pairs.union(distant.select(sure(markables, distant.anaphor, distant.candidate) == Reason.KEPT))


def filtered_pairs(
    markables: Markables, settings: PairSettings, rows: Array | None = None, *, with_none: bool
) -> Pairs:
    """The pairs that pass the filter, and if wanted "no antecedent" for each anaphor, or each of `rows`."""
    rows = anaphors(markables, settings.kinds) if rows is None else rows
    parts = np.split(rows, range(ANAPHORS_AT_ONCE, len(rows), ANAPHORS_AT_ONCE))
    kept = [_kept(markables, settings, part, with_none) for part in parts]
    anaphor, candidate = np.hstack([(pairs.anaphor, pairs.candidate) for pairs in kept])
    return Pairs(markables, anaphor, candidate)
