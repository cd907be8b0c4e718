"""Put a wording into a pronoun's place, or find that it cannot stand there."""

from typing import NamedTuple

from spacy.tokens import Token

from ..grammar.agreement import (
    ANY,
    FEMININE,
    MASCULINE,
    NEUTER,
    PLURAL,
    SINGULAR,
    is_plural_verb,
    values_of_form,
)
from ..grammar.pronouns import PERSONAL, POSSESSIVE
from ..grammar.words import WORDS
from .declension import ARTICLES, STRONG, Case, adjectival_stem
from .phrases import attributes_of, gender_of
from .wording import Wording

MAX_ATTRIBUTES = 4
_CASES = {
    "er": Case.NOMINATIVE,
    "ihn": Case.ACCUSATIVE,
    **dict.fromkeys(["ihm", "ihr", "ihnen", "denen", "dem", "diesem", "jenem"], Case.DATIVE),
}
DATIVE_PREPOSITIONS = frozenset(
    "mit von zu bei aus nach seit in an auf vor hinter neben über unter zwischen".split()
)
# `Seine Majestät` and `zu seiner Zeit` name no owner that could be put after them.
_FIXED_PHRASES = frozenset(
    "Majestät Hoheit Heiligkeit Exzellenz Durchlaucht Zeit Tages Erachtens Wissens".split()
)
_ARTICLE_BY_ENDING = {"e": "die", "em": "dem", "en": "den", "er": "der", "es": "des"}


class Edit(NamedTuple):
    """New text for the tokens from the pronoun to `last`."""

    last: Token
    text: str


def neighbour(token: Token, step: int) -> Token | None:
    """The token so many steps on, if the Doc has one."""
    return token.nbor(step) if 0 <= token.i + step < len(token.doc) else None


def finite_verb(token: Token) -> Token | None:
    """The verb of the clause that a token stands in."""
    return next((verb for verb in token.ancestors if verb.tag_.endswith("FIN")), None)


def is_subject(pronoun: Token) -> bool:
    """Whether a word is a subject. Its form, a preposition or another pronoun can overrule the parser."""
    before, verb = neighbour(pronoun, -1), finite_verb(pronoun)
    is_oblique = pronoun.tag_ == "PPOSAT" or _CASES.get(pronoun.lower_, Case.NOMINATIVE) != Case.NOMINATIVE
    if verb is None or is_oblique or (before is not None and before.tag_ == "APPR"):
        return False
    subjects = [child for child in verb.children if child.dep_ in ("sb", "ep") and child != pronoun]
    return pronoun.lower_ == "er" or not subjects or (pronoun.dep_ == "sb" and subjects[0].tag_ != "PPER")


def allowed_by(pronoun: Token, is_possessive: bool) -> int:
    """The genders and the number that a pronoun and its verb allow."""
    if is_possessive and not pronoun.lower_.startswith("d"):
        return MASCULINE | NEUTER if pronoun.lower_.startswith("s") else FEMININE | PLURAL
    values, verb = values_of_form(pronoun.lower_), finite_verb(pronoun)
    has_either_number = values & PLURAL and values & SINGULAR
    if has_either_number and verb is not None and pronoun.dep_ == "sb" and not is_possessive:
        return values & (PLURAL if is_plural_verb(verb.lower_) else SINGULAR)
    return values


def _case(pronoun: Token, gender: int) -> Case | None:
    word = pronoun.lower_
    if word in _CASES:
        return _CASES[word]
    if word in ("sie", "es", "die", "diese", "dieses", "jene", "jenes"):
        return Case.NOMINATIVE if is_subject(pronoun) else Case.ACCUSATIVE
    if word in ("den", "diesen", "jenen"):
        return Case.DATIVE if gender == PLURAL else Case.ACCUSATIVE
    if word in ("der", "dieser", "jener") and gender in (MASCULINE, 0) and is_subject(pronoun):
        return Case.NOMINATIVE
    before = neighbour(pronoun, -1)
    is_dative = pronoun.dep_ == "da" or (before is not None and before.lower_ in DATIVE_PREPOSITIONS)
    return Case.DATIVE if word in ("der", "dieser", "jener") and is_dative and gender != PLURAL else None


def _has_room(pronoun: Token, case: Case, wording: Wording) -> bool:
    """A noun cannot stand everywhere that a pronoun does."""
    before, after = neighbour(pronoun, -1), neighbour(pronoun, 1)
    if after is not None and after.lower_ in ("alle", "allen", "beide", "beiden"):
        # `Dort wohnen die Brüder beide`, but never `Die Brüder beide wohnen dort`
        return case == Case.NOMINATIVE and before is not None and before.tag_.endswith("FIN")
    if any(child.dep_ in ("rc", "app", "re") for child in pronoun.children):
        return False
    if case == Case.NOMINATIVE or (before is not None and before.tag_ == "APPR"):
        return True
    if after is not None and after.tag_ in ("PPER", "PRF"):  # gab es ihm
        return False
    # `begrüßte sie die Ärztin`: with no sign of its case, a noun would read as the subject.
    verb = finite_verb(pronoun)
    has_later_subject = verb is not None and any(c.dep_ == "sb" and c.i > pronoun.i for c in verb.children)
    return not has_later_subject or wording.in_case(case) != wording.in_case(Case.NOMINATIVE)


def is_one_of_two(pronoun: Token) -> bool:
    """Whether it is half of `er/sie`, `sein*ihr` or `ihm oder ihr`."""
    for step in (-1, 1):
        link, other = neighbour(pronoun, step), neighbour(pronoun, 2 * step)
        is_linked = link is not None and link.lower_ in ("/", "*", "(", "oder", "bzw.", "beziehungsweise")
        if is_linked and other is not None and other.lower_ in PERSONAL | POSSESSIVE:
            return True
    return False


def in_place_of_pronoun(pronoun: Token, wording: Wording) -> Edit | None:
    """For a personal or demonstrative pronoun."""
    allowed = allowed_by(pronoun, is_possessive=False)
    # The verb must still agree, and a name has no plural.
    if not allowed & (PLURAL if wording.gender == PLURAL else SINGULAR):
        return None
    case = _case(pronoun, wording.gender)
    if case is None or not _has_room(pronoun, case, wording):
        return None
    return Edit(pronoun, wording.in_case(case))


def _owned_noun(possessive: Token) -> Token | None:
    noun, before = possessive.head, neighbour(possessive, -1)
    is_plain = noun.tag_ == "NN" and 0 < noun.i - possessive.i <= MAX_ATTRIBUTES + 1
    follows_determiner = before is not None and before.head == noun and before.tag_[0] == "P"  # alle seine
    return noun if is_plain and not follows_determiner and noun.text not in _FIXED_PHRASES else None


def in_place_of_possessive(possessive: Token, owner: Wording) -> Edit | None:
    """`sein alter Hut` becomes `Pauls alter Hut` or `der alte Hut des Arztes`."""
    noun, before = _owned_noun(possessive), neighbour(possessive, -1)
    attributes = None if noun is None else attributes_of(list(noun.doc[possessive.i + 1 : noun.i]))
    if noun is None or attributes is None:
        return None
    in_front = owner.before_noun()
    if possessive.lower_ in ("dessen", "deren"):
        return Edit(possessive, in_front) if in_front else None
    ending = possessive.lower_.removeprefix("sein").removeprefix("ihr")
    gender = 0 if ending else gender_of(noun, "ein", ANY)
    if not ending and not gender:
        return None

    def phrase(opening: str, adjective_ending: str) -> str:
        stem = adjectival_stem(noun.text)
        words = [word.with_ending(adjective_ending) for word in attributes]
        return " ".join([opening, *words, stem + adjective_ending if stem else noun.text])

    is_dative = noun.dep_ == "da" or (before is not None and before.lower_ in DATIVE_PREPOSITIONS)
    if in_front and (ending not in ("er", "es") or (ending == "er" and is_dative)):
        text = phrase(in_front, ending or STRONG[gender][Case.NOMINATIVE])
        is_rest_unchanged = text == f"{in_front} {noun.doc[possessive.i + 1 : noun.i + 1].text}"
        return Edit(possessive, in_front) if is_rest_unchanged else Edit(noun, text)
    after = neighbour(noun, 1)
    is_extended = after is not None and (
        after.tag_ in ("NE", "NN", "CARD")
        or after.text in WORDS["quotes"]
        or (after.head.dep_ == "ag" and noun.dep_ != "ag")
    )
    shares_possessive = (
        any(c.dep_ == "cd" for c in noun.rights)
        and noun.nbor(min(2, len(noun.doc) - noun.i - 1)).tag_ == "NN"
    )
    if is_extended or shares_possessive or any(child.dep_ in ("ag", "rc", "nk") for child in noun.rights):
        return None
    if not ending:
        return Edit(noun, f"{phrase(ARTICLES[gender][Case.NOMINATIVE], 'e')} {owner.after_noun()}")
    rest = noun.doc[possessive.i + 1 : noun.i + 1].text
    return Edit(noun, f"{_ARTICLE_BY_ENDING[ending]} {rest} {owner.after_noun()}")
