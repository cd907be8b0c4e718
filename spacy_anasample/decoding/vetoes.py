"""Entities as they grow, and what keeps two of them apart."""

import re
from dataclasses import dataclass

import numpy as np

from ..candidates.filters import Reason
from ..grammar.agreement import ANY, NEUTER, PLURAL, SINGULAR
from ..grammar.copulas import predicate_noun
from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.names import Bearer
from ..grammar.persons import Person
from ..grammar.rivals import rivals
from ..grammar.sureness import sureness
from ..grammar.turns import turns_of
from ..grammar.words import WORDS


@dataclass(slots=True, eq=False)
class Growing:
    """An entity so far. Gender and number are bit sets, as in `grammar.agreement`."""

    rows: list[int]
    grammatical: int  # what its nouns allow: `das Kind` allows `es`
    natural: int  # what it can be itself: `er` and `sie`, until one of them is used
    is_settled: bool  # a person's name or a pronoun has narrowed `natural`
    is_person: bool
    has_noun: bool
    person_named: Bearer | None
    addressed_in: int | None  # the voice of its latest polite form
    contrast: tuple[str, str] | None = None  # `link` and `Motor`
    role: Bearer | None = None  # in a play, the name of its headings

    @property
    def allowed(self) -> int:
        """What a pronoun for it may be."""
        return self.grammatical | self.natural


def _numbers(values: int) -> int:
    return values & PLURAL | (SINGULAR if values & SINGULAR else 0)


class Entities:
    """The entity of each markable. One that nothing has joined is alone in its own."""

    def __init__(self, m: Markables) -> None:
        self._m, self._of = m, dict[int, Growing]()
        self._values, self._is_person = (column.tolist() for column in m.shared(sureness))
        self._forms, self._likely, self._is_noun = (
            m.form.tolist(),
            m.likely.tolist(),
            m.is_noun_phrase.tolist(),
        )
        self._rivals = rivals(m)
        if m.parse.headings:
            for row in np.flatnonzero(m.shared(turns_of).is_heading & m.in_play).tolist():
                self[row].role = m.bearers.get(row)

    def __getitem__(self, row: int) -> Growing:
        return self._of.get(row) or self._of.setdefault(row, self._alone(row))

    def _alone(self, row: int) -> Growing:
        m, form, values, is_person = self._m, self._forms[row], self._values[row], self._is_person[row]
        if not self._is_noun[row]:
            if m.is_es[row] and predicate_noun(m.clauses, m.phrases[row].head) >= 0:
                values = SINGULAR  # `es ist ein Roman` may be said of anything, so the scorer decides
            voice = int(m.parse.voices[m.head[row]]) if m.person[row] == Person.POLITE else None
            return Growing(
                [row], 0, ANY if form == Form.OTHER_PRONOUN else values, True, False, False, None, voice
            )
        if form == Form.NAME and is_person:
            is_titled = m.parse.tags[m.phrases[row].head] == "NN" and m.article[row]  # das Kind Anna
            return Growing(
                [row], self._likely[row] if is_titled else 0, values, True, True, True, m.bearers[row], None
            )
        grammatical = self._likely[row] if is_person else values
        return Growing([row], grammatical, values, False, is_person, True, None, None, self._contrast(row))

    def _contrast(self, row: int) -> tuple[str, str] | None:
        parse, head = self._m.parse, self._m.phrases[row].head
        stem = re.sub("e[mnrs]?$", "", parse.lower[head - 1])
        is_contrast = self._m.phrases[row].start < head and stem in WORDS["contrasts"]
        return (stem, parse.lemmas[head]) if is_contrast else None

    def all(self) -> list[Growing]:
        """The entities with more than one mention."""
        return [entity for row, entity in self._of.items() if entity.rows[0] == row and len(entity.rows) > 1]

    def disagree(self, one: Growing, other: Growing) -> bool:
        """Two nouns need only the same number: `die Firma` can be `der Konzern`."""
        if not (one.has_noun and other.has_noun):
            return not one.allowed & other.allowed
        are_known_people = one.is_settled and other.is_settled and one.is_person and other.is_person
        return not (
            one.natural & other.natural if are_known_people else _numbers(one.allowed) & other.allowed
        )

    def are_rivals(self, one: Growing, other: Growing) -> bool:
        """Whether any two of their mentions are arguments of one verb, or a phrase and its part."""
        small, large = (one, other) if len(one.rows) <= len(other.rows) else (other, one)
        return any(self._of.get(rival) is large for row in small.rows for rival in self._rivals.get(row, ()))

    def veto(self, one: Growing, other: Growing) -> Reason:
        """Why two entities cannot be one, or `Reason.KEPT`."""
        if self.disagree(one, other):
            return Reason.AGREEMENT
        if self.are_rivals(one, other):
            return Reason.CO_ARGUMENT
        (adjective, noun), (other_adjective, other_noun) = (
            one.contrast or ("", ""),
            other.contrast or ("", ""),
        )
        if noun == other_noun and adjective != other_adjective:
            return Reason.CONTRAST
        if one.role and other.role and one.role is not other.role:
            return Reason.OTHER_NAME
        first, second = one.person_named, other.person_named
        if first and second and first is not second and min(len(first.words), len(second.words)) > 1:
            return Reason.OTHER_NAME
        return Reason.KEPT

    def join(self, one: Growing, other: Growing) -> Growing:
        """Make two entities one."""
        small, large = (one, other) if len(one.rows) <= len(other.rows) else (other, one)
        if small is large:
            return large
        large.natural, large.is_settled = _natural_of_both(one, other)
        large.grammatical |= small.grammatical
        large.is_person |= small.is_person
        large.has_noun |= small.has_noun
        large.person_named = large.person_named or small.person_named
        large.addressed_in = one.addressed_in if one.addressed_in is not None else other.addressed_in
        large.contrast = large.contrast or small.contrast
        large.role = large.role or small.role
        large.rows += small.rows
        self._of.update(dict.fromkeys(small.rows, large))
        return large


def _natural_of_both(one: Growing, other: Growing) -> tuple[int, bool]:
    shared = one.natural & other.natural
    if one.has_noun != other.has_noun:
        noun, pronoun = (one, other) if one.has_noun else (other, one)
        # `das Kind ... es` says nothing of the child, nor `die Firma ... sie` of the firm.
        only_agrees = pronoun.natural & noun.grammatical & (NEUTER if noun.is_person else ANY)
        return (shared, True) if shared and not only_agrees else (noun.natural, noun.is_settled)
    if one.is_settled and other.is_settled:
        return shared or other.natural, True
    settled = [entity.natural for entity in (one, other) if entity.is_settled and entity.is_person]
    return (settled[0], True) if settled else (one.natural | other.natural, False)
