"""Mend what the parser takes for a part of a name, and what it leaves out of one."""

import re
from collections import Counter
from functools import lru_cache

from ..agreement import first_name_gender, is_plural_verb
from ..lexicon import Trait, is_human, lexicon
from ..parse import Parse, tokens_where
from ..pronouns import is_mid_sentence
from ..words import WORDS

LONGEST_FIRM = 5  # in tokens before its legal form
_IN_FIRMS = ("NE", "NN", "ADJA", "FM", "XY")
_DETERMINERS = ("ART", "PPOSAT")
_TYPE_NUMBER = re.compile(r"[A-Z]{1,5}-?\d[\w.-]*")


@lru_cache(maxsize=100_000)
def _is_first_name_in_genitive(word: str) -> bool:
    return word.istitle() and bool(first_name_gender(word[:-1])) and not first_name_gender(word)


def _is_common_noun(parse: Parse, token: int) -> bool:
    """Whether a word that was tagged as a name is rather a thing."""
    traits = lexicon().traits_of(parse.words[token])
    return parse.tag_at(token) == "NE" and bool(traits[Trait.THING] + traits[Trait.ABSTRACT] > 0.5)


def part_owner(parse: Parse, owner: int, last: int) -> None:
    """Make a name the owner of the noun after it, as in `Pauls Arm`. `last` is its last word."""
    noun, opening = parse.after(last), parse.before(min(owner, last))
    if parse.tag_at(noun) != "NN" or parse.deps[owner] == "ag" or parse.tag_at(opening) == "ART":
        return
    if parse.heads[noun] in (owner, last):
        parse.attach_like(noun, owner)
    if not parse.is_below(noun, owner):
        parse.attach(owner, noun, "ag")
        parse.tags[last], parse.entities[noun] = "NE", ""


def _join_title(parse: Parse, name: int) -> int:
    """Hang a name on the title before it, and give the head of the two.

    The parser makes a genitive of it in `Frau Dörrs Augen`, and skips the wife in `Herr und Frau Dörr`.
    """
    title = name - 1
    if parse.before(name) != title or parse.word_at(title) not in ("herr", "herrn", "frau"):
        return name
    is_astray = parse.heads[name] < title or (parse.heads[name], parse.deps[name]) == (title, "ag")
    has_article = parse.tag_at(parse.before(title)) == "ART"  # die Frau Lindners
    if is_astray and parse.deps[name] in ("nk", "ag") and not (has_article or parse.is_below(title, name)):
        parse.attach(name, title, "nk")
    return title if (parse.heads[name], parse.deps[name]) == (title, "nk") else name


def _join_noble_name(parse: Parse, token: int) -> None:
    """`Kurt von Rexin` and `Frau von Werdern` are each one name."""
    first, last = parse.before(token), parse.after(token)
    if parse.tag_at(last)[:1] != "N" or parse.tag_at(first)[:1] != "N" or parse.is_below(first, token):
        return
    is_strange = parse.entities[last] == "PER" or not lexicon().has(parse.words[last])
    is_titled = parse.lower[first] in WORDS["noble_titles"] and parse.child(first, "nk") < 0
    if is_titled:
        is_name = parse.entities[last] == "LOC" or is_strange
    else:  # but not `grüßt Kurt von Anna`
        is_name = is_strange and bool(first_name_gender(parse.words[first]))
    if is_name and parse.heads[last] == token and not first_name_gender(parse.words[last]):
        parse.attach(token, first, "pnc")
        parse.attach(last, first, "pnc")
        parse.tags[last], parse.entities[last] = "NE", "PER"


def _join_firm(parse: Parse, form: int) -> None:
    """The capitalised words before a legal form are the firm's name: `die Brandner Maschinenbau GmbH`."""
    first = form
    while form - first < LONGEST_FIRM and first > 0 and parse.before(first) == first - 1:
        word, tag = parse.words[first - 1], parse.tags[first - 1]
        is_known = parse.entities[first - 1] == "ORG" or tag == "NE" or word == "&" or first == form
        if not (is_known and (word == "&" or (word[0].isupper() and tag in _IN_FIRMS))):
            break
        first -= 1
    if parse.tags[first] == "ADJA" and first == form - 1 and not is_mid_sentence(parse, first):
        return
    tops = [t for t in range(first, form + 1) if parse.heads[t] == t or not first <= parse.heads[t] <= form]
    if first < form and len(tops) == 1:
        for token in range(first, form + 1):
            parse.entities[token] = "ORG"
            if token != tops[0]:
                parse.attach(token, tops[0], "pnc")
            if token < form and parse.words[token] != "&":
                parse.tags[token] = "NE"


def _join_over_ampersand(parse: Parse, token: int) -> None:
    """`Meier & Söhne` is one firm."""
    first, last = parse.heads[token], parse.child(token, "cj")
    is_singular = parse.deps[first] == "sb" and not is_plural_verb(parse.lower[parse.heads[first]])
    is_firm = is_singular or "ORG" in (parse.entities[first], parse.entities[token])
    if is_firm and first == token - 1 and last > token and parse.deps[token] == "cd":
        parse.attach(token, first, "pnc")
        parse.attach(last, first, "pnc")


def _join_roles(parse: Parse, token: int) -> None:
    """`die Autorin und Regisseurin Ines Kuhl` is one woman, as the missing second article shows."""
    first, second = token - 1, parse.child(token, "cj")
    if second != token + 1 or parse.heads[token] != first or parse.tag_at(parse.after(second)) != "NE":
        return
    are_roles = all(parse.tags[noun] == "NN" and is_human(parse.words[noun]) for noun in (first, second))
    is_plural = parse.deps[first] == "sb" and is_plural_verb(parse.lower[parse.heads[first]])
    one, other = parse.morphs[first], parse.morphs[second]
    agree = one.gender == other.gender and one.number == other.number
    if are_roles and not is_plural and agree:
        parse.attach(second, first, "nk")
        parse.attach(token, second, "mo")


def _join_type_number(parse: Parse, token: int) -> None:
    """In `die Pumpe KX-200`, the parser takes the number for a genitive."""
    noun = token - 1
    if parse.heads[token] == noun and parse.tags[noun] == "NN" and parse.deps[token] in ("ag", "app", "nk"):
        parse.tags[token], parse.deps[token] = "NE", "nk"


def _part_preposition(parse: Parse, token: int) -> None:
    """`in Sachen Maut` and `in Richtung Gera` speak of the toll and the town."""
    noun, opening = parse.child(token, "nk", "app"), parse.before(token)
    if parse.word_at(opening) == "in" and parse.heads[token] == opening and noun > token:
        parse.attach(noun, opening, "nk")
        parse.tags[token], parse.deps[token] = "APPR", "ac"


def _drop_full_stop(parse: Parse, token: int) -> None:
    """The tokenizer takes a first name at the end of a sentence for an abbreviation: `fragte Jan.`"""
    is_date = "CARD" in (parse.tag_at(parse.before(token)), parse.tag_at(parse.after(token)))
    if not (is_date or parse.word_at(parse.before(token)).rstrip(".").isdecimal()):
        parse.lower[token], parse.tags[token], parse.entities[token] = parse.lower[token][:-1], "NE", "PER"
        parse.misread_names.add(token)


def _spread_people(parse: Parse) -> None:
    """A strange word that a Doc mostly has as a person's name is one also where the tagger missed that."""
    as_person = Counter((parse.doc_of[t], parse.words[t]) for t in tokens_where(parse.entities, {"PER"}))
    strange = {word for _, word in as_person if word.istitle() and not lexicon().has(word)}
    bare = [
        (token, (parse.doc_of[token], parse.words[token]))
        for token in tokens_where(parse.words, strange)
        if parse.tags[token] in ("NN", "NE") and parse.tag_at(parse.child(token, "nk")) not in _DETERMINERS
    ]
    by_label = Counter((name, parse.entities[token]) for token, name in bare)
    for token, name in bare:
        if as_person[name] > max(1, by_label[name, "LOC"], by_label[name, "ORG"], by_label[name, "MISC"]):
            if parse.tags[token] == "NN":
                parse.misread_names.add(token)
            parse.tags[token], parse.entities[token] = "NE", "PER"


def mend(parse: Parse) -> None:
    """Join the parts of each name of a person or a firm, and part it from what it owns."""
    with_stop = {word for word in set(parse.words) if word.endswith(".") and len(word) > 3 and word.istitle()}
    for token in tokens_where(parse.words, set(filter(first_name_gender, with_stop))):
        _drop_full_stop(parse, token)
    _spread_people(parse)
    names = {(parse.doc_of[token], parse.words[token]) for token in tokens_where(parse.tags, {"NE"})}
    for token in tokens_where(parse.tags, {"NE", "NN"}):
        head = _join_title(parse, token) if parse.tags[token] == "NE" else token
        if (word := parse.words[token]).endswith("s"):
            is_name = parse.tags[token] == "NE" and parse.entities[token] != "LOC"
            is_in_genitive = is_name and (parse.doc_of[token], word[:-1]) in names
            if is_in_genitive and _is_common_noun(parse, parse.after(token)):
                parse.tags[parse.after(token)] = "NN"
            if is_in_genitive or _is_first_name_in_genitive(word):
                part_owner(parse, head, token)
        elif not word.isalpha() and _TYPE_NUMBER.fullmatch(word):
            _join_type_number(parse, token)
    for token in tokens_where(parse.words, {"Sachen", "Richtung"}):
        _part_preposition(parse, token)
    for token in tokens_where(parse.lower, {"von"}):
        _join_noble_name(parse, token)
    for token in tokens_where(parse.words, {"&"}):
        _join_over_ampersand(parse, token)
    for token in tokens_where(parse.words, {"und"}):
        _join_roles(parse, token)
    for token in tokens_where(parse.lower, WORDS["legal_forms"]):
        if parse.tags[token][0] == "N":
            _join_firm(parse, token)
