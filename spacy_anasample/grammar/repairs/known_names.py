"""Make one phrase of each name that the user knows, whatever the tagger took it for."""

from ..agreement import FEMININE, MASCULINE, TITLES, first_name_gender
from ..known import Known, Match
from ..lexicon import Trait, is_human, lexicon
from ..parse import Parse
from .names import part_owner

_ENTITY_LABELS = {"person": "PER", "organisation": "ORG", "place": "LOC"}
_OTHER_TITLES = {MASCULINE: ("frau", "fräulein"), FEMININE: ("herr", "herrn")}


def _opening(parse: Parse, match: Match) -> int:
    """The word before a match and its adjectives, which may be its determiner."""
    token = parse.before(match.start)
    while parse.tag_at(token) == "ADJA":
        token = parse.before(token)
    return token


def _is_common_noun(parse: Parse, match: Match) -> bool:
    """Whether the words are not meant as the alias: `eine Chefin`, or `der Vogel` beside a Peter Vogel."""
    opening, last, alias = _opening(parse, match), match.end - 1, match.alias
    word, tag = parse.words[last], parse.tag_at(opening)
    is_definite = tag == "APPRART" or parse.word_at(opening) in ("der", "die", "das", "den", "dem", "des")
    is_single = match.end - match.start == 1
    is_plural = match.is_inflected and parse.word_at(opening) == "die"  # die Roths, die Studenten
    if alias.has_article:
        return is_single and (is_plural or not is_definite)
    if not is_single or is_plural:
        return is_single
    if parse.tags[last] != "NN" or not lexicon().has(word) or first_name_gender(word):
        return False
    if is_definite:
        return alias.entry.likely_type == "person" and not is_human(word)
    is_bare_plural = match.is_inflected and lexicon().traits[lexicon().row(word), Trait.PLURAL] > 0.5
    return bool(is_bare_plural) or tag in ("ART", "PIAT", "CARD")


def _is_namesake(parse: Parse, match: Match) -> bool:
    """Whether the alias is a part of someone else's name, as `Vogel` is in `Anna Vogel` and `Frau Vogel`."""
    entry, before, after = match.alias.entry, parse.before(match.start), parse.after(match.end - 1)
    if parse.word_at(before) in _OTHER_TITLES.get(entry.likely_gender, ()):
        return True

    def extends_name(token: int) -> bool:
        if parse.tag_at(token) != "NE" or parse.lower[token].removesuffix("s") in entry.words:
            return False
        is_attached = match.start <= parse.heads[token] < match.end and parse.deps[token] in ("pnc", "nk")
        is_head = any(
            parse.heads[t] == token and parse.deps[t] == "pnc" for t in range(match.start, match.end)
        )
        return (is_attached or is_head) and parse.lower[token] not in entry.words

    if extends_name(before) and first_name_gender(parse.words[before]):
        return not first_name_gender(parse.words[match.start])  # but `als Jan Eva sah`
    is_surname = extends_name(after) and not first_name_gender(parse.words[after])
    return is_surname and not match.is_inflected and match.end - match.start == 1


def _join(parse: Parse, match: Match) -> int:
    """Hang the tokens of a name on one of its words, and give that."""
    tokens = [token for token in range(match.start, match.end) if not parse.is_space[token]]
    tops = [t for t in tokens if not any(other != t and parse.is_below(t, other) for other in tokens)]
    top = max(tops or tokens, key=lambda token: (parse.tags[token][0] == "N", token))
    head = max(tokens, key=lambda token: (parse.words[token][0].isalpha(), token == top, token))
    if head != top and tops:
        parse.attach_like(head, top)
    for token in tokens:
        if token != head and not parse.is_below(head, token):
            parse.attach(token, head, "pnc")
        if parse.lower[token] in TITLES:
            parse.tags[token] = "NN"
        elif token == head or parse.words[token][0].isupper() or parse.tags[token][0] in "$V":
            parse.tags[token] = "NE"
        parse.entities[token] = _ENTITY_LABELS.get(match.alias.entry.likely_type, parse.entities[token])
    return head


def _part_from(parse: Parse, head: int, earlier: int) -> None:
    """Two known names in a row are two phrases: `als Jan Eva sah`."""
    lower, upper = (earlier, head) if parse.heads[earlier] == head else (head, earlier)
    if parse.heads[lower] == upper and parse.deps[lower] in ("pnc", "nk"):
        parse.attach_like(lower, upper)
        if parse.deps[head] == "sb":
            parse.deps[head] = "oa"


def mend(parse: Parse, known: Known) -> None:
    """Make one phrase of each known name, and note it in `parse.known`."""
    earlier = -1
    for match in known.find(parse):
        if _is_common_noun(parse, match) or _is_namesake(parse, match):
            continue
        last = match.end - 1
        if match.alias.has_article and match.start == last:
            parse.known[last] = match
            continue
        head = _join(parse, match)
        if earlier >= 0 and parse.known[earlier].alias.entry is not match.alias.entry:
            _part_from(parse, head, earlier)
        if match.is_inflected and parse.lower[last].endswith("s"):
            part_owner(parse, head, last)
        elif parse.deps[head] == "nk" and parse.tags[parse.heads[head]] == "NN" and parse.heads[head] > head:
            parse.deps[head] = "ag"  # taken for an adjective
        parse.known[head], earlier = match, head
