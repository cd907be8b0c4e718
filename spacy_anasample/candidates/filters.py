"""Hard constraints on pairs. A filter gives each pair the first reason that rules it out."""

from collections.abc import Callable
from enum import IntEnum

import numpy as np

from ..grammar.agreement import NEUTER
from ..grammar.clauses import Function
from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.pronouns import Kind
from ..grammar.semantics import semantic_classes
from ..support.arrays import Array, first_true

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


EXPLANATIONS = {
    Reason.PERSON: "not third person",
    Reason.AGREEMENT: "gender or number disagrees",
    Reason.CONTAINS_ANAPHOR: "contains the anaphor",
    Reason.CO_ARGUMENT: "subject of the same verb, which would need a reflexive",
    Reason.NOT_THE_BINDER: "not the subject that binds the reflexive",
    Reason.POSITION: "stands where this kind of pronoun does not look",
    Reason.NO_ANTECEDENT_FORM: "a pronoun that cannot be an antecedent here",
    Reason.IMPERSONAL: "the `es` of an impersonal verb stands for nothing",
    Reason.SEMANTIC_CLASS: "of another semantic class",
    Reason.POINTS_AHEAD: "only announces the clause after it",
    Reason.TOO_FAR: "too many nearer candidates",
}


def strict(markables: Markables, anaphor: Array, candidate: Array) -> Array:
    """The paper's filter: agreement as tagged, and nothing else."""
    return first_true(
        {
            Reason.PERSON: (markables.form[candidate] == Form.OTHER_PERSON)
            & (markables.kind[anaphor] != Kind.REFLEXIVE),
            Reason.AGREEMENT: markables.tagged[anaphor] & markables.tagged[candidate] == 0,
        }
    )


def lenient(markables: Markables, anaphor: Array, candidate: Array) -> Array:
    """Agreement that allows for tagging errors and natural gender, and the rules of binding."""
    m = markables
    kind, form = m.kind[anaphor], m.form[candidate]
    is_binder = m.binder[anaphor] == candidate
    is_object = (m.function == Function.ACCUSATIVE) | (m.function == Function.DATIVE)
    follows = candidate > anaphor
    may_follow = (
        m.is_personal_or_possessive[anaphor]
        & m.stands_alone[candidate]
        & (m.position[candidate] - m.position[anaphor] <= MAX_CATAPHOR_WORDS)
    )
    # The parser often ends a sentence before a relative clause.
    sentences_back = m.sentence[anaphor] - m.sentence[candidate]
    opens_sentence = m.sentence[anaphor - 1] != m.sentence[anaphor]
    too_far_back = (kind == Kind.RELATIVE) & ((sentences_back > opens_sentence) | (anaphor - candidate > 12))
    too_far_back |= (kind == Kind.DEMONSTRATIVE) & (sentences_back > 2)
    reasons = first_true(
        {
            Reason.IMPERSONAL: m.is_impersonal[anaphor],
            Reason.PERSON: form == Form.OTHER_PERSON,
            Reason.AGREEMENT: (m.possible[anaphor] & m.possible[candidate] == 0)
            & (m.restated[anaphor] != candidate),
            Reason.CONTAINS_ANAPHOR: (m.start[candidate] <= m.head[anaphor])
            & (m.head[anaphor] < m.end[candidate]),
            Reason.CO_ARGUMENT: is_binder
            & (kind != Kind.POSSESSIVE)
            & is_object[anaphor]
            & (m.clause[anaphor] == m.clause[candidate]),
            Reason.POSITION: (follows & ~may_follow) | too_far_back,
            Reason.POINTS_AHEAD: (m.announces_clause & m.is_adjective & (m.likely == NEUTER))[candidate]
            & (kind != Kind.RELATIVE),
            Reason.NO_ANTECEDENT_FORM: (form == Form.REFLEXIVE)
            | (form == Form.RELATIVE)
            | (form == Form.DEMONSTRATIVE)
            | ((kind == Kind.RELATIVE) & (form == Form.POSSESSIVE)),
        }
    )
    return np.where(kind == Kind.REFLEXIVE, np.where(is_binder, Reason.KEPT, Reason.NOT_THE_BINDER), reasons)


def cotraining(markables: Markables, anaphor: Array, candidate: Array) -> Array:
    """The filters of Müller, Rapp and Strube (2002)."""
    m, classes = markables, markables.shared(semantic_classes)
    return first_true(
        {
            Reason.POSITION: candidate > anaphor,
            Reason.CONTAINS_ANAPHOR: (m.start[anaphor] < m.end[candidate])
            & (m.start[candidate] < m.end[anaphor]),
            Reason.PERSON: m.form[candidate] == Form.OTHER_PERSON,
            Reason.SEMANTIC_CLASS: (classes[anaphor] != classes[candidate])
            & (classes[anaphor] * classes[candidate] > 0),
            Reason.AGREEMENT: ~m.is_noun_phrase[anaphor] & (m.tagged[anaphor] & m.tagged[candidate] == 0),
        }
    )


FILTERS: dict[str, Callable[[Markables, Array, Array], Array]] = {
    "strict": strict,
    "lenient": lenient,
    "cotraining": cotraining,
}
