"""The filter `lenient`, which the first default model was trained behind."""

from ..candidates.filters import Reason, is_too_far_ahead, is_too_far_back, points_ahead, with_binding
from ..grammar.clauses import Function
from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.pronouns import Kind
from ..support.arrays import Array, first_true, one_of
from ..support.registry import register


@register("filter", "legacy.lenient")
def lenient(markables: Markables, anaphor: Array, candidate: Array) -> Array:
    """Filter by binding, and by an agreement that allows for tagging errors and natural gender."""
    m = markables
    kind, form = m.kind[anaphor], m.form[candidate]
    is_object = one_of(m.function, Function.ACCUSATIVE, Function.DATIVE)
    reasons = {
        Reason.IMPERSONAL: m.is_impersonal[anaphor],
        Reason.NO_ENTITY: m.has_generic_owner[anaphor],
        Reason.PERSON: form == Form.OTHER_PERSON,
        Reason.AGREEMENT: m.possible[anaphor] & m.possible[candidate] == 0,
        Reason.CONTAINS_ANAPHOR: (m.start[candidate] <= m.head[anaphor])
        & (m.head[anaphor] < m.end[candidate]),
        Reason.CO_ARGUMENT: (m.binder[anaphor] == candidate)
        & (kind != Kind.POSSESSIVE)
        & is_object[anaphor]
        & (m.clause[anaphor] == m.clause[candidate]),
        Reason.POSITION: is_too_far_ahead(m, anaphor, candidate) | is_too_far_back(m, anaphor, candidate),
        Reason.POINTS_AHEAD: points_ahead(m, anaphor, candidate),
        Reason.NO_ANTECEDENT_FORM: one_of(form, Form.REFLEXIVE, Form.RELATIVE, Form.DEMONSTRATIVE)
        | ((kind == Kind.RELATIVE) & (form == Form.POSSESSIVE)),
    }
    return with_binding(m, anaphor, candidate, first_true(reasons))
