"""Mend what the parser takes for a part of a name, and what it leaves out of one."""

from functools import lru_cache

from ..agreement import FEMININE, first_name_gender, word_values
from ..lexicon import is_human, lexicon
from ..parse import Parse, tokens_where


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
    """`Kurt von Rexin` is one name."""
    first, last = parse.before(token), parse.after(token)
    if parse.tag_at(first) != "NE" or parse.tag_at(last) != "NE" or parse.heads[last] != token:
        return
    if (
        parse.entities[last] == "PER"
        and first_name_gender(parse.words[first])
        and not parse.is_below(first, token)
    ):
        parse.attach(token, first, "pnc")
        parse.attach(last, first, "pnc")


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
    for token in tokens_where(parse.words, {"Sachen", "Richtung"}):
        _part_preposition(parse, token)
    for token in tokens_where(parse.lower, {"von"}):
        _join_noble_name(parse, token)
