"""The entities that each pronoun of a play may stand for."""

import math
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from ...candidates.pairs import Pairs
from ...candidates.ranking import Ranking
from ...grammar.markables import Markables
from ...support.arrays import Array
from ..plays import in_play, turns_of
from .beliefs import NEGLIGIBLE, Belief, beliefs_of, can_only_address, entities_of
from .memory import Memory, Talk
from .ties import Ties

MOST_BELIEVED = 10


class Signs(NamedTuple):
    """What a `Belief`, a `Talk` and the `Memory` say of one entity. Each is a feature."""

    total: float
    by_nouns: float = 0
    by_speaker: float = 0
    by_like_pronouns: float = 0
    talk_recent: float = 0
    talk_older: float = 0
    talk_in_same_manner: float = 0
    talk_disagreeing: float = 0
    lately_named: float = 0
    lately_speaking: float = 0
    lately_addressed: float = 0
    lately_spoken_of: float = 0
    speaks: float = 0
    spoke_before: float = 0
    speaks_next: float = 0
    is_subject: float = 0


class Options(NamedTuple):
    """Each pronoun is paired with the latest noun of each of its entities, and with itself for "no noun"."""

    pairs: Pairs
    signs: Array  # (pairs, fields of Signs)
    beliefs: dict[int, Belief]
    entities: Array  # (markables,)
    ties: Ties

    @property
    def totals(self) -> Array:
        """The encoder's whole share for each option."""
        return self.signs[:, Signs._fields.index("total")]


class _Reader:
    """Goes through one play."""

    def __init__(self, m: Markables, entities: list[int], beliefs: dict[int, Belief]) -> None:
        self._m, self._entities, self._beliefs = m, entities, beliefs
        self._turns, self._memory = m.shared(turns_of), Memory(m, entities)

    def read(self, row: int) -> dict[int, Signs]:
        """The options of the next markable, by their nouns."""
        if self._m.is_noun_phrase[row]:
            self._memory.note_noun(row)
        if not self._m.is_personal_or_possessive[row] or row not in self._beliefs:
            return {}
        m, belief, talk = self._m, self._beliefs[row], self._memory.talk(row)
        self._memory.note_pronoun(row, belief)
        return {row: Signs(belief.unnamed)} | {
            noun: self._signs(row, entity, talk)
            for entity, noun in self._nouns(row, talk).items()
            if not m.start[noun] <= m.head[row] < m.end[noun] and not can_only_address(m, row, entity)
        }

    def _nouns(self, row: int, talk: Talk) -> dict[int, int]:
        total, named = self._beliefs[row].total, self._memory.named
        believed = [e for e in nlargest(MOST_BELIEVED, total, key=total.__getitem__) if total[e] > NEGLIGIBLE]
        nouns = {
            entity: named.get(entity, entity) for entity in (*believed, *self._memory.recalled(row, talk))
        }
        if (heading := int(self._turns.heading_after[row])) >= 0 and self._entities[heading] >= 0:
            nouns[self._entities[heading]] = named.get(self._entities[heading], heading)
        return nouns

    def _signs(self, row: int, entity: int, talk: Talk) -> Signs:
        m, turns, memory, belief = self._m, self._turns, self._memory, self._beliefs[row]

        def lately(latest: dict[int, int]) -> float:
            if entity not in latest:
                return 0
            return 1 - math.log1p(abs(m.position[row] - m.position[latest[entity]])) / 8

        def is_entity(rows: Array) -> float:
            if (other := int(rows[row])) in self._beliefs:
                return self._beliefs[other].total.get(entity, 0) * (other != row)
            return other >= 0 and self._entities[other] == entity

        shares = belief.total, belief.by_nouns, belief.by_speaker, belief.by_like_pronouns
        return Signs(
            *(share.get(entity, 0) for share in shares),
            *(math.log1p(counts.get(entity, 0)) for counts in talk),
            *map(lately, (memory.named, memory.speaking, memory.addressed, memory.spoken_of)),
            *map(is_entity, (turns.heading, turns.heading_before, turns.heading_after, m.binder)),
        )


def options_of(ranking: Ranking) -> Options | None:
    """For the personal and possessive pronouns of plays, if there are any."""
    m = ranking.pairs.markables
    if not m.shared(in_play).any() or not m.is_noun_phrase.any():
        return None
    entities = entities_of(m)
    beliefs, found = beliefs_of(ranking, listed := entities.tolist()), list[tuple[int, int, Signs]]()
    for doc in np.unique(m.doc[m.shared(in_play)]).tolist():
        reader = _Reader(m, listed, beliefs)
        for row in range(*m.doc.searchsorted([doc, doc + 1])):
            found += [(row, noun, signs) for noun, signs in sorted(reader.read(row).items())]
    if not found:
        return None
    anaphors, nouns, signs = map(np.array, zip(*found, strict=True))
    pairs = Pairs(m, anaphors, nouns)
    return Options(pairs, signs, beliefs, entities, Ties(ranking, pairs, entities))
