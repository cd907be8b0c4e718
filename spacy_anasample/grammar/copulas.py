"""What a clause with `sein` or `werden` says of its subject."""

from .clauses import Clauses, ClauseType
from .lexicon import SHORTEST_COMPOUND_HEAD
from .words import WORDS


def predicate_noun(clauses: Clauses, token: int) -> int:
    """The noun that a pronoun is said to be, or -1. The parser often swaps the two."""
    parse, clause = clauses.parse, clauses.around(token)
    if parse.lemmas[clause.verb] not in WORDS["copulas"] or parse.deps[token] not in ("sb", "ep", "ph", "pd"):
        return -1
    return next((t for t in (clause.predicate, clause.subject) if t > token and parse.tags[t] == "NN"), -1)


def is_same_noun(one: str, other: str) -> bool:
    """Whether two nouns are the same, where a compound counts as its last part."""
    short, long = sorted((one.lower(), other.lower()), key=len)
    return short == long or (len(short) >= SHORTEST_COMPOUND_HEAD and long.endswith(short))


def announces_clause(clauses: Clauses, token: int) -> bool:
    """Whether a phrase stands for the clause after its copula: `Das Schöne daran ist, dass ...`."""
    parse, clause = clauses.parse, clauses.around(token)
    if parse.lemmas[clause.head] != "sein" or token > clause.head:
        return False
    mark = parse.after(clause.head)
    while parse.tag_at(mark) in ("ADV", "PTKNEG", "PROAV"):
        mark = parse.after(mark)
    is_verb_last = clause.type in (ClauseType.SUBORDINATE, ClauseType.RELATIVE)
    return parse.word_at(mark) in (",", ":") and not is_verb_last
