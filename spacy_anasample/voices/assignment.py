"""Give each turn its speaker and addressee, and join `ich`, `du`, polite `Sie` and vocatives to them."""

from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..candidates.ranking import Option
from ..decoding.assembly import Decisions
from ..decoding.chains import BY_GRAMMAR
from ..decoding.resolution import Speech
from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.persons import Person
from ..grammar.speech import named_speakers, vocatives
from ..grammar.turns import TurnKind
from .cast import NOBODY, Cast
from .conversation import Conversation
from .firms import employers
from .ranking import ADDRESSEE, SPEAKER, rank

# Below this share, a speaker or addressee stays nameless.
LEAST_SHARE = 0.35


class Voice(NamedTuple):
    """Someone in a role: the number that `Cast` knows them by, a mention near the turn or -1, and a score."""

    entity: int
    row: int = -1
    score: float = BY_GRAMMAR


def add_voices(m: Markables, decided: Decisions, threshold: float) -> None:
    """Extend a decoder's decisions on third persons by the speakers, and by the first and second persons."""
    if len(m) and (len(m.turns) > len(m.parse.docs) or decided.polite or m.person.any()):
        _Assignment(m, decided, threshold).apply()
    else:
        decided.speeches = [
            Speech(n, -1, -1, 0.0) for n, turn in enumerate(m.turns) if turn.kind != TurnKind.NARRATION
        ]


class _Assignment:
    def __init__(self, m: Markables, decided: Decisions, threshold: float) -> None:
        self._m, self._decided, self._threshold = m, decided, threshold
        self._cast = cast = Cast(m, decided.sets)
        self._same_as: dict[int, int] = {}  # a nameless voice or a vocative, and who that turned out to be
        self._called: defaultdict[int, list[int]] = defaultdict(list)  # the vocatives of each turn
        for row in np.flatnonzero(m.shared(vocatives) & ~m.is_coordination).tolist():
            self._called[int(m.turn[row])].append(row)
        named = m.shared(named_speakers).named.tolist()
        self._speakers = [
            Voice(entity, row) for entity, row in zip(cast.speaker.tolist(), named, strict=True)
        ]
        self._addressees = list(map(Voice, cast.addressee.tolist()))

    def _root(self, entity: int) -> int:
        while entity in self._same_as:
            entity = self._same_as[entity]
        return entity

    def _choose(self) -> None:
        """Where the text has not settled them, take the ranker's best. Nobody addresses themselves."""
        conversation = Conversation(self._cast)
        shares, candidates = rank(conversation), conversation.candidates
        best_first, least = (
            (-shares).argsort(axis=2, kind="stable").tolist(),
            max(self._threshold, LEAST_SHARE),
        )

        def best(role: int, number: int, other_than: int) -> Voice:
            for column in best_first[role][number][:2]:
                entity, score = int(candidates[number, column]), round(float(shares[role, number, column]), 4)
                if entity != NOBODY and entity != other_than and score >= least:
                    return Voice(entity, int(conversation.nearest[number, column]), score)
            return Voice(NOBODY)

        for number, turn in enumerate(conversation.turns.tolist()):
            if self._speakers[turn].entity == NOBODY:
                self._speakers[turn] = best(SPEAKER, number, NOBODY)
            if self._addressees[turn].entity == NOBODY:
                self._addressees[turn] = best(ADDRESSEE, number, self._speakers[turn].entity)
            before = int(conversation.neighbours[number, 0])
            if self._speakers[turn].entity == NOBODY:  # one nameless voice speaks a whole paragraph
                earlier = self._speakers[conversation.turns[before]].entity if before >= 0 else NOBODY
                self._speakers[turn] = Voice(earlier if earlier >= len(self._m) else len(self._m) + turn)

    def _name_voices(self) -> None:
        """The `ich` of a turn is its speaker, and whoever is only ever called is the addressee."""
        cast = self._cast
        for turn, speaker in enumerate(self._speakers):
            voice, entity = len(self._m) + turn, self._root(speaker.entity)
            if entity != voice and cast.is_person[entity] and not cast.is_plural[entity]:
                self._same_as[voice] = entity
        has_name = cast.has_name.copy()
        for turn, rows in self._called.items():
            addressee, called = (
                self._root(self._addressees[turn].entity),
                self._root(int(cast.entity[rows[0]])),
            )
            if addressee in (NOBODY, called) or called == self._root(self._speakers[turn].entity):
                continue
            are_apart = (has_name[called] and has_name[addressee]) or cast.is_plural[
                called
            ] != cast.is_plural[addressee]
            if are_apart or 0 != cast.gender[called] != cast.gender[addressee] != 0:
                continue
            if cast.kinds[turn] == TurnKind.QUESTION and addressee >= len(self._m):
                self._same_as[addressee] = called
            elif cast.is_only_called[called]:
                self._same_as[called] = addressee
                has_name[addressee] |= has_name[called]
                self._link(
                    max(called, addressee), Voice(min(called, addressee), score=self._addressees[turn].score)
                )

    def _link(self, row: int, voice: Voice) -> None:
        if row < len(self._m):
            self._decided.chosen[row] = [Option(voice.row if voice.row >= 0 else voice.entity, voice.score)]

    def _addressed_by(self, row: int) -> Voice:
        """A long turn may change its addressee: whoever was last called by name in the paragraph counts."""
        m, turn = self._m, int(self._m.turn[row])
        place = bisect_right(self._called.get(turn, []), m.sentence[row], key=m.sentence.__getitem__)
        if place and m.turn_kind[row] != TurnKind.QUOTATION:
            called = self._called[turn][place - 1]
            if (
                m.form[called] == Form.NAME
                and m.parse.paragraphs[m.head[called]] == m.parse.paragraphs[m.head[row]]
            ):
                return Voice(int(self._cast.entity[called]), called)
        return self._addressees[turn]

    @cached_property
    def _employers(self) -> dict[int, int]:
        return employers(self._cast)

    def _meant_by(self, row: int, person: int) -> Voice:
        """Whom a first or second person stands for, or nobody."""
        cast, turn = self._cast, int(self._m.turn[row])
        speaker = self._speakers[turn]
        if person == Person.SPEAKER:
            is_speaker = self._root(len(self._m) + turn) == self._root(speaker.entity)
            return speaker if is_speaker else Voice(len(self._m) + turn)
        if person == Person.SPEAKERS:
            if cast.is_organisation[speaker.entity] or cast.is_plural[speaker.entity]:
                return speaker
            firm = self._employers.get(speaker.entity, -1) if cast.kinds[turn] == TurnKind.QUOTATION else -1
            return Voice(int(cast.entity[firm]), firm, speaker.score) if firm >= 0 else Voice(NOBODY)
        addressee = self._addressed_by(row)
        is_one = cast.is_person[addressee.entity] and not cast.is_plural[addressee.entity]
        fits = person == Person.POLITE or is_one == (person == Person.ADDRESSEE)
        return (
            addressee
            if fits and self._root(addressee.entity) != self._root(speaker.entity)
            else Voice(NOBODY)
        )

    def apply(self) -> None:
        m, decided = self._m, self._decided
        if (self._cast.kinds != TurnKind.NARRATION).any():
            self._choose()
        self._name_voices()
        persons = m.person.copy()
        persons[list(decided.polite)] = Person.POLITE
        members = defaultdict(list, {min(rows): list(rows) for rows in decided.sets})
        voices, nameless = {}, dict[tuple[int, int], int]()
        for row in np.flatnonzero(persons != Person.THIRD).tolist():
            voice = self._meant_by(row, int(persons[row]))
            if voice.entity == NOBODY or voice.score < self._threshold:
                voice = Voice(nameless.setdefault((int(m.turn[row]), int(persons[row])), row))
            voices[row] = voice
        # A first or second person brings along the `sich` that it binds.
        own = {row: members.pop(row, [row]) for row in voices}
        for entity in {*self._same_as, *self._same_as.values(), *(voice.entity for voice in voices.values())}:
            if entity < len(m) and entity not in members and entity not in voices:
                members[entity] = [entity]
        for entity in self._same_as:
            members[self._root(entity)] += members.pop(entity, [])
        for row, voice in voices.items():
            entity = self._root(voice.entity)
            members[entity] += own[row]
            if (first := members[entity][0]) != row and self._threshold <= voice.score:
                self._link(row, voice._replace(entity=first))
        decided.sets = [rows for rows in members.values() if len(rows) > 1]
        decided.speeches = [
            Speech(turn, self._row_of(speaker, members), self._row_of(addressee, members), speaker.score)
            for turn, (speaker, addressee) in enumerate(zip(self._speakers, self._addressees, strict=True))
            if m.turns[turn].kind != TurnKind.NARRATION
        ]

    def _row_of(self, voice: Voice, members: dict[int, list[int]]) -> int:
        entity = self._root(voice.entity)
        return next(iter(members.get(entity, ())), entity if entity < len(self._m) else -1)
