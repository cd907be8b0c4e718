"""First and second persons: who speaks, and who is spoken to."""

from enum import IntEnum

from .binding import understood_subject
from .clauses import Clauses, ClauseType
from .pronouns import is_polite, is_second_person_ihr, with_endings

_CONDITIONS = ("wenn", "falls", "damit", "bevor", "um")


class Person(IntEnum):
    """Whom a markable stands for, seen from the speaker."""

    THIRD = 0
    SPEAKER = 1  # ich
    SPEAKERS = 2  # wir
    ADDRESSEE = 3  # du
    ADDRESSEES = 4  # ihr, euch
    POLITE = 5  # Sie


PERSON_OF_WORD = {
    word: person
    for person, words in {
        Person.SPEAKER: ["ich", "mich", "mir", *with_endings("mein")],
        Person.SPEAKERS: ["wir", "uns", *with_endings("unser", "unsr")],
        Person.ADDRESSEE: ["du", "dich", "dir", *with_endings("dein")],
        Person.ADDRESSEES: ["euch", *with_endings("euer", "eur")],
    }.items()
    for word in words
}


def person_of(clauses: Clauses, token: int) -> Person:
    """The person of a pronoun. A polite `Sie` that opens a sentence cannot be told from the third."""
    if is_polite(clauses.parse, token):
        return Person.POLITE
    if is_second_person_ihr(clauses, token):
        return Person.ADDRESSEES
    return PERSON_OF_WORD.get(clauses.parse.lower[token], Person.THIRD)


def has_generic_owner(clauses: Clauses, token: int) -> bool:
    """Whether a `sein` stands in a general statement about `man`: `Man muss seine Grenzen kennen`.

    Without a modal verb or a condition it is as often someone's: `Man kennt seine Bücher`.
    """
    parse, clause = clauses.parse, clauses.around(token)
    if (
        not parse.lower[token].startswith("sein")
        or parse.word_at(understood_subject(clauses, clause)) != "man"
    ):
        return False
    is_conditional = parse.word_at(parse.child(clause.head, "cp")) in _CONDITIONS
    is_general = parse.tags[clause.head] == "VMFIN" or is_conditional or clause.type == ClauseType.INFINITIVE
    return is_general or clause.reflexive
