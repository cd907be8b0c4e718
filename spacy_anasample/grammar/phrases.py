"""Find noun phrases, names, coordinations and pronouns in a parse, or take them from given spans."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import AnasampleError
from .clauses import NOUN_TAGS, PREPOSITION_TAGS, Clauses
from .parse import Parse, tokens_where
from .persons import PERSON_OF_WORD
from .pronouns import ADVERBS, FORMS, KINDS_BY_TAG, Kind, pronoun_kind
from .words import WORDS

MAX_PHRASE_TOKENS, LONGEST_NAME = 40, 12
PRONOUN_TAGS = frozenset({"PPER", "PRF", "PIS", "PDS", "PWS", "PPOSS", "PRELS"})
_NAME_PART_TAGS = NOUN_TAGS | {"FM", "XY"}
_HEAD_TAGS = _NAME_PART_TAGS | PRONOUN_TAGS | {"PPOSAT", "ADJA", "CARD", "TRUNC"}
_NEVER_IN_NAMES = frozenset(
    {"$,", "$.", "ADV", "VVFIN", "VAFIN", "VMFIN", "PPER", "PRF", "PTKNEG", "APPRART"}
)
_BETWEEN_PEOPLE = frozenset({"und", "...", "…"})
_MODIFIER_TAGS = frozenset({"ART", "ADJA", "CARD", "PDAT", "PIAT", "PPOSAT"})
_FURTHER_WORDS = ADVERBS.union(PERSON_OF_WORD)
_INCLUSIVE = re.compile(r"\w+(?:[*:_/(]-?innen\)?|(?<=[a-zß])Innen)")


class Phrase(NamedTuple):
    """A phrase that could be a mention. Its numbers are tokens of the batch."""

    head: int
    start: int
    end: int
    kind: Kind
    core: tuple[int, ...]  # the head with its titles and name parts
    conjuncts: tuple[int, ...]  # their heads; empty unless this is a coordination

    @property
    def is_pronoun(self) -> bool:
        """Whether it has the form of one of the five kinds of pronoun."""
        return self.kind is not Kind.NONE


def is_inclusive_plural(parse: Parse, head: int) -> bool:
    """Whether a noun is spelled like `Leser:innen`, however it was tokenised."""
    return bool(_INCLUSIVE.fullmatch("".join(parse.words[head : _word_end(parse, head)])))


def _word_end(parse: Parse, head: int) -> int:
    end = head + 1
    if not parse.spaces[head] and head + 2 < parse.offsets[parse.doc_of[head] + 1]:
        mark, ending = parse.lower[head + 1 : head + 3]
        if (
            mark in "*:_/("
            and not parse.spaces[head + 1]
            and ending.strip("-)") in WORDS["inclusive_endings"]
        ):
            return end + 2
    return end


def _is_name_part(parse: Parse, token: int) -> bool:
    head, dep = parse.heads[token], parse.deps[token]
    if dep not in ("pnc", "nk") or head == token or parse.tags[head] not in _NAME_PART_TAGS:
        return False
    if (dep == "nk" and parse.tags[token] not in _NAME_PART_TAGS) or parse.tags[token] == "PPER":
        return False
    small = [parse.lower[word] for word in (token, head) if parse.words[word].islower()]
    is_in_firm = parse.entities[token] == "ORG"
    if len(small) == 1 and not is_in_firm and small[0] not in WORDS["name_affixes"]:  # Lene mietweise
        return False
    low, high = sorted((token, head))
    if high - low >= LONGEST_NAME or not _NEVER_IN_NAMES.isdisjoint(parse.tags[low + 1 : high]):
        return False
    return is_in_firm or _BETWEEN_PEOPLE.isdisjoint(parse.words[low + 1 : high])


def core_of(parse: Parse, head: int) -> tuple[int, ...]:
    """A head with its titles and name parts, in text order."""
    core = [head]
    for token in core:
        if len(core) >= MAX_PHRASE_TOKENS:
            break
        for child in parse.children.get(token, ()):
            may_be_part = parse.tags[child] in _NAME_PART_TAGS or parse.deps[child] == "pnc"
            if may_be_part and _is_name_part(parse, child):
                core.append(child)
    return tuple(sorted(core))


def conjuncts_of(parse: Parse, head: int, end: int) -> list[int]:
    """The heads of the coordination that starts at `head`, as far as they stand before `end`."""
    found = [head]
    while True:
        following = parse.child(found[-1], "cj", "cd")
        if following >= 0 and parse.deps[following] == "cd":
            following = parse.child(following, "cj")
        nominal = following > found[-1] and (
            parse.tags[following] in _NAME_PART_TAGS or parse.tags[following] in PRONOUN_TAGS
        )
        if not nominal or following >= end:
            return found if len(found) > 1 else []
        found.append(following)


def _plain_start(parse: Parse, head: int) -> int:
    """A short cut for most phrases, which have only single words before their head. Else -1."""
    start = head
    for child in reversed(parse.children.get(head, ())):
        if child > head:
            if parse.deps[child] in ("ag", "nk", "pnc"):
                return -1
        elif child == start - 1 and parse.tags[child] in _MODIFIER_TAGS and child not in parse.children:
            if parse.deps[child] != "nk":
                return -1
            start = child
        else:
            return -1
    return start if parse.spaces[head] or _word_end(parse, head) == head + 1 else -1


def _extent(parse: Parse, head: int) -> tuple[int, int]:
    """From the determiner to the head, or to the name or genitive after it."""
    first, last, pending = head, _word_end(parse, head) - 1, [(head, False)]
    for token, whole in pending:
        for child in parse.children.get(token, ()):
            dep = parse.deps[child]
            if abs(child - head) > MAX_PHRASE_TOKENS or dep == "punct":
                continue
            if child < head:
                belongs = whole or dep in ("nk", "pnc", "ag", "adc", "nmc")
            elif child < token:
                belongs = True
            else:
                is_number = dep == "nk" and parse.tags[child] == "CARD" and child == token + 1  # Version 2.1
                attached = dep == "ag" or (dep in ("cd", "cj") and whole) or _is_name_part(parse, child)
                attached = attached or is_number
                belongs = attached and _NEVER_IN_NAMES.isdisjoint(set(parse.tags[token:child]) - {"ADV"})
            if belongs:
                first, last = min(first, child), max(last, child)
                pending.append((child, whole or child < head or dep == "ag"))
    if "$." in parse.tags[first:head]:  # such as the colon of a speaker's label
        first = parse.after(max(t for t in range(first, head) if parse.tags[t] == "$."))
    while first < head and (
        parse.tags[first] in PREPOSITION_TAGS or parse.lower[first] in ("als", "wie", ",")
    ):
        first += 1
    quotes = sum(map(WORDS["quotes"].__contains__, parse.words[first : last + 1]))
    if quotes % 2 and parse.word_at(parse.after(last)) in WORDS["quotes"]:
        last = parse.after(last)
    return first, last + 1


def _heads_noun_phrase(parse: Parse, token: int) -> bool:
    tag = parse.tags[token]
    if tag in _NAME_PART_TAGS:
        is_word = parse.words[token].isalpha() or any(map(str.isalpha, parse.words[token]))
        return (
            is_word
            and (tag in NOUN_TAGS or parse.words[token][0].isupper())
            and not _is_name_part(parse, token)
        )
    if tag in PRONOUN_TAGS:
        is_modifier = parse.deps[token] == "nk" and parse.tags[parse.heads[token]] in NOUN_TAGS
        return not is_modifier and parse.lower[token] not in WORDS["non_referring_pronouns"]
    # An adjective or number with its noun left out: `der zweite`, `die drei`.
    return tag in ("ADJA", "CARD", "TRUNC") and parse.deps[token] in ("sb", "oa", "da")


def _may_be_pronoun(parse: Parse, article: int) -> bool:
    """Most of the tokens that look like pronouns are plain articles before their noun."""
    is_plain = parse.deps[article] == "nk" and parse.heads[article] > article
    return not is_plain or parse.lower[article] not in ("der", "die", "das", "den", "dem")


def parsed_phrases(clauses: Clauses, first: int, end: int, trust_tags: bool = False) -> Iterator[Phrase]:
    """The markables that the parse shows between two tokens."""
    parse = clauses.parse
    conjoined = {
        h for h, dep in zip(parse.heads[first:end], parse.deps[first:end], strict=True) if dep in ("cd", "cj")
    }
    words = zip(range(first, end), parse.lower[first:end], parse.tags[first:end], strict=True)
    possible_heads = [
        token
        for token, word, tag in words
        if (tag in _HEAD_TAGS and (tag != "ADJA" or parse.deps[token] != "nk"))
        or (word in FORMS and (tag != "ART" or _may_be_pronoun(parse, token)))
    ]
    for token in possible_heads:
        kind = pronoun_kind(clauses, token)
        if trust_tags and kind is Kind.NONE and parse.tags[token] in ("PPER", "PPOSAT", "PRF"):
            kind = _kind_by_tag(parse, token)
        if kind is not Kind.NONE:
            start, stop, core = token, token + 1, core_of(parse, token)
        elif not _heads_noun_phrase(parse, token):
            continue
        elif (start := _plain_start(parse, token)) >= 0:
            stop, core = token + 1, (token,)
        else:
            (start, stop), core = _extent(parse, token), core_of(parse, token)
        yield Phrase(token, start, stop, kind, core, ())
        if conjoined.isdisjoint(core):
            continue
        if parse.deps[token] != "cj" or parse.tags[clauses.first_conjunct[token]][:1] not in "NP":
            for member in reversed(core):
                if kind != Kind.POSSESSIVE and (conjuncts := conjuncts_of(parse, member, end)):
                    last = _extent(parse, conjuncts[-1])[1]
                    yield Phrase(token, start, last, Kind.NONE, core, (token, *conjuncts[1:]))
                    break


def further_phrases(parse: Parse, first: int, end: int) -> Iterator[Phrase]:
    """The markables that only full coreference needs: `mein`, `dein`, and adverbs such as `darin`."""
    for token in tokens_where(parse.lower[first:end], _FURTHER_WORDS):
        token += first
        if parse.lower[token] in ADVERBS or parse.tags[token][0] not in "VN":
            yield Phrase(token, token, token + 1, Kind.NONE, (token,), ())


def head_of(parse: Parse, start: int, end: int) -> int:
    """The noun or pronoun that a span is about, even where the parse does not make it one phrase."""
    roots = [t for t in range(start, end) if parse.heads[t] == t or not start <= parse.heads[t] < end]
    for token in roots[:MAX_PHRASE_TOKENS]:
        if parse.tags[token] in PREPOSITION_TAGS and start <= (noun := parse.child(token, "nk")) < end:
            return noun
        if parse.tags[token] in _NAME_PART_TAGS or parse.tags[token] in PRONOUN_TAGS:
            return token
    nouns = (token for token in range(start, end) if parse.tags[token] in NOUN_TAGS)
    words = [token for token in roots if parse.tags[token][:1] != "$" and not parse.is_space[token]]
    return next(nouns, words[-1] if words else start)


def given_phrase(clauses: Clauses, start: int, end: int, trust_tags: bool) -> Phrase:
    """The markable for a span that a user or a corpus gives."""
    parse = clauses.parse
    head = head_of(parse, start, end)
    core = tuple(token for token in core_of(parse, head) if start <= token < end)
    conjuncts = next((found for token in reversed(core) if (found := conjuncts_of(parse, token, end))), [])
    if conjuncts:
        return Phrase(head, start, end, Kind.NONE, core, (head, *conjuncts[1:]))
    kind = pronoun_kind(clauses, head)
    if kind == Kind.NONE and trust_tags:
        kind = _kind_by_tag(parse, head)
    return Phrase(head, start, end, kind, core, ())


def _kind_by_tag(parse: Parse, token: int) -> Kind:
    """A treebank knows the pronouns whose spelling we do not."""
    kind = KINDS_BY_TAG.get(parse.tags[token], Kind.NONE)
    if kind in (Kind.PERSONAL, Kind.REFLEXIVE):
        return kind if parse.morphs[token].person == "3" else Kind.NONE
    if kind == Kind.POSSESSIVE:
        return Kind.NONE if parse.lower[token].startswith(("m", "d", "u", "e")) else kind
    return kind if kind == Kind.RELATIVE else Kind.NONE


def find_phrases(clauses: Clauses, span_key: str | None, full: bool = False) -> list[Phrase]:
    """The phrases of a batch, from the parse or from each Doc's spans under the key."""
    found: dict[tuple[int, bool], Phrase] = {}
    for doc, offset in zip(clauses.parse.docs, clauses.parse.offsets, strict=False):
        trust_tags = any(group.attrs.get("syntax") == "gold" for group in doc.spans.values())
        if span_key is None:
            phrases = list(further_phrases(clauses.parse, offset, offset + len(doc))) if full else []
            phrases += parsed_phrases(clauses, offset, offset + len(doc), trust_tags)
        elif span_key in doc.spans:
            group = doc.spans[span_key]
            extents = [(offset + span.start, offset + span.end) for span in group if len(span)]
            phrases = [given_phrase(clauses, *extent, trust_tags) for extent in extents]
            # Of nested spans with one head, the shortest is the markable.
            phrases.sort(key=lambda phrase: phrase.end - phrase.start, reverse=True)
        else:
            raise AnasampleError(
                f"The Doc has no spans[{span_key!r}] to take the markables from. Set them, "
                "or leave the markables setting out to find them in the parse."
            )
        found.update({(p.head, bool(p.conjuncts)): p for p in phrases})
    return [found[key] for key in sorted(found)]
