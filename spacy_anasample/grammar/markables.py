"""The table of markables: a row for each phrase, and a NumPy column for each of its properties."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from spacy.tokens import Doc, Span

from ..support.arrays import Array, int_columns, one_of
from .agreement import ANY, PLURAL, SINGULAR, Agreement, noun_agreement, pronoun_agreement
from .binding import binder
from .clauses import NOUN_TAGS, Clauses, Function
from .copulas import announces_clause
from .expletives import is_impersonal
from .forms import NOUN_FORMS, PRONOUN_FORMS, Article, Form, article_of, form_of
from .identity import first_of_same_entity, first_of_same_wording
from .known import Entry, Known
from .lexicon import Trait, lexicon
from .name_words import known_match
from .names import join_names, name_agreement
from .parse import MAX_CLIMB
from .persons import Person, has_generic_owner, person_of
from .phrases import find_phrases
from .pronouns import ADVERBS, ES, Kind
from .repairs import repaired_parse
from .turns import find_turns

T = TypeVar("T")
_KINDS_OF_OTHER_PRONOUNS = {
    **dict.fromkeys(ADVERBS, Kind.ADVERB),
    **dict.fromkeys(["das", "dies"], Kind.DEMONSTRATIVE),
    **dict.fromkeys(["beide", "beiden"], Kind.DEFINITE),
}
_NUMBERS_OF_PERSONS = {
    Person.SPEAKER: SINGULAR,
    Person.ADDRESSEE: SINGULAR,
    Person.SPEAKERS: PLURAL,
    Person.ADDRESSEES: PLURAL,
    Person.POLITE: ANY,
}


def _column(values: Sequence[int]) -> Array:
    return np.fromiter(values, np.int64, len(values))


class Markables:
    """The markables of a batch of Docs, in the order of their heads. Columns of rows use -1 for none.

    Each column has the shape (markables,). With `full`, the table is for full coreference: it also has `mein`
    and `darin`, and gives a kind of anaphor to first and second persons and to all but indefinite nouns.
    """

    def __init__(
        self,
        docs: Sequence[Doc],
        span_key: str | None = None,
        *,
        full: bool = False,
        known: Known | None = None,
    ) -> None:
        self.full = full
        self._shared: dict[Any, Any] = {}
        self.parse = parse = repaired_parse(docs, known)
        self.clauses = Clauses(parse)
        self.phrases = phrases = find_phrases(self.clauses, span_key, full)
        extents = [(p.head, p.start, p.end, p.kind) for p in phrases]
        self.head, self.start, self.end, self.kind = int_columns(extents, 4).copy()
        self.doc, self.sentence = parse.doc_of[self.head], parse.sentences[self.head]
        self.turns, self.turn_of_token = find_turns(parse)
        self.turn = self.turn_of_token[self.head]
        self.turn_kind = _column([turn.kind for turn in self.turns])[self.turn]
        self.position = parse.positions[self.head]
        self.is_coordination = _column([bool(p.conjuncts) for p in phrases]).astype(bool)
        self.simple_at = {t: i for i, p in enumerate(phrases) if not p.conjuncts for t in p.core}
        self.simple_at.update({p.head: i for i, p in enumerate(phrases) if not p.conjuncts})
        self.coordination_at = {t: i for i, p in enumerate(phrases) if p.conjuncts for t in p.core}

        self.roles = [self.clauses.role(p.head) for p in phrases]
        self.function = _column([role.function for role in self.roles])
        self.clause = _column([self.clauses.of[p.head] for p in phrases])
        articles = [article_of(parse, p) for p in phrases]
        self.article = _column([article for article, _ in articles])
        self.bearers, self.names = join_names(parse, phrases, self.article.tolist())
        self.known = self._known_entries() if parse.known else {}
        self.form = _column([form_of(self.clauses, p, i in self.bearers) for i, p in enumerate(phrases)])
        self.is_noun_phrase = one_of(self.form, *NOUN_FORMS)
        self.is_pronoun = one_of(self.form, *PRONOUN_FORMS)
        self.is_personal_or_possessive = one_of(self.form, Form.PERSONAL, Form.POSSESSIVE)
        self.stands_alone = self.is_noun_phrase | (self.form == Form.OTHER_PRONOUN)  # needs no antecedent
        is_definite = one_of(self.article, Article.DEFINITE, Article.DEMONSTRATIVE)
        self.kind[(self.form == Form.COMMON) & is_definite] = Kind.DEFINITE
        self.kind[self.form == Form.NAME] = Kind.NAME
        self.is_es = _column([parse.lower[p.head] in ES for p in phrases]).astype(bool)
        agreement = [self._agreement(i, determiner) for i, (_, determiner) in enumerate(articles)]
        self.tagged, self.likely, self.possible = int_columns(agreement, 3)
        for row, entry in self.known.items():
            if entry.gender:  # a noun also keeps its own: `das Fräulein` is `es` or `sie`
                self.possible[row] = entry.gender | (self.likely[row] if self.article[row] else 0)
                self.likely[row] = entry.gender
        if full:
            self._add_further_kinds()

    def _known_entries(self) -> dict[int, Entry]:
        """For each mention of an entity that the user knows, its entry."""
        found = {}
        for row, phrase in enumerate(self.phrases):
            if match := known_match(self.parse, phrase):
                found[row] = match.alias.entry
            elif row in self.bearers and (entry := self.bearers[row].entry):
                found[row] = entry
        return found

    def _add_further_kinds(self) -> None:
        words = [self.parse.lower[head] for head in self.head.tolist()]
        is_adverb = np.array([word in ADVERBS for word in words], dtype=bool) & ~self.is_coordination
        self.form[is_adverb] = Form.OTHER_PRONOUN
        self.is_noun_phrase &= ~is_adverb
        self.stands_alone &= ~is_adverb
        is_new = one_of(self.article, Article.INDEFINITE, Article.NEGATIVE)
        self.kind[one_of(self.form, Form.COMMON, Form.COORDINATION) & ~is_new] = Kind.DEFINITE
        others = np.flatnonzero(self.form == Form.OTHER_PRONOUN)
        self.kind[others] = _column(
            [_KINDS_OF_OTHER_PRONOUNS.get(words[row], Kind.NONE) for row in others.tolist()]
        )
        self.kind[self.person != Person.THIRD] = Kind.SPEAKER
        for values in (self.tagged, self.likely, self.possible):
            values[is_adverb] = ANY
            for person, number in _NUMBERS_OF_PERSONS.items():
                values[self.person == person] = number

    @cached_property
    def person(self) -> Array:
        """The `Person` of each markable."""
        persons, rows = np.full(len(self), Person.THIRD), np.flatnonzero(self.form == Form.OTHER_PERSON)
        persons[rows] = _column([person_of(self.clauses, token) for token in self.head[rows].tolist()])
        return persons

    def __len__(self) -> int:
        return len(self.phrases)

    def shared(self, derive: Callable[["Markables"], T]) -> T:
        """Derive something from the table once, however many passes ask for it.

        The result must not point back here, or the batch would live on until a garbage collection.
        """
        if derive not in self._shared:
            self._shared[derive] = derive(self)
        return cast(T, self._shared[derive])

    def span(self, row: int) -> Span:
        """A markable in its own Doc."""
        number, phrase = int(self.doc[row]), self.phrases[row]
        offset = self.parse.offsets[number]
        return self.parse.docs[number][phrase.start - offset : phrase.end - offset]

    def largest_at(self, token: int) -> int:
        """The coordination that starts at a token, else its markable, else -1."""
        return self.coordination_at.get(token, self.simple_at.get(token, -1))

    def conjuncts(self, row: int) -> list[int]:
        """The members of a coordination. Any other markable has none."""
        return [self.simple_at[head] for head in self.phrases[row].conjuncts if head in self.simple_at]

    def _among(self, flags: Array, test: Callable[[int], bool]) -> Array:
        """Those of the flagged markables whose head passes a test."""
        passing = flags.copy()
        passing[flags] = [test(head) for head in self.head[flags].tolist()]
        return passing

    def _agreement(self, row: int, determiner: int) -> Agreement:
        phrase = self.phrases[row]
        if row in self.bearers:
            return name_agreement(self.clauses, phrase, determiner, self.bearers[row])
        if not phrase.is_pronoun:
            return noun_agreement(self.clauses, phrase, determiner, is_name=False)
        return pronoun_agreement(self.clauses, phrase.head, phrase.kind)

    @cached_property
    def binder(self) -> Array:
        """For pronouns, the markable that is the understood subject of their clause."""
        rows = np.full(len(self), -1)
        for row in np.flatnonzero(~self.is_noun_phrase & (self.kind != Kind.NONE)).tolist():
            found = self.largest_at(binder(self.clauses, self.phrases[row].head))
            is_unbound = found in (-1, row) and self.phrases[row].kind == Kind.REFLEXIVE
            rows[row] = self._stand_in_subject(row) if is_unbound else found
        return rows

    def _stand_in_subject(self, row: int) -> int:
        """Where the parse shows no subject, the nearest nominative of the sentence, else any phrase."""
        near = [
            other
            for other in range(max(row - MAX_CLIMB, 0), min(row + MAX_CLIMB, len(self)))
            if self.sentence[other] == self.sentence[row]
            and int(self.form[other]) not in (Form.REFLEXIVE, Form.POSSESSIVE)
            and self.roles[other].preposition < 0
        ]

        def unfitness(other: int) -> tuple[bool, int]:
            nominative = self.parse.morphs[self.head[other]].case == "Nom"
            return not (nominative or self.roles[other].function == Function.SUBJECT), abs(other - row)

        return min(near, key=unfitness, default=-1)

    @cached_property
    def is_impersonal(self) -> Array:
        """Each `es` that cannot refer."""
        return self._among(self.is_es, lambda head: is_impersonal(self.clauses, head))

    @cached_property
    def is_no_entity(self) -> Array:
        """`man`, and each `es` that cannot refer."""
        is_man = [self.parse.lower[head] == "man" for head in self.head.tolist()]
        return cast(Array, self.is_impersonal | np.array(is_man, dtype=bool))

    @cached_property
    def has_generic_owner(self) -> Array:
        """Each `sein` that belongs to `man`."""
        flags = (self.form == Form.POSSESSIVE) & (self.binder >= 0) & self.is_no_entity[self.binder]
        return self._among(flags, lambda head: has_generic_owner(self.clauses, head))

    @cached_property
    def may_be_polite(self) -> Array:
        """Each `Sie`, `Ihnen` or `Ihr` that opens a sentence, unless its verb is singular."""
        flags = self.is_personal_or_possessive & (self.likely & PLURAL > 0)
        return self._among(flags, lambda head: self.parse.words[head][0].isupper())

    @cached_property
    def is_adjective(self) -> Array:
        """Each noun that is made of an adjective."""
        flags = self.form == Form.COMMON
        return self._among(flags, lambda head: lexicon().is_adjective(self.parse.lower[head]))

    @cached_property
    def announces_clause(self) -> Array:
        """Each noun that stands for the clause after its copula."""
        flags = one_of(self.function, Function.SUBJECT, Function.PREDICATE) & (self.form == Form.COMMON)
        return self._among(flags, lambda head: announces_clause(self.clauses, head))

    @cached_property
    def predicate(self) -> Array:
        """For the subject of a copula, the noun phrase that says what it is."""
        rows = np.full(len(self), -1)
        for clause in self.clauses.by_head.values():
            if clause.predicate != clause.verb and clause.subject in self.simple_at:
                rows[self.simple_at[clause.subject]] = self.simple_at.get(clause.predicate, -1)
        return np.where(self.is_noun_phrase[rows], rows, -1)

    @cached_property
    def container(self) -> Array:
        """The noun phrase that each markable is embedded in."""
        tags = self.parse.tags
        rows = [
            self.simple_at.get(r.governor, -1) if tags[r.governor] in NOUN_TAGS else -1 for r in self.roles
        ]
        return np.where(_column(rows) == np.arange(len(self)), -1, _column(rows))

    @cached_property
    def identity(self) -> Array:
        """The first markable that is certainly the same entity, by its name or an apposition."""
        return first_of_same_entity(self)

    @property
    def same_by_grammar(self) -> Iterator[tuple[int, int]]:
        """Each markable that repeats a name or is an apposition, with the first one of its identity."""
        rows = np.flatnonzero(self.identity != np.arange(len(self)))
        return zip(rows.tolist(), self.identity[rows].tolist(), strict=True)

    @cached_property
    def wording(self) -> Array:
        """The first markable with the same name, or the same noun in the same number."""
        return first_of_same_wording(self)

    @cached_property
    def word(self) -> Array:
        """The lexicon's row for the head."""
        words, find, exact = self.parse.words, lexicon().row, lexicon().exact_row
        rows = []
        for phrase in self.phrases:
            if self.parse.tags[phrase.head] == "NE":
                rows.append(exact(words[phrase.head]) or exact(words[phrase.core[0]]))
            else:
                rows.append(find(words[phrase.head]) if phrase.kind == Kind.NONE else 0)
        return _column(rows)

    @cached_property
    def is_human(self) -> Array:
        """Each noun that usually names a person."""
        return cast(Array, self.traits[:, Trait.HUMAN] > 0.5)

    @cached_property
    def traits(self) -> Array:
        """What the lexicon knows of each markable's head, in the shape (markables, traits)."""
        traits: Array = lexicon().traits[self.word]
        return traits
