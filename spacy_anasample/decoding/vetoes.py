"""Entities as they grow, and what keeps two of them apart."""

from dataclasses import dataclass, field
from itertools import pairwise

from ..candidates.filters import Reason
from ..candidates.ranking import Option
from ..grammar.agreement import ANY, NEUTER, PLURAL, SINGULAR
from ..grammar.clauses import Function
from ..grammar.copulas import predicate_noun
from ..grammar.forms import Form
from ..grammar.known import Entry
from ..grammar.markables import Markables
from ..grammar.names import Bearer, are_different_people
from ..grammar.pronouns import Kind
from ..grammar.rivals import contrast_of, rivals
from ..grammar.speech import row_of_label
from ..grammar.sureness import sureness
from .assembly import Decisions


@dataclass(slots=True, eq=False)
class PartialEntity:
    """An entity so far. Gender and number are bit sets, as in `grammar.agreement`."""

    rows: list[int]
    grammatical: int  # what its nouns allow: `das Kind` allows `es`
    natural: int  # what it can be itself: `er` and `sie`, until one of them is used
    is_settled: bool  # a person's name or a pronoun has narrowed `natural`
    is_person: bool = False
    has_noun: bool = True
    names: tuple[Bearer, ...] = ()  # of a person
    contrast: dict[str, str] = field(default_factory=dict)  # as from `contrast_of`
    members: tuple[int, ...] = ()  # of a coordination or a group
    label: Bearer | None = None  # the name that labels its turns
    entry: Entry | None = None  # where the user knows it

    @property
    def allowed(self) -> int:
        """What a pronoun for it may be."""
        return self.grammatical | self.natural

    def is_named_apart_from(self, other: "PartialEntity") -> bool:
        """Whether both are people with names, and grammar has joined none of those."""
        is_shared = any(name is theirs for name in self.names for theirs in other.names)
        return bool(self.names and other.names) and not is_shared


def _numbers(values: int) -> int:
    return values & PLURAL | (SINGULAR if values & SINGULAR else 0)


class Entities:
    """The entity of each markable. One that nothing has joined is alone in its own."""

    def __init__(self, m: Markables) -> None:
        self._m, self._of = m, dict[int, PartialEntity]()
        self._values, self._is_person = (column.tolist() for column in m.shared(sureness))
        self._forms, self._likely = m.form.tolist(), m.likely.tolist()
        self._is_noun = m.is_noun_phrase.tolist()
        self._rivals = rivals(m)
        for turn in m.turns:
            if (row := row_of_label(m, turn.speaker)) >= 0:
                self[row].label = m.bearers.get(row)
        for row, entry in m.known.items():
            self[row].entry = entry
            self.join(self[row], self[int(m.identity[row])])

    def __getitem__(self, row: int) -> PartialEntity:
        return self._of.get(row) or self._of.setdefault(row, self._alone(row))

    def _alone(self, row: int) -> PartialEntity:
        m, form, values, is_person = self._m, self._forms[row], self._values[row], self._is_person[row]
        if not self._is_noun[row]:
            if m.is_es[row] and predicate_noun(m.clauses, m.phrases[row].head) >= 0:
                values = SINGULAR  # `es ist ein Roman` may be said of anything, so the scorer decides
            natural = ANY if form == Form.OTHER_PRONOUN else values
            return PartialEntity([row], 0, natural, is_settled=True, has_noun=False)
        if form == Form.NAME and is_person:
            is_titled = m.parse.tags[m.phrases[row].head] == "NN" and m.article[row]  # das Kind Anna
            grammatical, names = self._likely[row] if is_titled else 0, (m.bearers[row],)
            return PartialEntity([row], grammatical, values, is_settled=True, is_person=True, names=names)
        grammatical = self._likely[row] if is_person else values
        members = tuple(m.conjuncts(row))
        entity = PartialEntity(
            [row], grammatical, values, is_settled=False, is_person=is_person, members=members
        )
        entity.contrast = contrast_of(m, row)
        return entity

    def all(self) -> list[PartialEntity]:
        """The entities with more than one mention."""
        return [entity for row, entity in self._of.items() if entity.rows[0] == row and len(entity.rows) > 1]

    def disagree(self, one: PartialEntity, other: PartialEntity) -> bool:
        """Whether gender or number keep two entities apart. `die Firma` can be `der Konzern`, though."""
        if not (one.has_noun and other.has_noun):
            return not one.allowed & other.allowed
        are_known_people = one.is_settled and other.is_settled and one.is_person and other.is_person
        if are_known_people:
            return not one.natural & other.natural
        return not _numbers(one.allowed) & other.allowed

    def are_rivals(self, one: PartialEntity, other: PartialEntity) -> bool:
        """Whether any two of their mentions are arguments of one verb, or a phrase and its part."""
        small, large = (one, other) if len(one.rows) <= len(other.rows) else (other, one)
        return any(self._of.get(rival) is large for row in small.rows for rival in self._rivals.get(row, ()))

    def is_among_subjects(self, row: int, entity: PartialEntity) -> bool:
        """Whether an object would be one of its own plural subject: `Ralf und Ute kamen. Sie grüßten ihn.`"""
        m = self._m
        if self._forms[row] != Form.PERSONAL or m.function[row] not in (Function.ACCUSATIVE, Function.DATIVE):
            return False
        subject = int(m.binder[row])
        is_own = subject >= 0 and m.clause[subject] == m.clause[row]
        return is_own and any(self[member] is entity for member in self[subject].members)

    def veto(self, one: PartialEntity, other: PartialEntity) -> Reason:
        """Why two entities cannot be one, or `Reason.KEPT`."""
        if self.disagree(one, other):
            return Reason.AGREEMENT
        if self.are_rivals(one, other):
            return Reason.CO_ARGUMENT
        if any(other.contrast.get(sort, value) != value for sort, value in one.contrast.items()):
            return Reason.CONTRAST
        if one.entry and other.entry and one.entry is not other.entry:
            return Reason.OTHER_NAME
        if one.label and other.label and one.label is not other.label:
            return Reason.OTHER_NAME
        if any(are_different_people(name, theirs) for name in one.names for theirs in other.names):
            return Reason.OTHER_NAME
        return Reason.KEPT

    def join(self, one: PartialEntity, other: PartialEntity) -> PartialEntity:
        """Make two entities one."""
        small, large = (one, other) if len(one.rows) <= len(other.rows) else (other, one)
        if small is large:
            return large
        large.natural, large.is_settled = _natural_of_both(one, other)
        large.grammatical |= small.grammatical
        large.is_person |= small.is_person
        large.has_noun |= small.has_noun
        large.names += tuple(name for name in small.names if not any(name is own for own in large.names))
        large.contrast = small.contrast | large.contrast
        large.members = large.members or small.members
        large.label, large.entry = large.label or small.label, large.entry or small.entry
        large.rows += small.rows
        self._of.update(dict.fromkeys(small.rows, large))
        return large


def enforce_known(m: Markables, decided: Decisions) -> None:
    """Whatever a decoder did, make one set of each known entity's mentions, and link each to the one before.

    A set that holds two known entities is parted: each other mention follows its link.
    """
    sets, by_entry = [], dict[tuple[int, Entry], list[int]]()
    alone = set(m.known).difference(*decided.sets)
    for rows in map(sorted, [*decided.sets, *([row] for row in alone)]):
        entries = {row: m.known[row] for row in rows if row in m.known}
        if not entries:
            sets.append(rows)
            continue
        entry = next(iter(entries.values()))
        for row in rows:
            target = decided.chosen[row][0].row if row in decided.chosen else row
            entry = entries.setdefault(row, entries.get(target, entry))
            if entries.get(target, entry) is not entry:
                del decided.chosen[row]
            by_entry.setdefault((int(m.doc[row]), entry), []).append(row)
    decided.sets = [*sets, *by_entry.values()]
    if not m.full:
        return
    for rows in by_entry.values():
        for earlier, row in pairwise(sorted(row for row in rows if row in m.known)):
            if m.function[row] != Function.APPOSITION and m.kind[row] != Kind.NONE:
                decided.chosen[row] = [Option(earlier, 1.0)]


def _natural_of_both(one: PartialEntity, other: PartialEntity) -> tuple[int, bool]:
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
