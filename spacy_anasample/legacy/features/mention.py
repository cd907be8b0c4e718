"""Features of one markable, whether it is the anaphor or the candidate."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...grammar.clauses import Clause, ClauseType, Function
from ...grammar.forms import Article, Form
from ...grammar.lexicon import Trait, lexicon
from ...grammar.markables import Markables
from ...grammar.parse import Parse
from ...grammar.pronouns import Kind
from ...scoring.features.table import FeatureTable
from ...scoring.features.vocabulary import Vocabulary
from ...support.arrays import Array, int_columns, one_of, product
from .grammar import MEANING_TRAITS, preferences

_CASES = {"Nom": 1, "Acc": 2, "Dat": 3, "Gen": 4}
_ENTITIES = {"PER": 1, "ORG": 2, "LOC": 3, "MISC": 4}
_CONTRACTED = {"im": "in", "ins": "in", "am": "an", "vom": "von", "zum": "zu", "zur": "zu", "beim": "bei"}
_PRONOUNS = [
    "er",
    "ihn",
    "ihm",
    "sie",
    "ihr",
    "ihnen",
    "es 's ’s",
    "sein seine seinem seinen seiner seines",
    "ihre ihrem ihren ihrer ihres",
    "der den dem",
    "die denen",
    "das",
    "dessen deren derer",
    "dieser diese dieses diesem diesen",
    "jener jene jenes jenem jenen",
    "man",
    "wer jeder jede jemand niemand keiner",
]
_PRONOUN_NUMBERS = {word: number for number, words in enumerate(_PRONOUNS, 1) for word in words.split()}


def _describe_clause(parse: Parse, clause: Clause, speech_verbs: frozenset[str]) -> tuple[int, ...]:
    return (
        clause.type,
        clause.depth,
        clause.parent,
        clause.first_conjunct,
        clause.passive,
        clause.predicate != clause.verb,
        clause.lemma in speech_verbs,
        parse.morphs[clause.head].mood == "Sub",
        parse.morphs[clause.head].tense == "Past",
        clause.subject,
        parse.word_at(clause.subject) in ("das", "dies", "es"),
    )


class Mentions:
    """Columns about markables that several groups of features share."""

    def __init__(self, markables: Markables, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.markables = m = markables
        parse = m.parse
        heads, which = np.unique(m.clause, return_inverse=True)
        clauses = list(map(m.clauses.around, heads.tolist()))
        self.clauses = list(map(clauses.__getitem__, which.tolist()))
        speech_verbs = frozenset(vocabulary.speech_verbs)
        columns = int_columns([_describe_clause(parse, clause, speech_verbs) for clause in clauses], 11)
        (
            self.clause_type, self.clause_depth, self.parent_clause, self.first_clause, self.passive,
            self.copula, self.speech, self.subjunctive, self.past, subject, presents,
        ) = columns[:, which]  # fmt: skip
        prepositions = {word: number for number, word in enumerate(vocabulary.prepositions, 2)}
        prepositions |= {short: prepositions.get(full, 1) for short, full in _CONTRACTED.items()}
        self.before_verb, self.is_presented = m.head < m.clause, presents * (subject != m.head)
        row_of, lower = lexicon().row, parse.lower
        rows = [
            (
                _PRONOUN_NUMBERS.get(lower[phrase.head], 0),
                _CASES.get(parse.morphs[phrase.head].case, 0),
                _ENTITIES.get(parse.entities[phrase.core[-1]], 0),
                prepositions.get(lower[role.preposition], 1) if role.preposition >= 0 else 0,
                parse.deps[phrase.head] == "cj",
                role.slot,
                row_of(role.selector),
            )
            for phrase, role in zip(m.phrases, m.roles, strict=True)
        ]
        columns = int_columns(rows, 7)
        self.pronoun, self.case, self.entity, self.preposition, self.is_conjunct, self.slot, self.selector = (
            columns
        )
        is_possessive_ihr = (m.form == Form.POSSESSIVE) & (self.pronoun == _PRONOUN_NUMBERS["ihr"])
        self.pronoun[is_possessive_ihr] = _PRONOUN_NUMBERS["ihre"]
        self.is_person = self.entity == _ENTITIES["PER"]
        self.quotation, self.paragraph = parse.quotations[m.head], parse.paragraphs[m.head]
        self.is_subject = m.function == Function.SUBJECT

    @cached_property
    def preference(self) -> Array:
        """For each markable, the direction of the nouns that fit its place."""
        selectors = lexicon().vectors(self.selector)
        wanted = np.zeros_like(selectors)
        for slot, matrix in enumerate(preferences()):
            rows = self.slot == slot
            wanted[rows] = product(selectors[rows], matrix[:-1]) + matrix[-1]
        return wanted

    def modified_by_clause(self, row: int) -> int:
        """The markable that the parser hangs a pronoun's clause on, or -1."""
        m = self.markables
        return m.simple_at.get(m.parse.heads[self.clauses[row].first_conjunct], -1)

    @cached_property
    def noun_behind(self) -> Array:
        """The likely noun behind each relative and demonstrative pronoun, which is no candidate itself."""
        m, nouns = self.markables, np.full(len(self.markables), -1)
        relatives = np.flatnonzero(m.kind == Kind.RELATIVE)
        nouns[relatives] = [self.modified_by_clause(row) for row in relatives.tolist()]
        for row in np.flatnonzero(m.kind == Kind.DEMONSTRATIVE).tolist():
            earlier = (o for o in range(row - 1, max(row - 8, -1), -1) if m.doc[o] == m.doc[row])
            nouns[row] = next((o for o in earlier if m.is_noun_phrase[o] and m.likely[o] & m.likely[row]), -1)
        return nouns

    def columns(self, describe: Callable[["Mentions", int], tuple[int, ...]], rows: Array) -> Array:
        """What `describe` says of each row, as (values, rows)."""
        found = [describe(self, row) for row in rows.tolist()]
        return int_columns(found, len(found[0]))

    @cached_property
    def table(self) -> FeatureTable:
        """One row a markable, for anaphors and candidates alike."""
        m, table = self.markables, FeatureTable()
        table.category("form.form", m.form, len(Form))
        table.category("form.pronoun", self.pronoun, len(_PRONOUNS) + 1)
        table.category("syntax.function", m.function, len(Function))
        table.category("syntax.case", self.case, 5)
        table.category("syntax.clause_type", self.clause_type, len(ClauseType))
        table.category("syntax.clause_depth", self.clause_depth, 3)
        table.category("syntax.preposition", self.preposition, len(self.vocabulary.prepositions) + 2)
        first_of_sentence = np.searchsorted(m.sentence, m.sentence)
        table.category("position.in_sentence", np.arange(len(m)) - first_of_sentence, 4)
        table.numbers("agreement.likely", m.likely[:, None] >> np.arange(4) & 1)
        table.numbers("agreement.tagged", m.tagged[:, None] >> np.arange(4) & 1)
        for name in ("is_conjunct", "passive", "copula", "before_verb", "subjunctive", "past"):
            table.number(f"syntax.{name}", getattr(self, name))
        table.number("discourse.speaks", self.speech * self.is_subject)
        table.number("discourse.quoted", self.quotation > 0)
        return table

    @cached_property
    def noun_table(self) -> FeatureTable:
        """One row a markable, with what matters only of a candidate."""
        m, table = self.markables, FeatureTable()
        embedded = m.container >= 0
        table.category("form.article", m.article, len(Article))
        table.category("form.length", m.end - m.start - 1, 5)
        table.category("meaning.entity", self.entity, 5)
        table.category("syntax.embedding", np.select([embedded & embedded[m.container], embedded], [2, 1]), 3)
        table.number("syntax.in_subject", embedded & self.is_subject[m.container])
        table.number("syntax.has_attribute", np.bincount(m.container + 1, minlength=len(m) + 1)[1:] > 0)
        table.number("syntax.first_conjunct", np.append(m.is_coordination[1:], False))
        table.number("discourse.presented", self.is_presented)
        table.number("meaning.unknown", m.is_noun_phrase & (m.word == 0))
        table.numbers("meaning.class", m.traits[:, MEANING_TRAITS])
        table.number("meaning.frequency", m.traits[:, Trait.FREQUENCY])
        return table

    @cached_property
    def topic_table(self) -> FeatureTable:
        """Signs that a phrase brings in something to talk about, or does not."""
        m, table = self.markables, FeatureTable()
        table.number("form.adjective", m.is_adjective)
        table.number("position.ends_sentence", np.append(m.sentence[1:] != m.sentence[:-1], True))
        table.number("syntax.copula_subject", self.is_subject * self.copula)
        table.number("syntax.announces_clause", m.announces_clause)
        table.number("syntax.has_predicate_noun", m.predicate >= 0)
        introduces = one_of(self.selector, lexicon().row("haben"), lexicon().row("geben"))
        table.number("syntax.introduced", introduces & (m.function == Function.ACCUSATIVE))
        return table
