"""Constructions whose `es` never refers. The model decides all other cases."""

import re

from .clauses import Clause, Clauses
from .lexicon import is_human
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
    """Whether an `es` is the subject of a weather verb, of `es gibt` or the like, or presents someone."""
    parse, clause = clauses.parse, clauses.around(token)
    if introduces_someone(clauses, token):
        return True
    if clause.subject != token:
        # In `wie es der Brauch verlangt`, it stands for the other clause.
        return parse.word_at(parse.before(token)) == "wie" and clause.lemma in WORDS["speech_verbs"] | {"tun"}
    if _WEATHER_VERB.fullmatch(parse.lower[clause.verb]):
        return True
    return any(f"{clause.lemma}+{marker}" in WORDS["impersonal"] for marker in _markers(clauses, clause))


def introduces_someone(clauses: Clauses, token: int) -> bool:
    """Whether an `es` only presents someone or something known: `Es war die Chefin`, `War es der Wind?`"""
    parse, clause = clauses.parse, clauses.around(token)
    noun = clause.subject if clause.subject != token else clause.predicate
    if (
        noun < token
        or parse.lemmas[clause.verb] != "sein"
        or parse.deps[token] not in ("sb", "ep", "ph", "pd")
    ):
        return False
    article, dependants = parse.child(noun, "nk"), parse.children.get(noun, ())
    is_known = parse.word_at(article) in ("der", "die") or parse.tag_at(article) == "PPOSAT"
    is_bare = parse.word_at(article) in ("der", "die") and len(dependants) == 1
    return parse.entities[noun] == "PER" or is_bare or (is_known and is_human(parse.words[noun]))
