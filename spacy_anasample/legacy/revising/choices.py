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
from .links import PronounLinks
from .memory import Memory, PronounCounts

MOST_BELIEVED = 10


class Evidence(NamedTuple):
    """What a `Belief`, the `PronounCounts` and the `Memory` say of one entity. Each is a feature."""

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


class Choices(NamedTuple):
    """What the reviser chooses from: each pronoun with the latest noun of each likely entity.

    A pronoun paired with itself stands for "no noun".
    """

    pairs: Pairs
    evidence: Array  # (pairs, fields of Evidence)
    beliefs: dict[int, Belief]
    entities: Array  # (markables,)
    links: PronounLinks

    @property
    def totals(self) -> Array:
        """The encoder's whole share for each choice."""
        return self.evidence[:, Evidence._fields.index("total")]


class _ChoiceFinder:
    """Finds the choices of one play, markable by markable."""

    def __init__(self, m: Markables, entities: list[int], beliefs: dict[int, Belief]) -> None:
        self._m, self._entities, self._beliefs = m, entities, beliefs
        self._turns, self._memory = m.shared(turns_of), Memory(m, entities)

    def read(self, row: int) -> dict[int, Evidence]:
        """The choices of the next markable, by their nouns."""
        if self._m.is_noun_phrase[row]:
            self._memory.note_noun(row)
        if not self._m.is_personal_or_possessive[row] or row not in self._beliefs:
            return {}
        m, belief, counts = self._m, self._beliefs[row], self._memory.counts_at(row)
        self._memory.note_pronoun(row, belief)
        return {row: Evidence(belief.unnamed)} | {
            noun: self._evidence(row, entity, counts)
            for entity, noun in self._nouns(row, counts).items()
            if not m.start[noun] <= m.head[row] < m.end[noun] and not can_only_address(m, row, entity)
        }

    def _nouns(self, row: int, counts: PronounCounts) -> dict[int, int]:
        total, named = self._beliefs[row].total, self._memory.named
        believed = [e for e in nlargest(MOST_BELIEVED, total, key=total.__getitem__) if total[e] > NEGLIGIBLE]
        nouns = {
            entity: named.get(entity, entity) for entity in (*believed, *self._memory.recalled(row, counts))
        }
        if (heading := int(self._turns.heading_after[row])) >= 0 and self._entities[heading] >= 0:
            nouns[self._entities[heading]] = named.get(self._entities[heading], heading)
        return nouns

    def _evidence(self, row: int, entity: int, counts: PronounCounts) -> Evidence:
        m, turns, memory, belief = self._m, self._turns, self._memory, self._beliefs[row]

        def lately(latest: dict[int, int]) -> float:
            if entity not in latest:
                return 0
            return 1 - math.log1p(abs(m.position[row] - m.position[latest[entity]])) / 8

        def is_entity(rows: Array) -> float:
            if (other := int(rows[row])) in self._beliefs:
                return 0 if other == row else self._beliefs[other].total.get(entity, 0)
            return other >= 0 and self._entities[other] == entity

        shares = belief.total, belief.by_nouns, belief.by_speaker, belief.by_like_pronouns
        return Evidence(
            *(share.get(entity, 0) for share in shares),
            *(math.log1p(count.get(entity, 0)) for count in counts),
            *map(lately, (memory.named, memory.speaking, memory.addressed, memory.spoken_of)),
            *map(is_entity, (turns.heading, turns.heading_before, turns.heading_after, m.binder)),
        )


def choices_of(ranking: Ranking) -> Choices | None:
    """The choices of the personal and possessive pronouns of plays, if there are any."""
    m = ranking.pairs.markables
    if not m.shared(in_play).any() or not m.is_noun_phrase.any():
        return None
    entities = entities_of(m)
    beliefs, found = beliefs_of(ranking, listed := entities.tolist()), list[tuple[int, int, Evidence]]()
    for doc in np.unique(m.doc[m.shared(in_play)]).tolist():
        finder = _ChoiceFinder(m, listed, beliefs)
        for row in range(*m.doc.searchsorted([doc, doc + 1])):
            found += [(row, noun, evidence) for noun, evidence in sorted(finder.read(row).items())]
    if not found:
        return None
    anaphors, nouns, evidence = map(np.array, zip(*found, strict=True))
    pairs = Pairs(m, anaphors, nouns)
    return Choices(pairs, evidence, beliefs, entities, PronounLinks(ranking, pairs, entities))
