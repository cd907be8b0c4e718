"""Mend what the parser takes for a part of a name, and what it leaves out of one."""

import re
from functools import lru_cache

from ..agreement import FEMININE, first_name_gender, is_plural_verb, word_values
from ..lexicon import is_human, lexicon
from ..parse import Parse, tokens_where
from ..pronouns import is_mid_sentence
from ..words import WORDS

LONGEST_FIRM = 5  # in tokens before its legal form
_IN_FIRMS = ("NE", "NN", "ADJA", "FM", "XY")
_TYPE_NUMBER = re.compile(r"[A-Z]{1,5}-?\d[\w.-]*")


def _part_place(parse: Parse, token: int) -> None:
    """`die Vororte Wiens` is no name, as `die Stadt Wien` is."""
    noun = parse.heads[token]
    is_attached = parse.deps[token] == "nk" and noun == token - 1 and parse.tags[noun] == "NN"
    if is_attached and lexicon().has(parse.words[token][:-1]) and not is_human(parse.words[noun]):
        parse.deps[token] = "ag"


@lru_cache(maxsize=100_000)
def _is_first_name_in_genitive(word: str) -> bool:
    return word.istitle() and bool(first_name_gender(word[:-1])) and not first_name_gender(word)


def _part_owner(parse: Parse, token: int) -> None:
    """`Pauls Arm` is an arm, whichever of the two words the parser hung on the other."""
    noun = parse.after(token)
    if parse.tag_at(noun) != "NN" or parse.deps[token] == "ag" or parse.tag_at(parse.before(token)) == "ART":
        return
    if parse.heads[noun] == token:
        parse.attach(noun, noun if parse.heads[token] == token else parse.heads[token], parse.deps[token])
    if not parse.is_below(noun, token):
        parse.attach(token, noun, "ag")
        parse.tags[token], parse.entities[noun] = "NE", ""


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
    while form - first < LONGEST_FIRM and parse.before(first) == first - 1 >= 0:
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
    is_firm = "ORG" in (parse.entities[first], parse.entities[token])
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
    if are_roles and not is_plural and parse.morphs[first][1:3] == parse.morphs[second][1:3]:
        parse.attach(second, first, "nk")
        parse.attach(token, second, "mo")


def _join_type_number(parse: Parse, token: int) -> None:
    """In `die Pumpe KX-200`, the parser takes the number for a genitive."""
    noun = token - 1
    if parse.heads[token] == noun and parse.tags[noun] == "NN" and parse.deps[token] in ("ag", "app", "nk"):
        parse.tags[token], parse.deps[token] = "NE", "nk"


def _join_place_adjective(parse: Parse, token: int) -> None:
    """`die Bernauer Brücke` is one phrase, where the parser made two of it or cut it after `zur`."""
    noun, opening = parse.after(token), parse.before(token)
    if parse.tag_at(noun) != "NN" or parse.is_below(noun, token) or parse.is_below(token, noun):
        return
    is_twin = parse.entities[token] == "LOC" and (parse.heads[noun], parse.deps[noun]) == (
        parse.heads[token],
        parse.deps[token],
    )
    is_cut = parse.word_at(opening) == "zur" and word_values(parse.words[token]).likely != FEMININE
    if parse.heads[token] != token and (is_cut or (is_twin and parse.tag_at(opening) == "ART")):
        parse.attach(noun, parse.heads[token], parse.deps[token])
        for child in (*parse.children.get(token, ()), token):
            parse.attach(child, noun, "nk" if child == token else parse.deps[child])
        parse.tags[token], parse.entities[noun] = "ADJA", ""


def _part_preposition(parse: Parse, token: int) -> None:
    """`in Sachen Maut` and `in Richtung Gera` speak of the toll and the town."""
    noun, opening = parse.child(token, "nk", "app"), parse.before(token)
    if parse.word_at(opening) == "in" and parse.heads[token] == opening and noun > token:
        parse.attach(noun, opening, "nk")
        parse.tags[token], parse.deps[token] = "APPR", "ac"


def mend(parse: Parse) -> None:
    """Apply all of these repairs."""
    for token in tokens_where(parse.tags, {"NE", "NN"}):
        if (word := parse.words[token]).endswith("s"):
            if _is_first_name_in_genitive(word):
                _part_owner(parse, token)
            elif parse.entities[token] == "LOC":
                _part_place(parse, token)
        elif word.endswith("er"):
            _join_place_adjective(parse, token)
        elif not word.isalpha() and _TYPE_NUMBER.fullmatch(word):
            _join_type_number(parse, token)
    for token in tokens_where(parse.words, {"Sachen", "Richtung"}):
        _part_preposition(parse, token)
    for token in tokens_where(parse.lower, {"von"}):
        _join_noble_name(parse, token)
    for token in tokens_where(parse.words, {"&", "und"}):
        (_join_over_ampersand if parse.words[token] == "&" else _join_roles)(parse, token)
    for token in tokens_where(parse.lower, WORDS["legal_forms"]):
        if parse.tags[token][0] == "N":
            _join_firm(parse, token)
