"""Decide on the speaker and the addressee of each turn."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..candidates.ranking import Option
from ..decoding.chains import BY_GRAMMAR
from ..grammar.speech import named_speakers, vocatives
from ..grammar.turns import TurnKind
from .cast import NOBODY, Cast
from .conversation import Conversation
from .ranking import ADDRESSEE, SPEAKER, rank

# Below this share, a speaker or addressee stays nameless.
LEAST_SHARE = 0.35


class Voice(NamedTuple):
    """Someone in a role: the number that `Cast` knows them by, a mention near the turn or -1, and a score."""

    entity: int
    row: int = -1
    score: float = BY_GRAMMAR


class Roles:
    """`speakers` and `addressees` have a `Voice` for each turn. A speaker is at least nameless."""

    def __init__(self, cast: Cast, threshold: float) -> None:
        self.cast, m = cast, cast.m
        self.speakers = list(map(Voice, cast.speaker.tolist(), m.shared(named_speakers).named.tolist()))
        self.addressees = list(map(Voice, cast.addressee.tolist()))
        self.same_as: dict[int, int] = {}  # a nameless voice or a vocative, and who that turned out to be
        self.vocative_links: dict[int, list[Option]] = {}
        self.vocatives: defaultdict[int, list[int]] = defaultdict(list)  # by turn
        for row in np.flatnonzero(m.shared(vocatives) & ~m.is_coordination).tolist():
            self.vocatives[int(m.turn[row])].append(row)
        if (cast.kinds != TurnKind.NARRATION).any():
            self._choose(Conversation(cast), max(threshold, LEAST_SHARE))
        self._name_voices()
        self._join_vocatives(threshold)

    def root(self, entity: int) -> int:
        """Who an entity or a nameless voice turned out to be."""
        while entity in self.same_as:
            entity = self.same_as[entity]
        return entity

    def _choose(self, conversation: Conversation, least: float) -> None:
        """Where the text has not settled them, take the ranker's best. Nobody addresses themselves."""
        shares = rank(conversation)
        best_first = (-shares).argsort(axis=2, kind="stable").tolist()

        def best(role: int, number: int, other_than: int) -> Voice:
            for column in best_first[role][number][:2]:
                entity, score = (
                    int(conversation.candidates[number, column]),
                    float(shares[role, number, column]),
                )
                if entity not in (NOBODY, other_than) and score >= least:
                    return Voice(entity, int(conversation.nearest[number, column]), round(score, 4))
            return Voice(NOBODY)

        for number, turn in enumerate(conversation.turns.tolist()):
            if self.speakers[turn].entity == NOBODY:
                self.speakers[turn] = best(SPEAKER, number, NOBODY)
            if self.addressees[turn].entity == NOBODY:
                self.addressees[turn] = best(ADDRESSEE, number, self.speakers[turn].entity)
            if self.speakers[turn].entity == NOBODY:  # one nameless voice speaks a whole paragraph
                before = int(conversation.neighbours[number, 0])
                earlier = self.speakers[conversation.turns[before]].entity if before >= 0 else NOBODY
                self.speakers[turn] = Voice(
                    earlier if self.cast.is_voice(earlier) else self.cast.voice_of(turn)
                )

    def _name_voices(self) -> None:
        """The voice that says `ich` in a turn is its speaker, if that is one person."""
        cast = self.cast
        for turn, speaker in enumerate(self.speakers):
            entity = self.root(speaker.entity)
            if entity != cast.voice_of(turn) and cast.is_person[entity] and not cast.is_plural[entity]:
                self.same_as[cast.voice_of(turn)] = entity

    def _join_vocatives(self, threshold: float) -> None:
        """Whoever is only ever called, like `Mutti`, is the addressee. A question names who answers."""
        cast, has_name = self.cast, self.cast.has_name.copy()
        for turn, rows in self.vocatives.items():
            called, score = self.root(int(cast.entity[rows[0]])), self.addressees[turn].score
            addressee = self.root(self.addressees[turn].entity)
            if addressee == NOBODY or called in (addressee, self.root(self.speakers[turn].entity)):
                continue
            if (
                (has_name[called] and has_name[addressee])
                or not cast.agree(called, addressee)
                or score < threshold
            ):
                continue
            if cast.kinds[turn] == TurnKind.QUESTION and cast.is_voice(addressee):
                self.same_as[addressee] = called
            elif cast.is_only_called[called]:
                self.same_as[called] = addressee
                has_name[addressee] |= has_name[called]
                if not cast.is_voice(addressee):
                    self.vocative_links[max(called, addressee)] = [Option(min(called, addressee), score)]
