"""Quotations and labelled turns, as views of the records on a Doc."""

from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span

from .entities import Entity, get_entities, index_of
from .store import QUOTATIONS, Place, QuotationRecord, absolute, read_all, span_at


@dataclass(frozen=True)
class Quotation:
    """A piece of direct speech, or a turn after a speaker's label. `docs/api.md` explains the fields."""

    span: Span
    speaker: Entity | None
    addressee: Entity | None
    score: float

    def to_dict(self) -> dict[str, Any]:
        """The JSON form, with offsets in characters and the ids of entities."""
        return {
            "span": [self.span.start_char, self.span.end_char],
            "speaker": None if self.speaker is None else self.speaker.id,
            "addressee": None if self.addressee is None else self.addressee.id,
            "score": self.score,
        }


def get_quotations(doc: Doc) -> list[Quotation]:
    """The quotations and labelled turns of a Doc, for `doc._.anaphora_quotations`."""
    records = [(at, QuotationRecord(*fields)) for at, here in read_all(doc, QUOTATIONS) for fields in here]
    entities, numbers = get_entities(doc) if records else [], index_of(doc).by_identity

    def entity(origin: int, place: Place | None) -> Entity | None:
        number = None if place is None else numbers.get(absolute(origin, place))
        return None if number is None else entities[number]

    found = []
    for origin, record in records:
        if span := span_at(doc, origin, record.place):
            speaker, addressee = entity(origin, record.speaker), entity(origin, record.addressee)
            found.append(Quotation(span, speaker, addressee, record.score if speaker else 0.0))
    return found
