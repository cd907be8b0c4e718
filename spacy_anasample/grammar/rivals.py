"""Markables that cannot be one entity: two arguments of a verb, a phrase and its parts, and contrasts."""

import re
from collections import defaultdict

import numpy as np

from ..support.arrays import Array, one_of
from .clauses import ClauseType, Function
from .forms import Form
from .lexicon import lexicon
from .markables import Markables
from .parse import tokens_where
from .words import WORDS

# No real clause has more arguments and conjuncts; the bound keeps long lists linear.
MAX_RIVALS = 12
_NARROWING = ("von", "nach", "in", "aus")


def verb_arguments(m: Markables) -> Array:
    """For each third-person subject and object, the clause that it is an argument of. Else -1."""
    is_argument = one_of(m.function, Function.SUBJECT, Function.ACCUSATIVE, Function.DATIVE)
    is_argument &= ~one_of(m.form, Form.REFLEXIVE, Form.POSSESSIVE, Form.OTHER_PERSON) & ~m.is_es
    clauses = np.where(is_argument, m.clause, -1)
    for row in np.flatnonzero(is_argument).tolist():
        role, clause = m.roles[row], m.clauses.around(m.phrases[row].head)
        # The parser often takes a copula's predicate for an object.
        is_equation = role.function == Function.ACCUSATIVE and m.parse.lemmas[clause.verb] in WORDS["copulas"]
        if is_equation or m.parse.tags[role.governor][:1] != "V":
            clauses[row] = -1
    return clauses


def _governors(m: Markables) -> Array:
    return np.array([role.governor for role in m.roles], dtype=np.int64)


def _conjunctions_before(m: Markables) -> Array:
    return np.asarray(np.searchsorted(list(tokens_where(m.parse.deps, {"cd"})), m.head))


def are_co_arguments(m: Markables, one: Array, other: Array) -> Array:
    """For two arrays of rows, which are different arguments of one verb, or conjuncts in them."""
    clauses = m.shared(verb_arguments)
    is_together = (clauses[one] >= 0) & (clauses[one] == clauses[other])
    one, other = one[is_together], other[is_together]
    # Two objects under one auxiliary may belong to two verbs: `hat ihr gedankt und sie gelobt`.
    governors, conjunctions = m.shared(_governors), m.shared(_conjunctions_before)
    has_subject = (m.function[one] == Function.SUBJECT) | (m.function[other] == Function.SUBJECT)
    # Only a subject surely reaches over an `und`, behind which the parser may have missed a verb.
    is_within_reach = (conjunctions[one] == conjunctions[other]) | (
        m.function[np.minimum(one, other)] == Function.SUBJECT
    )
    is_within_reach &= has_subject | (governors[one] == governors[other])
    is_together[is_together] = (m.function[one] != m.function[other]) & is_within_reach
    return np.asarray(is_together)


def is_main_subject(m: Markables, row: int) -> bool:
    """Whether a markable is the subject of a main clause, and so no cataphor: `Er hofft, dass Paul kommt`."""
    clause = m.clauses.around(m.phrases[row].head)
    return bool(m.function[row] == Function.SUBJECT) and clause.depth == 0 and clause.type == ClauseType.MAIN


def are_nested(m: Markables, one: Array, other: Array) -> Array:
    """For two arrays of rows, in which pairs one holds the other's head."""

    def holds(outer: Array, inner: Array) -> Array:
        flags: Array = (m.start[outer] <= m.head[inner]) & (m.head[inner] < m.end[outer])
        return flags

    return holds(one, other) | holds(other, one)


def rivals(m: Markables) -> dict[int, list[int]]:
    """For each markable that has any, those that it cannot corefer with. The relation goes both ways."""
    clauses, rows = m.shared(verb_arguments), np.arange(len(m))
    arguments = rows[clauses >= 0][clauses[clauses >= 0].argsort(kind="stable")]
    conjunct_of = np.full(len(m), -1)
    for row in np.flatnonzero(m.is_coordination).tolist():
        conjunct_of[[m.simple_at.get(head, row) for head in m.phrases[row].conjuncts]] = row
    found: defaultdict[int, list[int]] = defaultdict(list)
    for step in range(1, min(MAX_RIVALS, len(m))):
        early, late = rows[:-step], rows[step:]
        are_conjuncts = (conjunct_of[early] >= 0) & (conjunct_of[early] == conjunct_of[late])
        is_apart = are_nested(m, early, late) | are_conjuncts
        share_verb = are_co_arguments(m, arguments[:-step], arguments[step:])
        ones = np.concatenate([early[is_apart], arguments[:-step][share_verb]]).tolist()
        others = np.concatenate([late[is_apart], arguments[step:][share_verb]]).tolist()
        for one, other in zip(ones, others, strict=True):
            found[one].append(other)
            found[other].append(one)
    return dict(found)


def contrast_of(m: Markables, row: int) -> dict[str, str]:
    """What tells a thing from others with its noun, by the sort of attribute.

    `der linke Motor`, `der Zug nach Bremen`, `das Haus des Pfarrers` and `Box 2` each have one entry.
    """
    parse, phrase, found = m.parse, m.phrases[row], {}
    noun, stem = parse.lemmas[phrase.head], re.sub("e[mnrs]?$", "", parse.lower[phrase.head - 1])
    if phrase.start < phrase.head and stem in WORDS["contrasts"]:
        found[f"{noun} adjective"] = stem
    if parse.tag_at(after := parse.after(phrase.head)) == "CARD" and after < phrase.end:
        found[f"{noun} number"] = parse.lower[after]
    if m.is_human[row]:
        return found
    for other in range(row + 1, min(row + 3, len(m))):
        is_genitive = m.function[other] == Function.GENITIVE and m.container[other] == row
        preposition = parse.word_at(after) if m.roles[other].preposition == after else ""
        if m.form[other] == Form.NAME and (is_genitive or preposition in _NARROWING):
            found[f"{noun} {preposition} name"] = str(m.identity[other])
        elif is_genitive and m.is_human[other]:
            found[f"{noun} owner"] = lexicon().base_noun(parse.lemmas[m.head[other]])[:4]
    return found
