"""Which tokens are pronouns that we resolve, and of which kind."""

import re
from enum import IntEnum

from .clauses import NOUN_TAGS, PREPOSITION_TAGS, Clauses
from .parse import Parse
from .words import WORDS


class Kind(IntEnum):
    """The kinds of anaphor."""

    NONE = -1
    PERSONAL = 0
    POSSESSIVE = 1
    REFLEXIVE = 2
    RELATIVE = 3
    DEMONSTRATIVE = 4
    NAME = 5
    DEFINITE = 6
    SPEAKER = 7
    ADVERB = 8


KINDS = [kind.name.lower() for kind in Kind if kind != Kind.NONE]
PRONOUN_KINDS = (Kind.PERSONAL, Kind.POSSESSIVE, Kind.REFLEXIVE, Kind.RELATIVE, Kind.DEMONSTRATIVE)
NOUN_KINDS = (Kind.NAME, Kind.DEFINITE)
FURTHER_KINDS = (*NOUN_KINDS, Kind.SPEAKER, Kind.ADVERB)  # what `mentions="all"` adds
PRONOUNS = [KINDS[kind] for kind in PRONOUN_KINDS]


def with_endings(*stems: str) -> frozenset[str]:
    """The stems with each ending of a determiner: `mein`, `meine`, `meinem` and so on."""
    return frozenset(stem + ending for stem in stems for ending in ("", "e", "em", "en", "er", "es"))


ES = frozenset({"es", "'s", "’s"})
PERSONAL = ES | {"er", "ihn", "ihm", "sie", "ihr", "ihnen"}
POSSESSIVE = with_endings("sein", "ihr")
D_PRONOUNS = frozenset({"der", "die", "das", "den", "dem", "denen", "dessen", "deren", "derer"})
WELCH = with_endings("welch") - {"welch"}
# `das` and `dies` nearly always stand for a clause.
DEMONSTRATIVES = (D_PRONOUNS | with_endings("dies", "jen")) - {"das", "dies", "jen"}
FORMS = PERSONAL | POSSESSIVE | D_PRONOUNS | WELCH | DEMONSTRATIVES | {"sich"}
_ADVERB_ENDINGS = "an auf aus bei durch für gegen hinter in mit nach neben über um unter von vor zu".split()
ADVERBS = frozenset(("dar" if end[0] in "aiuü" else "da") + end for end in _ADVERB_ENDINGS)
KINDS_BY_TAG = {
    "PPER": Kind.PERSONAL,
    "PPOSAT": Kind.POSSESSIVE,
    "PRF": Kind.REFLEXIVE,
    "PRELS": Kind.RELATIVE,
    "PRELAT": Kind.RELATIVE,
    "PDS": Kind.DEMONSTRATIVE,
}
_SECOND_PLURAL_PAST = re.compile(r".{3,}(?:[^aeiouäöü]|te)tet")


def pronoun_kind(clauses: Clauses, token: int) -> Kind:
    """The kind of a pronoun. Its form decides where it can, since the tagger misses rare uses."""
    parse = clauses.parse
    word, tag = parse.lower[token], parse.tags[token]
    if word not in FORMS or (parse.words[token].isupper() and tag in NOUN_TAGS):
        return Kind.NONE
    if word == "sich":
        return Kind.REFLEXIVE
    if word == "ihr":
        return Kind.POSSESSIVE if tag == "PPOSAT" else Kind.PERSONAL
    if word in PERSONAL:
        return Kind.PERSONAL if word[0].isalpha() or tag == "PPER" else Kind.NONE
    if word in POSSESSIVE:
        is_verb_or_noun = tag in NOUN_TAGS or (tag != "PPOSAT" and parse.deps[token] != "nk")
        return Kind.NONE if word == "sein" and is_verb_or_noun else Kind.POSSESSIVE
    if (word in D_PRONOUNS or word in WELCH) and _is_relative(clauses, token):
        return Kind.RELATIVE
    stands_alone = tag in ("PDS", "PRELS") or word in ("dessen", "deren")
    return Kind.DEMONSTRATIVE if word in DEMONSTRATIVES and stands_alone else Kind.NONE


def _is_relative(clauses: Clauses, token: int) -> bool:
    parse = clauses.parse
    if parse.tags[token] in ("PRELS", "PRELAT"):
        return parse.before(token) >= 0 and parse.word_at(parse.before(token)) not in ".!?"
    before = parse.before(token)
    if parse.tag_at(before) in PREPOSITION_TAGS:
        before = parse.before(before)
    if parse.word_at(before) != ",":
        return False
    is_determiner = parse.deps[token] == "nk" and parse.heads[token] > token
    verb = clauses.of[token]
    verb_last = verb > token + 1 and parse.tag_at(parse.after(verb)) in ("$,", "$.", "KON")
    return not is_determiner and (parse.deps[verb] == "rc" or (verb_last and parse.tags[token] == "PDS"))


def is_mid_sentence(parse: Parse, token: int) -> bool:
    """Whether a word or comma stands before a token, so that it needs no capital."""
    before = parse.before(token)
    if before < 0 or parse.paragraphs[before] != parse.paragraphs[token]:
        return False
    starts_line = before < token - 1 and parse.sentences[before] != parse.sentences[token]
    return not starts_line and (parse.words[before][-1].isalpha() or parse.words[before] == ",")


def is_polite(parse: Parse, token: int) -> bool:
    """Whether a token is `Sie`, `Ihnen` or `Ihr`, with a capital that no sentence start explains."""
    return parse.words[token].startswith(("Sie", "Ihr", "Ihnen")) and is_mid_sentence(parse, token)


def is_second_person_ihr(clauses: Clauses, token: int) -> bool:
    """Whether an `ihr` is the subject of a verb in the second person."""
    parse = clauses.parse
    if parse.lower[token] != "ihr":
        return False
    verb, is_pronoun = clauses.of[token], parse.tags[token] == "PPER"
    if is_pronoun and parse.morphs[token].person == "2" and parse.morphs[verb].person == "2":
        return True
    subject = clauses.around(token).subject
    if subject not in (-1, token) and parse.lower[subject] in WORDS["other_persons"] | {"ihr"}:
        return False
    for near in (parse.before(token), parse.after(token), verb if is_pronoun else -1):
        if parse.word_at(near) in WORDS["second_plural_verbs"] and parse.tags[near] != "NN":
            return True
        if near == verb and subject in (-1, token) and _SECOND_PLURAL_PAST.fullmatch(parse.lower[near]):
            return True
    return is_pronoun and subject == token and parse.lower[verb].endswith("t")
