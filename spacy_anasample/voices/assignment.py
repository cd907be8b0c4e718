"""Join `ich`, `du`, polite `Sie` and `wir` to the speakers and addressees of their turns."""

from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

import numpy as np

from ..candidates.ranking import Option
from ..decoding.assembly import Decisions
from ..decoding.resolution import Speech
from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.persons import Person
from ..grammar.turns import TurnKind
from .cast import NOBODY, Cast
from .firms import employers
from .roles import Roles, Voice


def add_voices(m: Markables, decided: Decisions, threshold: float) -> None:
    """Extend a decoder's decisions on third persons by the speakers, and by the first and second persons."""
    spoken = [number for number, turn in enumerate(m.turns) if turn.kind != TurnKind.NARRATION]
    persons = m.person.copy()
    persons[list(decided.polite)] = Person.POLITE
    voiced = np.flatnonzero(persons != Person.THIRD).tolist()
    if not len(m) or not (spoken or voiced):
        decided.speeches = [Speech(turn, -1, -1, 0.0) for turn in spoken]
        return
    roles = Roles(Cast(m, decided.sets), threshold)
    meaning = _Meaning(roles, threshold)
    meant = {row: meaning.of(row, Person(persons[row])) for row in voiced}
    members = _join(roles, meant, decided, threshold)

    def mention_of(voice: Voice) -> int:
        entity = roles.root(voice.entity)
        return next(iter(members.get(entity, ())), entity if entity < len(m) else -1)

    decided.sets = [rows for rows in members.values() if len(rows) > 1]
    for turn in spoken:
        speaker, addressee = mention_of(roles.speakers[turn]), mention_of(roles.addressees[turn])
        addressee = -1 if addressee == speaker else addressee
        decided.speeches.append(Speech(turn, speaker, addressee, roles.speakers[turn].score))


def _join(
    roles: Roles, meant: dict[int, Voice], decided: Decisions, threshold: float
) -> dict[int, list[int]]:
    """Link each first and second person, and give the mentions of each entity afterwards."""
    size = len(roles.cast.m)
    members = defaultdict(list, {min(rows): list(rows) for rows in decided.sets})
    with_reflexives = {row: members.pop(row, [row]) for row in meant}
    for entity in {*roles.same_as, *roles.same_as.values(), *(voice.entity for voice in meant.values())}:
        if entity < size and entity not in members and entity not in meant:
            members[entity] = [entity]
    for entity in roles.same_as:
        members[roles.root(entity)] += members.pop(entity, [])
    for row, voice in meant.items():
        own = members[roles.root(voice.entity)]
        own += with_reflexives[row]
        if own[0] != row and voice.score >= threshold:
            decided.chosen[row] = [Option(voice.row if voice.row >= 0 else own[0], voice.score)]
    decided.chosen |= roles.vocative_links
    return members


class _Meaning:
    """Tells whom each first or second person stands for."""

    def __init__(self, roles: Roles, threshold: float) -> None:
        self._roles, self._cast, self._m, self._threshold = roles, roles.cast, roles.cast.m, threshold
        self._nameless: dict[tuple[int, Person], int] = {}  # the first `du` or `wir` of each turn

    def of(self, row: int, person: Person) -> Voice:
        """Where that is not known, the word stands for the same as its like in the turn."""
        turn = int(self._m.turn[row])
        if person == Person.SPEAKER:
            voice = self._of_ich(turn)
        elif person == Person.SPEAKERS:
            voice = self._of_wir(turn)
        else:
            voice = self._of_you(row, person)
        if voice.entity == NOBODY or voice.score < self._threshold:
            return Voice(self._nameless.setdefault((turn, person), row))
        return voice

    def _of_ich(self, turn: int) -> Voice:
        """A firm or a crowd may speak, but whoever says `ich` for it is nameless."""
        speaker, own = self._roles.speakers[turn], self._cast.voice_of(turn)
        return speaker if self._roles.root(own) == self._roles.root(speaker.entity) else Voice(own)

    @cached_property
    def _employers(self) -> dict[int, int]:
        return employers(self._cast)

    def _of_wir(self, turn: int) -> Voice:
        cast, speaker = self._cast, self._roles.speakers[turn]
        if cast.is_organisation[speaker.entity] or cast.is_plural[speaker.entity]:
            return speaker
        if (
            cast.kinds[turn] == TurnKind.QUOTATION
            and (firm := self._employers.get(speaker.entity)) is not None
        ):
            return Voice(int(cast.entity[firm]), firm, speaker.score)
        return Voice(NOBODY)

    def _of_you(self, row: int, person: Person) -> Voice:
        """`du` is one person, `ihr` is not, and `Sie` may be either."""
        cast, roles, addressee = self._cast, self._roles, self._addressed_by(row)
        is_one = cast.is_person[addressee.entity] and not cast.is_plural[addressee.entity]
        fits = person == Person.POLITE or is_one == (person == Person.ADDRESSEE)
        is_speaker = roles.root(addressee.entity) == roles.root(roles.speakers[self._m.turn[row]].entity)
        return addressee if fits and not is_speaker else Voice(NOBODY)

    def _addressed_by(self, row: int) -> Voice:
        """A long turn may change its addressee: whoever was last called by name in the paragraph counts."""
        m, turn = self._m, int(self._m.turn[row])
        vocatives = self._roles.vocatives.get(turn, [])
        earlier = bisect_right(vocatives, m.sentence[row], key=m.sentence.__getitem__)
        if earlier and m.turn_kind[row] != TurnKind.QUOTATION:
            called = vocatives[earlier - 1]
            is_near = m.parse.paragraphs[m.head[called]] == m.parse.paragraphs[m.head[row]]
            if m.form[called] == Form.NAME and is_near:
                return Voice(int(self._cast.entity[called]), called)
        return self._roles.addressees[turn]
