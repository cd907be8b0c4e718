"""Rank each turn's candidates as its speaker and as its addressee.

All turns are ranked at once, several times over. Each round sees what the last made of the neighbouring
turns, so that a `sagte Eva` tells who speaks two, four and six turns before and after it.
"""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from ..scoring.stored import StoredClassifier
from ..support.arrays import Array, from_npz, with_prefix
from .cast import NOBODY
from .conversation import REACH, Conversation

WEIGHTS = Path(__file__).parent.parent / "models" / "voices.npz"
ROUNDS = 3
SPEAKER, ADDRESSEE = ROLES = (0, 1)
_IMPOSSIBLE = -1e4
# A speech counts for so much less than the one before it, and for so much less behind narration.
_FADING, _AFTER_PAUSE = 0.85, 0.6


class Rounds:
    """The shares (roles, t, c) of a conversation's candidates, as the rounds improve them."""

    def __init__(self, conversation: Conversation) -> None:
        self.conversation, self._fixed = conversation, conversation.features()
        candidates, cast = conversation.candidates, conversation.cast
        settled = np.stack([cast.speaker, cast.addressee])[:, conversation.turns, None]
        self._is_settled = settled != NOBODY  # (roles, t, 1)
        self.shares = ((settled == candidates) & self._is_settled).astype(np.float32)
        theirs = np.where(
            conversation.neighbours[:, :, None] >= 0, candidates[conversation.neighbours], NOBODY
        )
        is_same = (candidates[:, None, :, None] == theirs[:, :, None]) & (theirs[:, :, None] != NOBODY)
        self._is_same = is_same.astype(np.float32)  # (t, neighbours, c, c)

    def _around(self, role: int) -> Array:
        """(t, c, features): each candidate's share in the neighbouring turns, singly and by alternation."""
        theirs = self.shares[role][self.conversation.neighbours]
        shares = np.einsum("tncd,tnd->tcn", self._is_same, theirs)
        steps = np.tile(np.arange(1, REACH + 1), 2)
        weights = (_FADING**steps * _AFTER_PAUSE**self.conversation.pauses).astype(np.float32)
        weighed = (shares[:, :, 2:] * weights[:, None]).reshape(*shares.shape[:2], 2, REACH)
        nearest = [0, 1, 2, 3, 4, 2 + REACH, 3 + REACH, 4 + REACH]
        sums = [weighed[..., parity::2].sum(axis=3) for parity in (0, 1)]
        return np.concatenate([shares[:, :, nearest], weighed[..., 0], weighed[..., 1], *sums], axis=2)

    def features(self, role: int) -> Array:
        """(t, c, features), for the next ranking in a role."""
        other_role = np.where(self.conversation.candidates == NOBODY, 0, self.shares[1 - role])[:, :, None]
        return np.concatenate([self._fixed, *map(self._around, ROLES), other_role], axis=2)

    def update(self, role: int, logits: Callable[[Array], Array]) -> None:
        """Rank once in a role. What the text has settled stays."""
        is_open = self.conversation.is_real & ~self._is_settled[role]
        found = np.full(is_open.shape, _IMPOSSIBLE, dtype=np.float32)
        found[is_open] = logits(self.features(role)[is_open])
        odds = np.exp(found - found.max(axis=1, keepdims=True))
        shares = odds / odds.sum(axis=1, keepdims=True)
        self.shares[role] = np.where(self._is_settled[role], self.shares[role], shares)


def steps() -> Iterator[tuple[str, int]]:
    """The name of each network in the order of use, and its role."""
    return ((f"{number}.{role}.", role) for number in range(ROUNDS) for role in ROLES)


@cache
def _networks() -> dict[str, StoredClassifier]:
    arrays = from_npz(WEIGHTS.read_bytes())
    return {name: StoredClassifier("network", with_prefix(arrays, name)) for name, _ in steps()}


def rank(conversation: Conversation) -> Array:
    """(roles, t, c): the shares of each turn's candidates, by the networks of `training/voices.py`."""
    rounds = Rounds(conversation)
    for name, role in steps():
        rounds.update(role, _networks()[name].logits)
    return np.asarray(rounds.shares)
