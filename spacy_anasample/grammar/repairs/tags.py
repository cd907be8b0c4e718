"""Mend the tags of words that look like other words: `das Ich`, `Kurz sagte`, `Die fragen`, `sein*ihr`."""

import re

from ..parse import Parse, tokens_where

_MISTAKEN_FOR = frozenset({"ADJD", "ADV", "PPER", "VMFIN", "VVFIN", "VVIMP", "VVINF", "VVIZU", "VVPP"})
_IN_NOUN_PHRASES = ("NN", "NE", "ADJA", "ADJD", "CARD", "PIAT", "PIS", "TRUNC", "FM", "XY", "$(")
_BOTH = "[*:_/]"
# Forms for any gender, with the tag and the plain form of each.
_INCLUSIVE = [
    (re.compile(rf"(sein|ihr)(e[mnrs]?)?{_BOTH}(sein|ihr)(e[mnrs]?)?"), "PPOSAT", "sein"),
    (re.compile(rf"(er|ihn){_BOTH}sie|sie{_BOTH}(er|ihn)"), "PPER", "er"),
    (re.compile(rf"ihm{_BOTH}ihr|ihr{_BOTH}ihm"), "PPER", "ihm"),
    (re.compile(rf"(k?ein|jed)(e[mn]?)?{_BOTH}(e|r|n|eine)"), "ART", "ein"),
    (re.compile(rf"de[rmn]{_BOTH}(die|der)|die{_BOTH}de[rn]"), "ART", "der"),
    (re.compile(rf"\w\w+{_BOTH}-?in"), "NN", ""),
]


def _article(parse: Parse, token: int) -> int:
    first = parse.child(token, "nk")
    return first if parse.tag_at(first) == "ART" else -1


def _is_noun(parse: Parse, token: int) -> bool:
    """Whether an article or its role shows that a capitalised word is a noun."""
    tag, dep, dependants = parse.tags[token], parse.deps[token], parse.children.get(token, ())
    if dep == "ROOT" or (tag == "PPER" and parse.lower[token] not in ("ich", "du", "wir")):
        return False
    if _article(parse, token) >= 0:
        return True
    if tag[0] == "V":
        return dep == "sb" and all(parse.deps[child] == "pnc" for child in dependants)
    return tag == "ADJD" and dep in ("sb", "oa", "da")


def _retag_nouns(parse: Parse) -> None:
    for token in list(tokens_where(parse.tags, _MISTAKEN_FOR)):
        if parse.words[token][0].isupper() and _is_noun(parse, token):
            parse.tags[token] = "NN"
            if (article := _article(parse, token)) >= 0:
                parse.morphs[token] = parse.morphs[article]
            # Taken for an adverb, it left its verb without a subject.
            verb = parse.heads[token]
            lacks_subject = parse.tags[verb].endswith("FIN") and parse.child(verb, "sb", "ep") < 0
            if parse.deps[token] == "mo" and lacks_subject:
                parse.deps[token] = "sb"


def _retag_lone_articles(parse: Parse) -> None:
    """An article that is a subject or object and has no noun is a demonstrative."""
    for token in tokens_where(parse.deps, {"sb", "oa", "da"}):
        is_article = parse.tags[token] == "ART" and parse.lower[token] in ("der", "die", "den", "dem")
        if is_article and parse.tag_at(parse.after(token)) not in _IN_NOUN_PHRASES:
            parse.tags[token] = "PDS"


def _retag_inclusive_forms(parse: Parse) -> None:
    marked = {word for word in set(parse.lower) if not word.isalpha() and re.search(rf"\w{_BOTH}", word)}
    if not marked:
        return
    for token in tokens_where(parse.lower, marked):
        for pattern, tag, plain in _INCLUSIVE:
            if pattern.fullmatch(parse.lower[token]):
                parse.tags[token], parse.entities[token] = tag, ""
                parse.lower[token] = plain or parse.lower[token]
                parse.any_gender.add(token)
                if tag != "NN" and parse.deps[token] == "pnc":
                    parse.deps[token] = "nk"


def _retag_verbs(parse: Parse) -> None:
    """An adjective cannot have both a subject and an object: `Die Polizei befragte Frau Roth`."""
    for token in tokens_where(parse.deps, {"ROOT"}):
        if parse.tags[token] == "ADJA" and min(parse.child(token, "sb"), parse.child(token, "oa")) >= 0:
            parse.tags[token] = "VVFIN"


def mend(parse: Parse) -> None:
    """Correct the tags of inclusive forms, and of nouns, verbs and pronouns that were missed."""
    _retag_inclusive_forms(parse)
    _retag_nouns(parse)
    _retag_verbs(parse)
    _retag_lone_articles(parse)
