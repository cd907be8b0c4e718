"""Read a mention into a `Wording`. Whatever is not plain enough to inflect safely gives None."""

import re
from collections.abc import Callable
from dataclasses import replace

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
from ..grammar.words import WORDS
from .declension import ENDING, adjectival_stem, base_form, is_weak
from .wording import Attribute, Name, NounPhrase, Several, Wording

MAX_ATTRIBUTES, MAX_TAIL, MAX_CONJUNCTS = 3, 5, 4
_DROPPED = re.compile(
    r"d(er|ie|as|e[mns])|(ein|dies|jen|viel|einig|mehrer|all|manch|solch|beid|zahlreich)(e[mnrs]?)?"
)
_OWN_POSSESSIVE = re.compile(r"(mein|dein|unser|euer|eur)(e[mnrs]?)?")
_THIRD_POSSESSIVE = re.compile(r"(sein|ihr)(e[mnrs]?)?|dessen|deren")
_FOCUS_PARTICLES = ("nur", "auch", "sogar", "selbst", "gerade", "allein")
_NAME_TAGS = ("NE", "FM", "XY")

# The words for what a possessive inside a phrase stands for.
Owner = Callable[[Token], Wording | None]


def gender_of(noun: Token, determiner: str, hint: int) -> int:
    """The one gender, or the plural, that article, lexicon, pronoun and tagger leave. Else 0."""
    known = word_values(noun.text) if noun.tag_ == "NN" and not adjectival_stem(noun.text) else None
    tagged = tagged_values(read_morphology(str(noun.morph)))
    values = narrow(
        values_of_form(determiner),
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
        is_of_place = (
            text[0].isupper() and text.endswith("er") and not lexicon().has(text[:-2].lower())
        )  # Kölner
        inflects = token.tag_ == "ADJA" and bool(ENDING.search(text)) and not is_of_place
        found.append(Attribute(ENDING.sub("", text) if inflects else text, inflects))
    return tuple(found)


def _without_genitive(name: list[Token]) -> list[str]:
    *first, last = (token.text for token in name)
    if any(token.dep_ == "ag" for token in name):
        last = re.sub(r"['’]s?$|(?<=[^s])s$", "", last)
    return [*({"Herrn": "Herr", "Kollegen": "Kollege", "Genossen": "Genosse"}.get(w, w) for w in first), last]


def _is_in_name(token: Token) -> bool:
    is_particle = token.text in ("von", "van", "zu") and token.i > 0 and token.nbor(-1).tag_ == "NE"
    return is_particle or token.tag_ in _NAME_TAGS or token.dep_ == "pnc"


def _name(tokens: list[Token], has_article: bool) -> Wording | None:
    """A person goes by the name alone, with a title only where the name is one word."""
    tokens = [token for token in tokens if token.text not in ("'", "’")]
    start = len(tokens)
    while start and (start == len(tokens) or _is_in_name(tokens[start - 1])):
        start -= 1
    before, name = tokens[:start], tokens[start:]
    if not name or not all(token.text[0].isalnum() or token.text == "&" for token in name):
        return None
    title = before[-1] if before and before[-1].tag_ == "NN" else None
    is_person = name[-1].ent_type_ == "PER" or (title is not None and is_human(title.text))
    if (has_article or before) and not ((is_person and name[-1].tag_ == "NE") or (title and not has_article)):
        return None
    if title is not None and (len(name) == 1 or not is_person):
        is_address = title.lower_ in WORDS["female_titles"] | WORDS["male_titles"] | WORDS["name_affixes"]
        if has_article:
            return (
                None
                if title.lower_ not in ("herr", "herrn")
                else Name(tuple(_without_genitive([title, *name])))
            )
        name = [title, *name] if is_address or not (is_weak(title.lemma_) or len(before) > 1) else name
    return Name(tuple(_without_genitive(name)))


def _noun_phrase(tokens: list[Token], determiner: str, hint: int, owner: Owner) -> Wording | None:
    tokens = tokens[len(tokens) > 1 and tokens[0].lower_ in _FOCUS_PARTICLES :]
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
    base = stem or base_form(noun.text, noun.lemma_, gender, is_genitive)
    if (
        base is None
        or not re.fullmatch(r"[\w-]+", base)
        or (
            stem is None
            and lexicon().is_adjective(noun.lower_)
            and gender == NEUTER
            and noun.text.endswith("es")
        )
    ):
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


def wording_of(span: Span, is_name: bool, hint: int, owner: Owner) -> Wording | None:
    """`hint` is the gender and number that the pronoun allows."""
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
    if any(token.tag_ in ("KON", "PIAT") and not _DROPPED.fullmatch(token.lower_) for token in tokens):
        return None
    has_article = bool(determiner) or tokens[0].tag_ in ("ART", "PDAT", "PPOSAT")
    if is_name and (name := _name(tokens, has_article)):
        return name
    if has_article and span.text.isupper():  # the endings of `DER ALTE WIRT` cannot be read
        return None
    return _noun_phrase(tokens, determiner, hint, owner)
