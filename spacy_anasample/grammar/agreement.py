"""Gender and number as bit sets, so that two phrases agree when their sets overlap."""

import re
from functools import lru_cache
from typing import NamedTuple

from .clauses import Clauses
from .lexicon import UNKNOWN, Trait, is_human, lexicon
from .parse import Morphology, Parse
from .phrases import Phrase, is_inclusive_plural
from .pronouns import Kind
from .words import WORDS

MASCULINE, FEMININE, NEUTER, PLURAL = 1, 2, 4, 8
SINGULAR = MASCULINE | FEMININE | NEUTER
ANY = SINGULAR | PLURAL
TITLES = WORDS["female_titles"] | WORDS["male_titles"]
_GENDERS = {"Masc": MASCULINE, "Fem": FEMININE, "Neut": NEUTER}
_CLAUSE_OPENERS = frozenset({"", ".", "!", "?", ":", "und", "aber", "denn", "doch", "oder"})
_PARTICIPLE = re.compile(r"(Be|Ge|Ver|\w+ge)\w{3,}ten|\w{4,}enden")
_NEUTER_WOMEN, _NEUTER_PEOPLE = tuple(WORDS["neuter_women"]), tuple(WORDS["neuter_people"])

# What a form allows, as a pronoun or as a determiner of a phrase in any case but the genitive.
_FORMS = {
    form: values
    for forms, values in [
        ("er ihn", MASCULINE),
        ("es 's ’s das dieses jenes welches ins ans aufs", NEUTER),
        ("ihm dem dessen diesem jenem welchem des ein einem eines im am vom zum beim", MASCULINE | NEUTER),
        ("sie die deren derer diese jene welche keine", FEMININE | PLURAL),
        ("ihr eine einer zur jede", FEMININE),
        ("einen jeden", MASCULINE),
        ("ihnen denen viele alle einige mehrere beide vielen allen einigen beiden mehreren", PLURAL),
        ("den diesen jenen welchen keinen", MASCULINE | PLURAL),
        ("der dieser jener welcher jeder", MASCULINE | FEMININE | PLURAL),
    ]
    for form in forms.split()
}


class Agreement(NamedTuple):
    """Three sets of gender and number, from the narrowest to the widest."""

    tagged: int  # what the morphology says; unknown values allow anything
    likely: int  # the best guess, with the verb, the article and the lexicon
    possible: int  # what no reliable evidence rules out


def _certainly(values: int) -> Agreement:
    return Agreement(values, values, values)


class WordValues(NamedTuple):
    """The genders and numbers of a noun out of context."""

    likely: int
    possible: int
    by_meaning: int  # `sie` for `das Mädchen` and for `das Team`


@lru_cache(maxsize=4096)
def tagged_values(morph: Morphology) -> int:
    """The values that a token's morphology allows."""
    if morph.number == "Plur":
        return PLURAL
    genders = sum(_GENDERS.get(gender, 0) for gender in morph.gender.split(",")) or SINGULAR
    return genders if morph.number == "Sing" else genders | PLURAL


def values_of_form(word: str) -> int:
    """What a pronoun or a determiner allows by its form alone."""
    return _FORMS.get(word, ANY)


def is_plural_verb(word: str) -> bool:
    """Whether a finite verb in the third person is plural. `begann` and `schien` only look so."""
    return word.endswith(("n", "sind")) and not word.endswith(("ann", "schien"))


def verb_number(clauses: Clauses, token: int) -> int:
    """The number of the finite verb whose subject this is. Its ending is safer than its tag."""
    parse = clauses.parse
    if parse.deps[token] not in ("sb", "ep") and parse.lower[token] != "sie":
        return ANY
    clause = clauses.around(token)
    verb = clause.head if clause.subject == token and parse.tags[clause.head][:1] == "V" else -1
    if parse.lower[token] == "sie" and parse.word_at(parse.before(token)) in _CLAUSE_OPENERS:
        # First in a main clause, it is the subject of the next word, whatever the parser says.
        verb = after if parse.tag_at(after := parse.after(token)).endswith("FIN") else verb
    if verb < 0:
        return ANY
    return PLURAL if is_plural_verb(parse.lower[verb]) else SINGULAR


@lru_cache(maxsize=4096)
def narrow(values: int, *evidence: int) -> int:
    """Apply each piece of evidence in turn, unless it contradicts what is known so far."""
    for allowed in evidence:
        values = values & allowed or values
    return values


def pronoun_agreement(clauses: Clauses, token: int, kind: Kind) -> Agreement:
    """The gender and number that a pronoun demands of its antecedent."""
    parse = clauses.parse
    word, tagged = parse.lower[token], tagged_values(parse.morphs[token])
    if token in parse.any_gender:
        return _certainly(MASCULINE | FEMININE)
    if kind == Kind.POSSESSIVE:  # the stem shows the owner; the morphology is that of the thing owned
        values = {"s": MASCULINE | NEUTER, "i": FEMININE | PLURAL}.get(word[0], ANY)
        return _certainly(values)
    if kind == Kind.REFLEXIVE:
        return _certainly(ANY)
    possible = _FORMS.get(word, ANY)
    if word in ("ihm", "dessen", "deren", "dem"):  # their tags are guesses, or describe the next noun
        return _certainly(possible)
    if word in ("der", "dieser", "jener", "welcher"):
        likely = MASCULINE if parse.deps[token] == "sb" else narrow(possible, SINGULAR, tagged)
        return Agreement(narrow(possible, tagged), likely, possible)
    return Agreement(narrow(possible, tagged), narrow(possible, verb_number(clauses, token)), possible)


@lru_cache(maxsize=100_000)
def word_values(word: str) -> WordValues:
    """What the lexicon knows of a noun."""
    row = lexicon().row(word)
    traits = lexicon().traits[row].tolist()
    shares = list(zip((MASCULINE, FEMININE, NEUTER, PLURAL), traits, strict=False))
    likely = sum(value for value, share in shares if share > 0.25) if row != UNKNOWN else ANY
    possible = sum(value for value, share in shares if share > 0.1) if row != UNKNOWN else ANY
    by_meaning = PLURAL if traits[Trait.GROUP] > 0.3 else 0
    if word.lower().removesuffix("s").endswith(_NEUTER_WOMEN):
        by_meaning |= FEMININE
    elif word.lower().endswith(_NEUTER_PEOPLE):
        by_meaning |= MASCULINE | FEMININE
    return WordValues(likely or ANY, possible or ANY, by_meaning)


@lru_cache(maxsize=100_000)
def first_name_gender(word: str) -> int:
    """The gender of a first name, or 0 for another word or a name that has both."""
    name = word.partition("-")[0].removesuffix(".")
    is_male, is_female = name.lower() in WORDS["male_names"], name.lower() in WORDS["female_names"]
    if not (is_male or is_female):
        traits = lexicon().traits_of(name).tolist()
        is_male, is_female = traits[Trait.MALE_NAME] > 0.6, traits[Trait.FEMALE_NAME] > 0.6
    if is_male == is_female:
        return 0
    return MASCULINE if is_male else FEMININE


def personal_gender(parse: Parse, phrase: Phrase) -> int:
    """The gender that a title or a first name gives away, or 0."""
    for token in phrase.core:
        if parse.lower[token] in WORDS["female_titles"]:
            return FEMININE
        if parse.lower[token] in WORDS["male_titles"]:
            return MASCULINE
    for token in phrase.core:
        word = parse.words[token].split()[0] if not parse.is_space[token] else ""
        if word.lower() in WORDS["name_affixes"]:
            continue
        if parse.tags[token] == "NN":
            if token == phrase.head and is_human(word):
                likely = word_values(word).likely & SINGULAR
                return likely if likely in (MASCULINE, FEMININE) else 0
            continue
        return first_name_gender(word)
    return 0


def _may_be_adjectival(noun: str) -> bool:
    """`der Kranken`, `den Alten` and `der Beklagten` can be whatever the article allows."""
    is_participle = _PARTICIPLE.fullmatch(noun) and lexicon().exact_row(noun.lower()) != UNKNOWN
    return noun.endswith("en") and bool(is_participle or is_human(noun))


def noun_agreement(clauses: Clauses, phrase: Phrase, determiner: int, is_name: bool) -> Agreement:
    """The gender and number of a noun phrase. `determiner` is a token, or -1."""
    parse, head = clauses.parse, phrase.head
    if phrase.conjuncts:
        return _coordination_agreement(clauses, phrase)
    if (not parse.spaces[head] or "innen" in parse.lower[head]) and is_inclusive_plural(parse, head):
        return _certainly(PLURAL)
    if head in parse.any_gender:
        return _certainly(MASCULINE | FEMININE)
    tagged = tagged_values(parse.morphs[head])
    if parse.lower[head] in WORDS["generic_pronouns"]:
        return _certainly(MASCULINE)
    determiner_word = parse.word_at(determiner)
    article = _FORMS.get(determiner_word, ANY)
    if parse.deps[head] == "sb" and determiner_word in ("der", "dieser"):
        article = MASCULINE
    number = verb_number(clauses, head)
    if number != ANY and parse.child(head, "cd", "cj") >= 0:
        number = ANY
    if is_name and parse.tags[head] != "NN":
        gender = personal_gender(parse, phrase) if parse.entities[head] in ("PER", "") else 0
        likely = narrow(article, number, gender or ANY, tagged)
        if determiner < 0 and not gender and parse.entities[head] != "PER" and number != PLURAL:
            likely |= NEUTER  # firms, products and places that take no article
        return Agreement(tagged, likely, ANY)
    word_likely, word_possible, by_meaning = word_values(parse.words[head])
    likely = narrow(article, word_possible, number, word_likely, tagged)
    possible = likely | tagged | narrow(word_likely, article) | by_meaning
    if parse.lower[head].endswith(("er", "el", "en")):  # the plural looks like the singular
        possible |= article & number & (PLURAL | word_possible)
    if article not in (ANY, FEMININE | PLURAL) and _may_be_adjectival(parse.words[head]):
        possible |= article
    if parse.lower[head].endswith("innen") and parse.tags[head] == "NN":
        return Agreement(tagged, PLURAL, PLURAL)
    if is_name:
        possible |= personal_gender(parse, phrase) or SINGULAR
    elif parse.entities[head]:
        possible |= ANY if determiner < 0 else PLURAL
    elif determiner < 0 and likely != PLURAL and lexicon().exact_row(parse.words[head]) == UNKNOWN:
        possible |= SINGULAR  # a strange word with no article may be a name
    return Agreement(tagged, likely, possible)


def _coordination_agreement(clauses: Clauses, phrase: Phrase) -> Agreement:
    parse = clauses.parse
    conjunction = parse.heads[phrase.conjuncts[-1]]
    if parse.deps[conjunction] == "cd" and parse.lower[conjunction] not in WORDS["plural_conjunctions"]:
        values = PLURAL | tagged_values(parse.morphs[phrase.conjuncts[-1]])
        return _certainly(values)
    return _certainly(PLURAL)
