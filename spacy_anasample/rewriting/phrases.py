"""Read a mention into a `Wording`. Whatever is not plain enough to inflect safely gives None."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from spacy.tokens import Span, Token

from ..grammar.agreement import (
    ANY,
    FEMININE,
    MASCULINE,
    NEUTER,
    PLURAL,
    narrow,
    tagged_values,
    values_of_form,
    word_values,
)
from ..grammar.lexicon import is_human, lexicon
from ..grammar.parse import read_morphology
from ..grammar.pronouns import D_PRONOUNS
from ..grammar.words import WORDS
from .declension import ENDING, adjectival_stem, base_form, is_weak
from .wording import Attribute, Name, NounPhrase, Several, Wording

MAX_ATTRIBUTES, MAX_TAIL, MAX_CONJUNCTS = 3, 7, 4
# The definite article can stand for these. For `einige` or `viele` it would say more than the text.
_DROPPED = re.compile(r"d(er|ie|as|e[mns])|(ein|dies|jen|all|beid)(e[mnrs]?)?")
_SHARES = re.compile(
    r".*(teil|hälfte|drittel|viertel|prozent|mehrheit|mehrzahl|rest)|(viel|zahlreich|wenig|ander|meist)e[nr]?"
)
_OWN_POSSESSIVE = re.compile(r"(mein|dein|unser|euer|eur)(e[mnrs]?)?")
_THIRD_POSSESSIVE = re.compile(r"(sein|ihr)(e[mnrs]?)?|dessen|deren")
_FOCUS_PARTICLES = ("nur", "auch", "sogar", "selbst", "gerade", "allein")
_FEMININE_FIRMS = ("gmbh", "ag", "kg", "se", "ohg", "gbr", "ug", "kgaa", "ggmbh", "eg")
_NAME_TAGS = ("NE", "FM", "XY")

# The words for what a possessive inside a phrase stands for.
Owner = Callable[[Token], Wording | None]


def gender_of(noun: Token, determiner: str, hint: int) -> int:
    """The one gender, or the plural, that article, lexicon, pronoun and tagger leave. Else 0."""
    known = word_values(noun.text) if noun.tag_ == "NN" and not adjectival_stem(noun.text) else None
    tagged = tagged_values(read_morphology(str(noun.morph)))
    values = narrow(
        values_of_form(determiner),
        FEMININE if any(t.lower_ in _FEMININE_FIRMS for t in noun.doc[noun.i : noun.i + 3]) else ANY,
        known.possible if known else ANY,
        hint,
        known.likely if known else ANY,
        tagged,
    )
    return values if values in (MASCULINE, FEMININE, NEUTER, PLURAL) else 0


def attributes_of(tokens: list[Token]) -> tuple[Attribute, ...] | None:
    """Adjectives, with the adverbs and numbers among them. None if anything else stands there."""
    found = []
    for token in tokens:
        if token.tag_ not in ("ADJA", "ADJD", "ADV", "CARD"):
            return None
        text = token.lower_ if token.is_sent_start and lexicon().has(token.lemma_.lower()) else token.text
        # `Kölner` takes no endings.
        is_of_place = text[0].isupper() and text.endswith("er") and not lexicon().has(text[:-2].lower())
        inflects = token.tag_ == "ADJA" and bool(ENDING.search(text)) and not is_of_place
        found.append(Attribute(ENDING.sub("", text) if inflects else text, inflects))
    return tuple(found)


def _without_genitive(name: list[Token]) -> list[str]:
    *first, last = (token.text for token in name)
    if any(token.dep_ == "ag" for token in name):
        last = re.sub(r"['’]s?$|(?<=[^s])s$", "", last)
    return [*({"Herrn": "Herr", "Kollegen": "Kollege", "Genossen": "Genosse"}.get(w, w) for w in first), last]


def _is_surely_genitive(name: Token) -> bool:
    """The `s` of `Bayerns` is an ending, that of `Burg Drachenfels` is not."""
    return not name.text.endswith("s") or lexicon().has(name.text[:-1])


def _is_at_ampersand(token: Token) -> bool:
    return any(near.text == "&" for near in token.doc[max(token.i - 1, 0) : token.i + 2])


def _is_in_name(token: Token) -> bool:
    is_particle = token.text in ("von", "van", "zu") and token.i > 0 and token.nbor(-1).tag_ == "NE"
    return is_particle or token.tag_ in _NAME_TAGS or token.dep_ == "pnc" or _is_at_ampersand(token)


def _name(tokens: list[Token], has_article: bool) -> Wording | None:
    """A person goes by the name alone, with a title only where the name is one word."""
    tokens = [token for token in tokens if token.text not in ("'", "’")]
    start = len(tokens)
    while start and (start == len(tokens) or _is_in_name(tokens[start - 1])):
        start -= 1
    before, name = tokens[:start], tokens[start:]
    if not name or not all(token.text[0].isalnum() or token.text == "&" for token in name):
        return None
    if name[-1].dep_ == "ag" and name[-1].ent_type_ != "PER" and not _is_surely_genitive(name[-1]):
        return None
    title = before[-1] if before and before[-1].tag_ == "NN" else None
    is_person = name[-1].ent_type_ == "PER" or (title is not None and is_human(title.text))
    if (has_article or before) and not ((is_person and name[-1].tag_ == "NE") or (title and not has_article)):
        return None
    if title is not None and (len(name) == 1 or not is_person):
        is_address = title.lower_ in WORDS["female_titles"] | WORDS["male_titles"] | WORDS["name_affixes"]
        if has_article:
            return Name(tuple(_without_genitive([title, *name]))) if title.text in ("Herr", "Herrn") else None
        name = [title, *name] if is_address or not (is_weak(title.lemma_) or len(before) > 1) else name
    return Name(tuple(_without_genitive(name)))


def _noun_phrase(tokens: list[Token], determiner: str, hint: int, owner: Owner) -> Wording | None:
    if len(tokens) > 1 and tokens[0].lower_ in _FOCUS_PARTICLES:
        tokens = tokens[1:]
    first, prefix = tokens[0], ""
    is_possessive = bool(_THIRD_POSSESSIVE.fullmatch(first.lower_) or _OWN_POSSESSIVE.fullmatch(first.lower_))
    if is_possessive or _DROPPED.fullmatch(first.lower_):
        determiner, tokens = first.lower_, tokens[1:]
    elif first.dep_ == "ag" and first.tag_ == "NE" and len(tokens) > 1 and first.head in tokens[1:]:
        prefix, tokens = first.text, tokens[1:]
    place = next(
        (n for n, token in enumerate(tokens) if token.tag_ in ("NN", "NE") and token.dep_ != "pnc"), None
    )
    if place is None or (attributes := attributes_of(tokens[:place])) is None or place > MAX_ATTRIBUTES:
        return None
    noun, tail = tokens[place], tokens[place + 1 :]
    gender = gender_of(noun, "" if is_possessive else determiner, hint)
    if not gender or len(tail) > MAX_TAIL or any(t.tag_[0] in "P$V" or t.is_space for t in tail):
        return None
    if not (determiner or prefix or gender == PLURAL):  # Wasser
        is_mass = not (attributes or tail or is_human(noun.text)) and noun.dep_ != "ag"
        return Name((noun.text,), gender, is_proper=False) if is_mass else None
    stem = adjectival_stem(noun.text)
    is_genitive = determiner.endswith("es") and (determiner != "dieses" or noun.dep_ == "ag")
    is_base = determiner.endswith(("e", "er", "ein"))  # no noun takes an ending after these
    base = stem or (noun.text if is_base else base_form(noun.text, noun.lemma_, gender, is_genitive))
    is_neuter_adjective = (
        gender == NEUTER and noun.text.endswith("es") and lexicon().is_adjective(noun.lower_)
    )
    if base is None or not re.fullmatch(r"[\w-]+", base) or (is_neuter_adjective and not stem):
        return None
    after = noun.doc[tail[0].i : tail[-1].i + 1].text if tail else ""
    phrase = NounPhrase(gender, attributes, base, stem is not None, after and f" {after}", prefix)
    if own := _OWN_POSSESSIVE.fullmatch(determiner):
        return replace(phrase, possessive=own[1].replace("eur", "euer"))
    if is_possessive:
        return phrase.owned_by(found) if (found := owner(first)) else None
    return phrase


def _conjuncts(span: Span) -> list[Span]:
    """The stretches between the commas and the `und` of a coordination that is the whole span."""
    root = span.root
    is_coordinated = any(
        token.dep_ in ("cd", "cj") and token.head.dep_ != "ag" for token in span if token != root
    )
    cuts = [token.i for token in span if token.lower_ in (",", "und", "sowie")]
    if not (is_coordinated and cuts and any(t.dep_ == "cj" and t.tag_[0] == "N" for t in span)):
        return [span]
    return [
        span.doc[start + 1 : end]
        for start, end in zip([span.start - 1, *cuts], [*cuts, span.end], strict=True)
    ]


def _narrows(child: Token, span: Span) -> bool:
    is_next = child.left_edge.i == span.end and child.dep_ in ("mnr", "pg", "op", "nk")
    return is_next or (child.i >= span.end and child.dep_ == "rc")


def narrowing_words(span: Span) -> list[Token]:
    """The words after a mention that say which one it is: `in Erfurt`, `LP-40`, or a relative clause."""
    ends = [child.right_edge.i + 1 for token in span for child in token.rights if _narrows(child, span)]
    following = span.doc[span.end : span.end + 2]
    if len(following) == 2 and following[0].text == "," and following[1].text in D_PRONOUNS:
        ends.append(following.end)  # the parser misses many a relative clause
    # All that stands before the verb of a main clause is one phrase, whatever the parser says.
    verb = span.root.head
    if span[0].is_sent_start and verb.dep_ == "ROOT" and verb.tag_.endswith("FIN") and verb.i > span.end:
        after = span.doc[span.end]
        if after.tag_.startswith(("APPR", "N", "FM")) or re.search(r"\d", after.text):
            ends.append(verb.i)
    return list(span.doc[span.end : max(ends, default=span.end)])


def _is_whole_of_a_share(span: Span) -> bool:
    """Whether a pronoun may mean only some of it, as after `zwei der Angeklagten` or `ein Teil von ihnen`."""
    before = list(span.doc[max(span.start - 2, 0) : span.start])
    if before and before[-1].lower_ in ("von", "unter"):
        before.pop()
    elif span[0].lower_ not in ("der", "des", "dieser", "seiner", "ihrer", "unserer", "meiner"):
        return False
    if not before or span.root.dep_ in ("sb", "da") or before[-1].lower_ == "man":
        return False
    return before[-1].tag_ in ("CARD", "PIS", "PIAT") or bool(_SHARES.fullmatch(before[-1].lower_))


def _name_after_roles(span: Span) -> Wording | None:
    """`Ida Lenz` for `die Autorin und Malerin Ida Lenz`, or for its first role alone."""
    tokens = list(span.doc[span.start : span.end + MAX_TAIL])
    first = next(
        (n for n, token in enumerate(tokens[: len(span)]) if token.tag_ in ("NN", "NE")), len(tokens)
    )
    match tokens[first:]:
        case [role, link, second, *rest] if link.text == "und" and role.tag_ == second.tag_ == "NN":
            name = list(takewhile(lambda token: token.tag_ == "NE", rest))
            return _name([second, *name], has_article=False) if name and is_human(second.text) else None
    return None


def wording_of(span: Span, is_name: bool, hint: int, owner: Owner) -> Wording | None:
    """The words of a mention. `hint` is the gender and number that the pronoun allows."""
    if _is_whole_of_a_share(span):
        return None
    if not hint & PLURAL and (name := _name_after_roles(span)):
        return name
    if len(parts := _conjuncts(span)) > 1:
        has_person = any(token.ent_type_ == "PER" for token in span)  # then a bare word is a name too
        found = [
            wording_of(part, part[-1].tag_ == "NE" or (has_person and len(part) == 1), ANY, owner)
            if len(part)
            else None
            for part in parts
        ]
        known = [wording for wording in found if wording]
        return Several(known) if len(known) == len(parts) <= MAX_CONJUNCTS else None
    tokens = [token for token in span if not token.is_space]
    before = span.doc[span.start - 1] if span.start else None
    determiner = before.lower_ if before is not None and before.tag_ == "APPRART" else ""
    qualifiers = (token.lower_ for token in tokens if token.tag_ in ("KON", "PIAT") and token.text != "&")
    if not all(map(_DROPPED.fullmatch, qualifiers)) or _SHARES.fullmatch(tokens[0].text):
        return None
    has_article = bool(determiner) or tokens[0].tag_ in ("ART", "PDAT", "PPOSAT")
    if is_name and (name := _name(tokens, has_article)):
        return name
    if has_article and span.text.isupper():  # the endings of `DER ALTE WIRT` cannot be read
        return None
    is_proper = is_name and span[-1].tag_ != "NN"  # `die Schweiz` needs no narrowing, `das Amt für Bau` does
    narrowing = [] if is_proper or (is_name and len(span) > 2) else narrowing_words(span)
    return _noun_phrase(tokens + narrowing, determiner, hint, owner)
