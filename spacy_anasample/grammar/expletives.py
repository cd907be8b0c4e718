"""Constructions whose `es` never refers. The model decides all other cases."""

import re

from .clauses import Clause, Clauses
from .words import WORDS

_WEATHER_VERB = re.compile(f"(ge)?({'|'.join(sorted(WORDS['weather_stems']))})(t|te|e?n)")


def _markers(clauses: Clauses, clause: Clause) -> set[str]:
    """The words that hang on the verb, and the kinds of complement that it has."""
    parse = clauses.parse
    dependants = [child for verb in {clause.head, clause.verb} for child in parse.children.get(verb, ())]
    markers = {parse.lower[child] for child in dependants}
    if clause.has_object and parse.child(clause.verb, "da") < 0:
        markers.add("object")
    if (
        parse.word_at(parse.after(max(clause.verb, clause.subject))) in (",", ":")
        and clause.verb == clause.head
    ):
        markers.add("clause")
    return markers


def is_impersonal(clauses: Clauses, token: int) -> bool:
    """Whether an `es` is the subject of a weather verb, of `es gibt` or the like."""
    parse, clause = clauses.parse, clauses.around(token)
    if clause.subject != token:
        # In `wie es der Brauch verlangt`, it stands for the other clause.
        return parse.word_at(parse.before(token)) == "wie" and clause.lemma in WORDS["speech_verbs"] | {"tun"}
    if _WEATHER_VERB.fullmatch(parse.lower[clause.verb]):
        return True
    return any(f"{clause.lemma}+{marker}" in WORDS["impersonal"] for marker in _markers(clauses, clause))
