"""What sort of phrase a markable is, and what determiner it has."""

from enum import IntEnum

from .clauses import Clauses
from .parse import Parse
from .phrases import Phrase
from .pronouns import Kind, is_polite, is_second_person_ihr
from .words import WORDS

_OTHER_PERSONS = WORDS["other_persons"]


class Form(IntEnum):
    """What sort of phrase a markable is. Stored models know these by their numbers."""

    PERSONAL = 0
    POSSESSIVE = 1
    REFLEXIVE = 2
    RELATIVE = 3
    DEMONSTRATIVE = 4
    OTHER_PERSON = 5
    OTHER_PRONOUN = 6
    NAME = 7
    COMMON = 8
    COORDINATION = 9


PRONOUN_FORMS = (Form.PERSONAL, Form.POSSESSIVE, Form.REFLEXIVE, Form.RELATIVE, Form.DEMONSTRATIVE)
NOUN_FORMS = (Form.NAME, Form.COMMON, Form.COORDINATION)


class Article(IntEnum):
    """The kind of determiner."""

    NONE = 0
    DEFINITE = 1
    INDEFINITE = 2
    POSSESSIVE = 3
    DEMONSTRATIVE = 4
    QUANTIFIER = 5
    NEGATIVE = 6
    GENITIVE = 7
    NUMBER = 8


_ARTICLES = {
    "PPOSAT": Article.POSSESSIVE,
    "PRELAT": Article.POSSESSIVE,
    "PDAT": Article.DEMONSTRATIVE,
    "PIAT": Article.QUANTIFIER,
    "PIDAT": Article.QUANTIFIER,
    "PWAT": Article.QUANTIFIER,
    "CARD": Article.NUMBER,
}


def article_of(parse: Parse, phrase: Phrase) -> tuple[Article, int]:
    """The kind of determiner, and the token that carries it or -1."""
    for member in phrase.core:
        for child in parse.children.get(member, ()):
            if child > member:
                break
            word, tag = parse.lower[child], parse.tags[child]
            if word in WORDS["negative_articles"]:
                return Article.NEGATIVE, child
            if tag == "ART":
                return Article.DEFINITE if word.startswith("d") else Article.INDEFINITE, child
            if tag in _ARTICLES:
                return _ARTICLES[tag], child
            if parse.deps[child] == "ag":
                return Article.GENITIVE, -1
    governor = parse.heads[phrase.head]
    if parse.tags[governor] == "APPRART" and parse.deps[phrase.head] == "nk":
        return Article.DEFINITE, governor
    return Article.NONE, -1


def form_of(clauses: Clauses, phrase: Phrase, is_name: bool) -> Form:
    """The form of a phrase."""
    parse, head = clauses.parse, phrase.head
    if phrase.conjuncts:
        return Form.COORDINATION
    is_noun = parse.tags[head] == "NN" and (parse.lower[head] not in _OTHER_PERSONS or phrase.start < head)
    if is_noun and not phrase.is_pronoun:
        return Form.NAME if is_name else Form.COMMON
    if phrase.kind in (Kind.PERSONAL, Kind.POSSESSIVE) and (
        is_polite(parse, head) or is_second_person_ihr(clauses, head)
    ):
        return Form.OTHER_PERSON
    if phrase.is_pronoun:
        return Form[phrase.kind.name]
    if parse.tags[head] in ("PPER", "PRF", "PPOSAT") or parse.lower[head] in _OTHER_PERSONS:
        return Form.OTHER_PERSON
    if parse.tags[head][:1] == "P":
        return Form.OTHER_PRONOUN
    return Form.NAME if is_name else Form.COMMON
