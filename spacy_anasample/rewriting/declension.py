"""The endings of articles, adjectives and nouns."""

import re
import tomllib
from enum import IntEnum
from pathlib import Path

from ..grammar.agreement import FEMININE, MASCULINE, NEUTER, PLURAL, word_values
from ..grammar.lexicon import SHORTEST_COMPOUND_HEAD, is_human, lexicon

_COUNTED = {
    name: frozenset(words.split())
    for name, words in tomllib.loads(
        Path(__file__).with_name("nouns.toml").read_text(encoding="utf-8")
    ).items()
}


class Case(IntEnum):
    """The columns of the tables below."""

    NOMINATIVE = 0
    ACCUSATIVE = 1
    DATIVE = 2
    GENITIVE = 3


ARTICLES = {
    MASCULINE: ("der", "den", "dem", "des"),
    FEMININE: ("die", "die", "der", "der"),
    NEUTER: ("das", "das", "dem", "des"),
    PLURAL: ("die", "die", "den", "der"),
}
# Of `dieser`.
STRONG = {
    MASCULINE: ("er", "en", "em", "es"),
    FEMININE: ("e", "e", "er", "er"),
    NEUTER: ("es", "es", "em", "es"),
    PLURAL: ("e", "e", "en", "er"),
}
# Of an adjective after a definite article.
WEAK = {
    MASCULINE: ("e", "en", "en", "en"),
    FEMININE: ("e", "e", "en", "en"),
    NEUTER: ("e", "e", "en", "en"),
    PLURAL: ("en", "en", "en", "en"),
}
ENDING = re.compile(r"e[mnrs]?$")
_WEAK_ENDINGS = re.compile(r".{3,}(ent|ant|ist)$")
_WEAK_PERSONS = re.compile(r".{3,}(and|at|nom|graf|graph|soph|arch|ekt|et|ot|urg|eut|naut)$")
_WEAK_WORDS = "herr mensch bauer nachbar bär held prinz fürst graf narr hirt spatz elefant planet automat"
_GENITIVE_IN_NS = ("name", "gedanke", "glaube", "wille", "buchstabe", "friede", "funke")
_PARTICIPLE = re.compile(
    r".*(?:[a-zäöü]{3}end|jährig|lich|isch|los|beamt|ge[a-zäöü]{3,}(?:t|en)|(?:ver|be|er)[a-zäöü]{4,}(?:t|en)|ig)$"
)


def _is_listed(noun: str, words: frozenset[str]) -> bool:
    """The last part of a compound decides."""
    noun = noun.lower()
    return noun in words or any(
        noun[start:] in words for start in range(2, len(noun) - SHORTEST_COMPOUND_HEAD + 1)
    )


def is_weak(noun: str) -> bool:
    """Whether a masculine noun takes `-n` or `-en` in every case but the nominative: `den Präsidenten`."""
    if _is_listed(noun, _COUNTED["weak"] | frozenset(_WEAK_WORDS.split())):
        return True
    if noun.endswith("e"):
        return not noun.lower().endswith(("ee", "käse", "ie", "ice", "age"))
    if noun.lower().endswith(("rat", "staat", "stand", "leutnant", "ment", "kontinent", "akzent", "geist")):
        return False
    return bool(_WEAK_ENDINGS.match(noun)) or (bool(_WEAK_PERSONS.match(noun)) and is_human(noun))


def adjectival_stem(noun: str) -> str | None:
    """`Beamt` for `Beamter` and `Beamten`, which take the endings of adjectives. Else None."""
    stem = ENDING.sub("", noun)
    if stem == noun:
        return None
    # The lexicon lacks most nouns such as `Alleinerziehende`, but knows their verbs.
    verbs = (stem[start:-1].lower() for start in range(len(stem) - len("legend")))
    if stem.endswith("end") and any(map(lexicon().has, verbs)):
        return stem
    is_participle = bool(_PARTICIPLE.match(stem.lower())) and is_human(f"{stem}e") and not lexicon().has(stem)
    return stem if _is_listed(stem, _COUNTED["adjectival"]) or is_participle else None


def regular_genitive(noun: str) -> str:
    """By the sound of a masculine or neuter noun alone."""
    if noun.isupper() or not noun[-1].isalpha() or re.search(r"[aeiouäöüy].*[^aeiouäöü][uo]s$", noun.lower()):
        return noun  # des FC, des Kommunismus
    if noun.endswith("nis"):
        return f"{noun}ses"
    is_one_syllable = len(re.findall("[aeiouäöüy]+", noun.lower())) == 1 and noun[-1] not in "aeiouyh"
    return noun + ("es" if noun.endswith(("s", "ß", "x", "z", "sch")) or is_one_syllable else "s")


def base_form(word: str, lemma: str, gender: int, is_genitive: bool) -> str | None:
    """The nominative of a noun as it stands in a text, or None where that is not sure."""
    if gender == PLURAL:
        is_dative = word.endswith("n") and lexicon().row(word[:-1]) and word_values(word[:-1]).likely & PLURAL
        keeps_n = is_weak(word[:-1]) and is_human(word) and _is_listed(word[:-1], _COUNTED["weak"])
        keeps_n = keeps_n or (word.endswith("oren") and is_human(word))  # Lektoren
        return word[:-1] if is_dative and not keeps_n and word.endswith(("ern", "eln", "en")) else word
    if gender == FEMININE:
        return word
    for ending in ("n", "en", "ns") if gender == MASCULINE else ():
        base = word.removesuffix(ending)
        is_weak_noun = base != word and lexicon().row(base) and is_weak(base)
        if is_weak_noun and (is_human(base) or lemma == base or ending == "en"):
            return base
    if is_genitive and word.endswith("s"):
        return lemma if word.startswith(lemma) and lemma != word else None
    is_old_dative = (
        word == f"{lemma}e" and lexicon().has(lemma) and not (gender == MASCULINE and is_human(word))
    )
    return lemma if is_old_dative else word


def inflected_noun(base: str, gender: int, case: Case) -> str:
    """From the nominative of the same number."""
    if gender == PLURAL:
        return f"{base}n" if case == Case.DATIVE and base[-1].islower() and base[-1] not in "nsaio" else base
    if gender == MASCULINE and case != Case.NOMINATIVE and is_weak(base):
        ending = "n" if base.endswith(("e", "er", "err", "ar", "arn")) else "en"
        takes_s = case == Case.GENITIVE and base.lower().endswith(_GENITIVE_IN_NS)
        return f"{base}{ending}s" if takes_s else base + ending
    if base.lower().endswith("herz") and gender == NEUTER:
        return base + ("", "", "en", "ens")[case]
    if gender == FEMININE or case != Case.GENITIVE:
        return base
    for ending in ("es", "s"):
        if base.lower() in _COUNTED[f"genitive_{ending}"]:
            return base + ending
    return regular_genitive(base)


def name_in_genitive(name: str) -> str:
    """`Pauls`, `Hans’`."""
    return name + ("’" if name.endswith(("s", "ß", "x", "z", "ce")) else "s")
