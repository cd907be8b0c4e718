"""Put a name into the place of a description such as `das Unternehmen`, or after it."""

import re

from spacy.tokens import Span

from ..grammar.agreement import PLURAL
from .declension import ARTICLES, Case, adjectival_stem
from .phrases import gender_of, narrowing_words
from .slots import DATIVE_PREPOSITIONS, Edit, is_subject, neighbour
from .wording import Wording

_TAKES_NO_NAME = re.compile(r"Mann(es)?|Frau|Mensch(en)?|(eigen|ganz|gleich|.*selb)en?")


def _case(description: Span, gender: int) -> Case | None:
    """By the article, and where that allows two cases by the parse."""
    noun, before = description[-1], neighbour(description[0], -1)
    cases = [case for case in Case if ARTICLES[gender][case] == description[0].lower_]
    if len(cases) == 1:
        return cases[0]
    if Case.NOMINATIVE in cases:
        is_governed = before is not None and before.tag_ == "APPR"
        return Case.NOMINATIVE if is_subject(noun) and not is_governed else Case.ACCUSATIVE
    if cases and (noun.dep_ == "da" or (before is not None and before.lower_ in DATIVE_PREPOSITIONS)):
        return Case.DATIVE
    return Case.GENITIVE if cases and noun.dep_ == "ag" else None


def _instead(description: Span, gender: int, name: Wording) -> str | None:
    """The name alone, unless that loses an adjective, or a case that a preposition needs: `in die Stadt`."""
    noun, case = description[-1], _case(description, gender)
    if case is None or len(description) != 2:
        return None
    if case == Case.GENITIVE and noun.dep_ == "ag":
        return name.after_noun()
    needs_article = case == Case.GENITIVE or noun.head.tag_ == "APPR"
    return None if needs_article and not name.gender and noun.ent_type_ == "LOC" else name.in_case(case)


def in_place_of_description(description: Span, name: Wording, keeps_noun: bool) -> Edit | None:
    """`Das Unternehmen` becomes `Die Rheintal AG`, and `im Unternehmen` `im Unternehmen Rheintal AG`."""
    noun, before = description[-1], neighbour(description[0], -1)
    opening = before if before is not None and before.tag_ == "APPRART" else description[0]
    is_plain = noun == description.root and noun.tag_ == "NN" and opening.tag_ in ("ART", "PDAT", "APPRART")
    is_said_of_it = noun.dep_ in ("pd", "app") or (before is not None and before.lower_ in ("als", "wie"))
    has_apposition = any(child.dep_ in ("app", "nk", "ag", "par") for child in noun.rights)
    if not is_plain or is_said_of_it or has_apposition or narrowing_words(description):
        return None
    gender = gender_of(noun, opening.lower_, 0)
    if not gender or (gender == PLURAL) != (name.gender == PLURAL):
        return None
    # A headline drops the article that `die EM` needs in a sentence.
    lacks_article = not name.gender and name.in_case(Case.NOMINATIVE)[-2:].isupper()
    if not (keeps_noun or lacks_article) and (text := _instead(description, gender, name)):
        return Edit(noun, text) if text.lower() != description.text.lower() else None
    if any(_TAKES_NO_NAME.fullmatch(token.text) for token in description):
        return None
    apposition = (name.as_apposition() or "").removeprefix(f"{noun.lemma_} ")
    if not apposition or noun.lemma_.lower() in apposition.lower() or adjectival_stem(noun.text):
        return None
    return Edit(noun, f"{description.text} {apposition}")
