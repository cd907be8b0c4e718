"""Turn a Resolution into the records for its Docs."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from ..decoding.resolution import Resolution
from ..grammar.markables import Markables
from ..grammar.pronouns import KINDS, Kind
from .descriptions import describe
from .store import (
    LINK,
    MENTIONS,
    QUOTATIONS,
    RESOLVED,
    REWRITE_THRESHOLD,
    UNLINKED,
    VERSION,
    Key,
    LinkRecord,
    MentionRecord,
    Place,
    QuotationRecord,
    Records,
    RunRecord,
    checksum,
    key,
)

# From characters of a cleaned copy to a place from the start of the user's Doc.
Locate = Callable[[int, int], Place]


def _kind_of_mention(m: Markables, row: int) -> str:
    if m.kind[row] != Kind.NONE:
        return KINDS[int(m.kind[row])]
    return "indefinite" if m.is_noun_phrase[row] else "other"


def _seen_from(origin: int, place: Place) -> Place:
    start, length, checksum = place
    return start - origin, length, checksum


def _add(records: Records, slot: Key, record: tuple[Any, ...]) -> None:
    records[slot] = (*records.get(slot, (VERSION,)), tuple(record))


def records_by_doc(
    resolution: Resolution, locators: Mapping[int, Locate], rewrite_threshold: float = REWRITE_THRESHOLD
) -> list[Records]:
    """The records for each Doc of a batch. `locators` lead from a cleaned copy to the user's own Doc."""
    m = resolution.markables
    offsets = m.parse.characters.tolist()
    docs: list[int] = m.doc.tolist()
    runs = (RunRecord(number in locators, rewrite_threshold) for number in range(len(m.parse.docs)))
    records: list[Records] = [{key(RESOLVED, 0): (VERSION, *run)} for run in runs]

    def place_of(doc: int, start: int, end: int) -> Place:
        text = m.parse.text(start, end)
        if locate := locators.get(doc):
            return locate(offsets[start], offsets[start] + len(text))
        return offsets[start], len(text), checksum(text)

    @cache
    def phrase(row: int) -> Place:
        return place_of(docs[row], m.phrases[row].start, m.phrases[row].end)

    def head(row: int) -> Place:
        return place_of(docs[row], m.phrases[row].head, m.phrases[row].head + 1)

    kinds = {link.anaphor: KINDS[link.kind] for link in resolution.links}
    for link in resolution.links:
        origin, *_ = pronoun = head(link.anaphor)
        places = (
            pronoun,
            phrase(link.anaphor),
            phrase(link.antecedent),
            head(link.antecedent),
            phrase(link.entity),
            phrase(link.closest),
        )
        seen = [_seen_from(origin, place) for place in places]
        candidates = tuple((_seen_from(origin, phrase(row)), score) for row, score in link.candidates)
        record = LinkRecord._make(
            [kinds[link.anaphor], link.score, *seen, candidates, link.to_noun, link.to_name]
        )
        records[docs[link.anaphor]][key(LINK, origin)] = (VERSION, *record)
    for row in resolution.unlinked:
        origin, *_ = pronoun = head(row)
        records[docs[row]][key(UNLINKED, origin)] = (VERSION, _seen_from(origin, pronoun))

    first_of = {row: entity.mentions[0] for entity in resolution.entities for row in entity.mentions}
    for entity, description in zip(resolution.entities, describe(m, resolution.entities), strict=True):
        for row in entity.mentions:
            origin, *_ = place = phrase(row)
            mention = MentionRecord(
                _seen_from(origin, place),
                _seen_from(origin, phrase(first_of[row])),
                kinds.get(row) or _kind_of_mention(m, row),
                bool(row == entity.name and m.is_noun_phrase[row]),
                entity.values,
                tuple(_seen_from(origin, phrase(first_of[member])) for member in entity.members),
                *description,
            )
            _add(records[docs[row]], key(MENTIONS, origin), mention)
    for speech in resolution.speeches:
        turn = m.turns[speech.turn]
        doc = int(m.parse.doc_of[turn.start])
        origin, *_ = place = place_of(doc, turn.start, turn.end)
        speaker, addressee = (
            _seen_from(origin, phrase(first_of[row])) if row >= 0 else None
            for row in (speech.speaker, speech.addressee)
        )
        quotation = QuotationRecord(_seen_from(origin, place), speaker, addressee, speech.score)
        _add(records[doc], key(QUOTATIONS, origin), quotation)
    return records
