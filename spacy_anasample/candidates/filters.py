"""Hard constraints on pairs. A filter gives each pair the first reason that rules it out."""

from enum import IntEnum

import numpy as np

from ..grammar.agreement import NEUTER, PLURAL, SINGULAR
from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.persons import Person
from ..grammar.pronouns import NOUN_KINDS, Kind
from ..grammar.rivals import are_co_arguments, are_nested
from ..grammar.semantics import semantic_classes
from ..grammar.speech import addresses_by_title
from ..grammar.sureness import sureness
from ..support.arrays import Array, first_true, one_of
from ..support.registry import register

MAX_CATAPHOR_WORDS = 20


class Reason(IntEnum):
    """Why a pair was ruled out."""

    KEPT = 0
    PERSON = 1
    AGREEMENT = 2
    CONTAINS_ANAPHOR = 3
    CO_ARGUMENT = 4
    NOT_THE_BINDER = 5
    POSITION = 6
    NO_ANTECEDENT_FORM = 7
    TOO_FAR = 8
    IMPERSONAL = 9
    SEMANTIC_CLASS = 10
    POINTS_AHEAD = 11
    NO_ENTITY = 12
    OTHER_NAME = 13
    PREDICATE = 14
    CONTRAST = 15
    SPEAKS = 16


EXPLANATIONS = {
    Reason.PERSON: "not third person",
    Reason.AGREEMENT: "gender or number disagrees",
    Reason.CONTAINS_ANAPHOR: "contains the anaphor",
    Reason.CO_ARGUMENT: "argument of the same verb, which would need a reflexive",
    Reason.NOT_THE_BINDER: "not the subject that binds the reflexive",
    Reason.POSITION: "stands where this kind of pronoun does not look",
    Reason.NO_ANTECEDENT_FORM: "a pronoun that cannot be an antecedent here",
    Reason.IMPERSONAL: "the `es` of an impersonal verb stands for nothing",
    Reason.SEMANTIC_CLASS: "of another semantic class",
    Reason.POINTS_AHEAD: "only announces the clause after it",
    Reason.NO_ENTITY: "`man` and an empty `es` are no entities",
    Reason.OTHER_NAME: "a person with another name",
    Reason.PREDICATE: "only says what the subject is",
    Reason.CONTRAST: "an attribute such as `linke` or `nach Bremen` tells them apart",
    Reason.SPEAKS: "speaks these words, and would say `ich`",
    Reason.TOO_FAR: "too many nearer candidates",
}


@register("filter", "strict")
def strict(markables: Markables, anaphor: Array, candidate: Array) -> Array:
    """The paper's filter: agreement as tagged, and nothing else."""
    return first_true(
        {
            Reason.PERSON: (markables.form[candidate] == Form.OTHER_PERSON)
            & (markables.kind[anaphor] != Kind.REFLEXIVE),
            Reason.AGREEMENT: markables.tagged[anaphor] & markables.tagged[candidate] == 0,
        }
    )


def is_too_far_back(m: Markables, anaphor: Array, candidate: Array) -> Array:
    """Which candidates lie beyond the short reach of a relative, a demonstrative or an adverb."""
    kind, sentences_back = m.kind[anaphor], m.sentence[anaphor] - m.sentence[candidate]
    # The parser often ends a sentence before a relative clause.
    opens_sentence = m.sentence[anaphor - 1] != m.sentence[anaphor]
    is_far = (sentences_back > np.where(opens_sentence, 1, 0)) | (anaphor - candidate > 12)
    flags: Array = (kind == Kind.RELATIVE) & is_far
    flags |= one_of(kind, Kind.DEMONSTRATIVE, Kind.ADVERB) & (sentences_back > 2)
    return flags


def is_too_far_ahead(m: Markables, anaphor: Array, candidate: Array) -> Array:
    """Which candidates follow their anaphor, and cannot be the noun of a cataphor."""
    may_follow = (
        m.is_personal_or_possessive[anaphor]
        & m.stands_alone[candidate]
        & (m.position[candidate] - m.position[anaphor] <= MAX_CATAPHOR_WORDS)
    )
    return np.asarray((candidate > anaphor) & ~may_follow)


def points_ahead(m: Markables, anaphor: Array, candidate: Array) -> Array:
    """Which candidates only announce a clause, as in `Das Schöne ist, dass ...`."""
    announces = m.announces_clause & m.is_adjective & (m.likely == NEUTER)
    return np.asarray(announces[candidate] & (m.kind[anaphor] != Kind.RELATIVE))


def with_binding(m: Markables, anaphor: Array, candidate: Array, reasons: Array) -> Array:
    """The reasons, changed so that a reflexive keeps its binder alone, whatever they said."""
    rows = np.flatnonzero(m.kind[anaphor] == Kind.REFLEXIVE)
    is_binder = m.binder[anaphor[rows]] == candidate[rows]
    reasons[rows] = first_true(
        {Reason.NOT_THE_BINDER: ~is_binder, Reason.NO_ENTITY: m.is_no_entity[candidate[rows]]}
    )
    return reasons


@register("filter", "backward")
def backward(markables: Markables, anaphor: Array, candidate: Array) -> Array:
    """The filter for the encoder: it keeps any earlier mention, and leaves agreement to the decoder."""
    m = markables
    reasons = {
        Reason.IMPERSONAL: m.is_impersonal[anaphor],
        Reason.NO_ENTITY: m.has_generic_owner[anaphor] & (m.sentence[anaphor] != m.sentence[candidate]),
        Reason.POSITION: (m.head[candidate] >= m.head[anaphor]) | is_too_far_back(m, anaphor, candidate),
        Reason.PERSON: m.person[candidate] == Person.SPEAKERS,
        Reason.POINTS_AHEAD: points_ahead(m, anaphor, candidate),
        Reason.NO_ANTECEDENT_FORM: m.form[candidate] == Form.REFLEXIVE,
    }
    return with_binding(m, anaphor, candidate, first_true(reasons))


@register("filter", "sure")
def sure(markables: Markables, anaphor: Array, candidate: Array) -> Array:
    """The default model's filter, for all kinds of mention. Pronouns may look ahead; nouns take nouns."""
    m, values = markables, markables.shared(sureness).values
    kind, form, own, other = m.kind[anaphor], m.form[candidate], values[anaphor], values[candidate]
    is_noun = one_of(m.kind, *NOUN_KINDS)[anaphor]
    numbers = np.where(own & SINGULAR > 0, SINGULAR, 0) | own & PLURAL
    is_addressed = m.may_be_polite[anaphor] & (m.person[candidate] == Person.POLITE)
    described, subjects = np.zeros_like(values), np.flatnonzero((m.predicate >= 0) & (m.form == Form.NAME))
    described[m.predicate[subjects]] = np.where(
        m.form[m.predicate[subjects]] == Form.COMMON, values[subjects], 0
    )
    reasons = {
        Reason.IMPERSONAL: m.is_impersonal[anaphor],
        Reason.NO_ENTITY: m.is_no_entity[candidate]
        | m.has_generic_owner[anaphor] & (m.sentence[anaphor] != m.sentence[candidate]),
        Reason.PERSON: (form == Form.OTHER_PERSON) & ~is_addressed
        | m.shared(addresses_by_title)[anaphor] & (form != Form.OTHER_PERSON),
        Reason.AGREEMENT: np.where(is_noun, numbers, own) & other == 0,
        Reason.CONTAINS_ANAPHOR: are_nested(m, anaphor, candidate),
        Reason.CO_ARGUMENT: are_co_arguments(m, anaphor, candidate),
        Reason.POSITION: is_too_far_ahead(m, anaphor, candidate) | is_too_far_back(m, anaphor, candidate),
        Reason.POINTS_AHEAD: points_ahead(m, anaphor, candidate),
        Reason.PREDICATE: (described[candidate] & own > 0) & (kind != Kind.RELATIVE),
        Reason.NO_ANTECEDENT_FORM: one_of(m.kind, Kind.REFLEXIVE, Kind.ADVERB)[candidate]
        | ((m.kind == Kind.DEMONSTRATIVE) & ~m.is_pronoun)[candidate]
        | (kind == Kind.RELATIVE) & one_of(form, Form.POSSESSIVE, Form.RELATIVE)
        | is_noun & ~m.is_noun_phrase[candidate],
    }
    return with_binding(m, anaphor, candidate, first_true(reasons))


@register("filter", "cotraining")
def cotraining(markables: Markables, anaphor: Array, candidate: Array) -> Array:
    """The filters of Müller, Rapp and Strube (2002)."""
    m, classes = markables, markables.shared(semantic_classes)
    are_classified = (classes[anaphor] > 0) & (classes[candidate] > 0)
    return first_true(
        {
            Reason.POSITION: candidate > anaphor,
            Reason.CONTAINS_ANAPHOR: (m.start[anaphor] < m.end[candidate])
            & (m.start[candidate] < m.end[anaphor]),
            Reason.PERSON: m.form[candidate] == Form.OTHER_PERSON,
            Reason.SEMANTIC_CLASS: are_classified & (classes[anaphor] != classes[candidate]),
            Reason.AGREEMENT: ~m.is_noun_phrase[anaphor] & (m.tagged[anaphor] & m.tagged[candidate] == 0),
        }
    )
