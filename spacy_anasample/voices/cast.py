"""The entities of a batch, as people who might speak or be spoken to."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..grammar.agreement import FEMININE, MASCULINE, PLURAL
from ..grammar.forms import Form
from ..grammar.lexicon import Trait
from ..grammar.markables import Markables
from ..grammar.persons import Person
from ..grammar.speech import named_speakers, row_of_label, vocatives
from ..grammar.sureness import sureness
from ..grammar.turns import TurnKind
from ..support.arrays import Array, one_of
from .letters import greeted, signed

NOBODY = -1
_INANIMATE = [Trait.PLACE, Trait.THING, Trait.TIME, Trait.ABSTRACT]


def is_organisation(m: Markables) -> Array:
    """Each noun phrase for a firm, a party or another body."""
    is_tagged = np.array([m.parse.entities[phrase.core[-1]] == "ORG" for phrase in m.phrases], dtype=bool)
    is_body = is_tagged | (m.traits[:, Trait.GROUP] > 0.5)
    return np.asarray(m.is_noun_phrase & is_body & ~m.is_human & ~m.shared(sureness).is_person)


def _is_said_to_speak(m: Markables) -> Array:
    """Each noun phrase after `sagte` that is not known for a thing: an animal, or a strange name."""
    is_inanimate = m.traits[:, _INANIMATE].sum(axis=1) > 0.5
    is_reported = np.isin(np.arange(len(m)), m.shared(named_speakers).named)
    is_name = (m.form == Form.NAME) & np.array([m.parse.entities[head] != "LOC" for head in m.head.tolist()])
    return np.asarray(m.is_noun_phrase & is_reported & (is_name | ~is_inanimate) & ~m.shared(is_organisation))


def _is_human(m: Markables) -> Array:
    """Each noun phrase for people. The tagger also takes an `Aal` for a person, so that is not enough."""
    is_common = (m.traits[:, Trait.HUMAN] < 0.3) & (
        m.traits[:, Trait.ANIMAL : Trait.ABSTRACT + 1].sum(axis=1) > 0.5
    )
    is_doubtful = is_common & np.array([len(phrase.core) == 1 for phrase in m.phrases]) & ~m.shared(vocatives)
    return np.asarray(m.is_noun_phrase & (m.is_human | (m.shared(sureness).is_person & ~is_doubtful)))


class Cast:
    """An entity is known by the row of its first mention, and the nameless voice of a turn by `voice_of`.

    The columns `is_person` to `gender` have a row for each such number, and a last one for `NOBODY`.
    """

    def __init__(self, m: Markables, sets: Iterable[Sequence[int]]) -> None:
        self.m, self.size = m, len(m) + len(m.turns) + 1
        self.entity = np.arange(len(m))  # (markables,)
        for rows in sets:
            self.entity[rows] = min(rows)
        self.kinds = np.array([turn.kind for turn in m.turns], dtype=np.int64)  # (turns,)
        self.speaker, self.addressee = np.full((2, len(m.turns)), NOBODY)  # where the text settles them
        self._settle_labelled_turns()
        says_i = m.person == Person.SPEAKER
        own = np.where(self.speaker == NOBODY, self.voice_of(0) + np.arange(len(m.turns)), self.speaker)
        self.entity[says_i] = own[m.turn[says_i]]
        self._describe()
        named = m.shared(named_speakers).named
        is_reported = (self.kinds == TurnKind.QUOTATION) & (named >= 0)
        reported = self.entity[named[is_reported]]
        self.speaker[is_reported] = np.where(self.may_speak[reported], reported, NOBODY)

    def voice_of(self, turn: int) -> int:
        """The number of whoever speaks a turn, for as long as nobody is known to."""
        return len(self.m) + turn

    def is_voice(self, entity: int) -> bool:
        """Whether a number is one of `voice_of`."""
        return entity >= len(self.m)

    def agree(self, one: int, other: int) -> bool:
        """Whether two entities have the same number, and no two different genders."""
        genders = {int(self.gender[one]), int(self.gender[other])} - {0}
        return bool(self.is_plural[one] == self.is_plural[other]) and len(genders) < 2

    def _settle_labelled_turns(self) -> None:
        m, named, roles = self.m, self.m.shared(named_speakers).named, dict[tuple[int, int], int]()
        greetings, signatures = greeted(m), signed(m)
        for number, turn in enumerate(m.turns):
            if turn.kind == TurnKind.QUOTATION:
                continue
            speaker = named[number] if named[number] >= 0 else signatures.get(number, -1)
            addressee = row_of_label(m, turn.addressee) if turn.addressee >= 0 else greetings.get(number, -1)
            self.speaker[number] = self.entity[speaker] if speaker >= 0 else self.voice_of(number)
            self.addressee[number] = self.entity[addressee] if addressee >= 0 else NOBODY
            if turn.kind in (TurnKind.QUESTION, TurnKind.ANSWER):  # each has one voice in its Doc
                doc = int(m.parse.doc_of[turn.start])
                self.speaker[number] = roles.setdefault((doc, turn.kind), self.voice_of(number))
        for number in np.flatnonzero(one_of(self.kinds, TurnKind.QUESTION, TurnKind.ANSWER)).tolist():
            other = TurnKind.ANSWER if self.kinds[number] == TurnKind.QUESTION else TurnKind.QUESTION
            self.addressee[number] = roles.get((int(m.parse.doc_of[m.turns[number].start]), other), NOBODY)

    def count(self, flags: Array) -> Array:
        """How many flagged mentions each entity has."""
        return np.bincount(self.entity[flags], minlength=self.size)

    def _describe(self) -> None:
        m = self.m
        is_third, nouns = m.person == Person.THIRD, self.count(m.is_noun_phrase)
        is_pronoun_for_person = m.is_personal_or_possessive & ~m.is_es
        self.is_nameless = nouns == 0
        self.is_person = np.where(
            self.is_nameless, self.count(is_pronoun_for_person) > 0, 3 * self.count(_is_human(m)) >= nouns
        )
        is_thing = (
            (m.form == Form.COMMON) & (m.traits[:, _INANIMATE].sum(axis=1) > 0.5) & ~m.shared(is_organisation)
        )
        self.has_name = self.count(m.form == Form.NAME) > 0
        self.is_person[: len(m)] &= self.has_name[: len(m)] | ~is_thing  # its first mention would name it
        self.is_person |= self.count(_is_said_to_speak(m)) > 0
        self.is_person[len(m) : -1] = True
        self.is_person[self.speaker[self.speaker != NOBODY]] = True
        self.is_organisation = (2 * self.count(m.shared(is_organisation)) > nouns) & ~self.is_person
        self.may_speak = self.is_person | self.is_organisation
        self.is_plural = 2 * self.count(is_third & (m.likely == PLURAL)) > self.count(is_third)
        self.is_only_called = (self.count(is_third & ~m.shared(vocatives)) == 0) & ~self.is_nameless
        men, women = (self.count(is_third & (m.likely == gender)) for gender in (MASCULINE, FEMININE))
        self.gender = np.select([men > women, women > men], [MASCULINE, FEMININE], 0)
