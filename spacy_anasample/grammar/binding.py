"""Which phrase binds a reflexive, and so cannot be meant by a personal pronoun in its place."""

from .clauses import NOUN_TAGS, Clause, Clauses, ClauseType
from .parse import MAX_CLIMB
from .words import WORDS


def binder(clauses: Clauses, token: int) -> int:
    """The head of the understood subject of the predicate that `token` depends on, or -1."""
    parse, step = clauses.parse, token
    for _ in range(MAX_CLIMB):
        if step in clauses.by_head or parse.heads[step] == step:
            break
        step, head = parse.heads[step], parse.heads[parse.heads[step]]
        if (subject := parse.child(step, "sb")) not in (-1, token) and parse.tags[subject][:1] != "V":
            return subject  # even where the verb was tagged as something else
        is_in_subject = parse.deps[step] == "sb" and parse.tags[step] in NOUN_TAGS
        if is_in_subject and parse.lower[token] == "sich" and 0 <= (owner := parse.child(step, "ag")) < token:
            return owner  # die Zweifel des Malers an sich
        if parse.tags[step] == "ADJA" and parse.tags[head] in NOUN_TAGS:
            return head  # der sich drehende Kreisel
        if parse.tags[step] == "VVINF" and parse.lemmas[head] in WORDS["perception_verbs"]:
            perceived = parse.child(head, "oa")
            if 0 <= perceived < token:
                return perceived  # sie sah den Hund sich kratzen
    return understood_subject(clauses, clauses.around(token), token)


def understood_subject(clauses: Clauses, clause: Clause, other_than: int = -1) -> int:
    """A clause's subject, or the one that it takes from a clause above it. Else -1."""
    parse = clauses.parse
    for _ in range(MAX_CLIMB):
        subject = clause.subject
        if subject >= 0 and parse.tags[subject][:1] != "V":
            return subject
        if clause.parent < 0:
            break
        parent = clauses.by_head[clause.parent]
        if clause.type == ClauseType.INFINITIVE and parse.deps[clause.head] != "cj":
            controller = _controlling_object(clauses, clause, parent)
            if controller not in (-1, other_than):
                return controller
        clause = parent
    return -1


def _controlling_object(clauses: Clauses, infinitive: Clause, parent: Clause) -> int:
    """In `sie bat ihn, sich zu setzen` the object is the one who sits."""
    parse = clauses.parse
    if parse.child(infinitive.head, "cp") >= 0 or parent.lemma in WORDS["subject_control_verbs"]:
        return -1
    for dep in ("da", "oa"):
        for verb in (parent.predicate, parent.verb, parent.head):
            found = parse.child(verb, dep)
            takes_infinitive = parse.heads[infinitive.head] == found
            if found >= 0 and not takes_infinitive and parse.lower[found] not in ("es", "sich"):
                return found
    return -1
