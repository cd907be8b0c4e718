"""Links, as views of the records on a Doc."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span, Token

from .cleaning import one_line
from .entities import index_of
from .store import LINK, UNLINKED, LinkRecord, read, read_all, span_at, word_at

BRACKETED_KINDS = ("personal", "possessive", "demonstrative")


@dataclass(frozen=True)
class Link:
    """A pronoun and what it stands for. `docs/api.md` explains the fields."""

    pronoun: Token
    antecedent: Span
    head: Token
    entity: Span
    closest: Span
    kind: str
    score: float
    candidates: tuple[tuple[Span, float], ...]

    def to_dict(self) -> dict[str, Any]:
        """The JSON form, with offsets in characters."""
        doc, origin, record = self.pronoun.doc, self.pronoun.idx, record_of(self.pronoun)
        # A hyphen at the end of a line makes several tokens of one word.
        pronoun = record and span_at(doc, origin, record.pronoun)
        head = record and span_at(doc, origin, record.head)
        return {
            "pronoun": _extent(pronoun, self.pronoun),
            "antecedent": [self.antecedent.start_char, self.antecedent.end_char],
            "head": _extent(head, self.head),
            "entity": one_line(self.entity.text),
            "entity_id": index_of(doc).by_mention.get((self.antecedent.start, self.antecedent.end)),
            "kind": self.kind,
            "score": self.score,
        }


def _extent(span: Span | None, token: Token) -> list[int]:
    return [span.start_char, span.end_char] if span else [token.idx, token.idx + len(token)]


def record_of(token: Token) -> LinkRecord | None:
    """The token's link, unless a merge has made the token more than the pronoun."""
    record = LinkRecord(*fields) if (fields := read(token.doc, LINK, token.idx)) else None
    return record if record and word_at(token.doc, token.idx, record.pronoun) else None


def get_antecedent(token: Token) -> Span | None:
    """`token._.antecedent`."""
    record = record_of(token)
    return span_at(token.doc, token.idx, record.antecedent) if record else None


def get_link(token: Token) -> Link | None:
    """`token._.anaphora`."""
    doc, record = token.doc, record_of(token)
    if not record or not (antecedent := span_at(doc, token.idx, record.antecedent)):
        return None
    places = (record.head, record.entity, record.closest)
    head, entity, closest = (span_at(doc, token.idx, place) or antecedent for place in places)
    spans = ((span_at(doc, token.idx, place), share) for place, share in record.candidates)
    present = tuple((span, share) for span, share in spans if span is not None)
    return Link(token, antecedent, head.root, entity, closest, record.kind, record.score, present)


def _linked_words(doc: Doc) -> Iterator[Span]:
    return filter(None, (word_at(doc, at, LinkRecord(*fields).pronoun) for at, fields in read_all(doc, LINK)))


def get_links(doc: Doc) -> list[Link]:
    """`doc._.anaphora`."""
    return [link for word in _linked_words(doc) if (link := get_link(word[0]))]


def unlinked_words(doc: Doc) -> list[Span]:
    """The third-person pronouns that the resolver looked at and left with no link."""
    return [word for at, (place,) in read_all(doc, UNLINKED) if (word := word_at(doc, at, place))]


def bracketed(entity: str) -> str:
    """What follows a pronoun in `doc._.anaphora_text`."""
    return f" [{one_line(entity)}]"


def get_text(doc: Doc) -> str:
    """`doc._.anaphora_text`."""
    text, pieces, done = doc.text, [], 0
    for word in _linked_words(doc):
        if (link := get_link(word[0])) and link.kind in BRACKETED_KINDS:
            pieces += [text[done : word.end_char], bracketed(link.entity.text)]
            done = word.end_char
    return "".join([*pieces, text[done:]])
