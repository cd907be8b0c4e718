"""The attributes on Token and Doc: getters over records in `doc.user_data`.

A record locates text by its distance from the token that holds the record, its length and its checksum.
So it survives serialisation, merged tokens and joined Docs, and never yields a wrong span in a cut one.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..errors import AnasampleError

RECORD_VERSION = 1
# A link: (version, kind, score, pronoun, mention, antecedent, head, entity, closest, candidates)
LINK = "anaphora_link_record"
# Noun phrases of a chain that start at this token: (version, (mention, earlier mention), ...)
SAME = "anaphora_same_record"
BRACKETED_KINDS = ("personal", "possessive", "demonstrative")

Place = Sequence[int]


@dataclass(frozen=True)
class Link:
    """A pronoun and what it stands for."""

    pronoun: Token
    antecedent: Span
    head: Token
    entity: Span
    closest: Span
    kind: str
    score: float
    candidates: tuple[tuple[Span, float], ...]


def checksum(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))


def record_key(name: str, offset: int) -> tuple[str, str, int, None]:
    """spaCy's key for a token extension, which it shifts when Docs are cut or joined."""
    return ("._.", name, offset, None)


def _is_record(key: Any, *names: str) -> bool:
    return isinstance(key, tuple) and len(key) == 4 and key[0] == "._." and key[1] in names


def clear(doc: Doc) -> None:
    for key in [key for key in doc.user_data if _is_record(key, LINK, SAME)]:
        del doc.user_data[key]


def _record(doc: Doc, name: str, offset: int) -> Any:
    user_data: dict[Any, Any] = doc.user_data
    record = user_data.get(record_key(name, offset))
    if record and record[0] > RECORD_VERSION:
        raise AnasampleError("This Doc was annotated by a newer spacy-anasample. Upgrade to read its links.")
    return record


def _offsets(doc: Doc, name: str) -> list[int]:
    keys: list[Any] = [key for key, record in doc.user_data.items() if record and _is_record(key, name)]
    return sorted(key[2] for key in keys)


def _span(doc: Doc, origin: int, place: Place) -> Span | None:
    distance, length, expected = place
    start = origin + distance
    if start < 0 or not len(doc) or start + length > doc[-1].idx + len(doc[-1]):
        return None
    span = doc.char_span(start, start + length, alignment_mode="expand")
    if span is None or checksum(span.text[start - span.start_char :][:length]) != expected:
        return None
    return span


def _own_record(token: Token) -> Any:
    """The token's link, unless a merge has made the token more than the pronoun."""
    record = _record(token.doc, LINK, token.idx)
    return record if record and record[3][2] == checksum(token.text) else None


def get_antecedent(token: Token) -> Span | None:
    record = _own_record(token)
    return _span(token.doc, token.idx, record[5]) if record else None


def get_link(token: Token) -> Link | None:
    antecedent = get_antecedent(token)
    if antecedent is None:
        return None
    _, kind, score, _, _, _, *places, candidates = _own_record(token)
    head, entity, closest = (_span(token.doc, token.idx, place) or antecedent for place in places)
    spans = ((_span(token.doc, token.idx, place), share) for place, share in candidates)
    present = tuple((span, share) for span, share in spans if span is not None)
    return Link(token, antecedent, head.root, entity, closest, kind, score, present)


def _linked_tokens(doc: Doc) -> Iterator[Token]:
    for offset in _offsets(doc, LINK):
        span = _span(doc, offset, _record(doc, LINK, offset)[3])
        if span is not None and span.start_char == offset:
            yield span[0]


def get_links(doc: Doc) -> list[Link]:
    return [link for token in _linked_tokens(doc) if (link := get_link(token))]


def get_chains(doc: Doc) -> list[list[Span]]:
    edges = [(offset, pair) for offset in _offsets(doc, SAME) for pair in _record(doc, SAME, offset)[1:]]
    edges += [(token.idx, record[4:6]) for token in _linked_tokens(doc) if (record := _own_record(token))]
    chains: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for offset, places in edges:
        one, other = (_span(doc, offset, place) for place in places)
        if one is not None and other is not None:
            extents = [(span.start, span.end) for span in (one, other)]
            small, large = sorted((chains.setdefault(extent, [extent]) for extent in extents), key=len)
            if small is not large:
                large += small
                chains.update(dict.fromkeys(small, large))
    distinct = {id(chain): chain for chain in chains.values() if len(chain) > 1}
    return [[doc[start:end] for start, end in chain] for chain in sorted(map(sorted, distinct.values()))]


def bracketed(entity: str) -> str:
    return f" [{' '.join(entity.split())}]"


def get_text(doc: Doc) -> str:
    text, pieces, done = doc.text, [], 0
    for link in get_links(doc):
        if link.kind in BRACKETED_KINDS:
            end = link.pronoun.idx + len(link.pronoun)
            pieces += [text[done:end], bracketed(link.entity.text)]
            done = end
    return "".join([*pieces, text[done:]])


def register_extensions() -> None:
    for name in (LINK, SAME):
        Token.set_extension(name, default=None, force=True)
    Token.set_extension("antecedent", getter=get_antecedent, force=True)
    Token.set_extension("anaphora", getter=get_link, force=True)
    Doc.set_extension("anaphora", getter=get_links, force=True)
    Doc.set_extension("anaphora_chains", getter=get_chains, force=True)
    Doc.set_extension("anaphora_text", getter=get_text, force=True)


register_extensions()
