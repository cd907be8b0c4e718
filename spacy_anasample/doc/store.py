"""The records that the resolver leaves on a Doc, as token extensions in `doc.user_data`.

A record locates text by its distance from the token that holds the record, its length and its checksum.
So it survives serialisation, merged tokens and joined Docs, and never yields a wrong span in a cut one.
"""

import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from ..errors import AnasampleError

VERSION = 3
REWRITE_THRESHOLD = 0.7  # the default, and that of all Docs before version 3
# Each value is the version, followed by the fields of a record, or by several records.
LINK = "anaphora_link_record"  # the fields of a LinkRecord
MENTIONS = "anaphora_mention_record"  # a MentionRecord for each mention that starts here
QUOTATIONS = "anaphora_quotation_record"  # from version 3: a QuotationRecord for each that starts here
UNLINKED = "anaphora_unlinked_record"  # the place of a pronoun with no link
PLAN = "anaphora_plan_record"  # the fields of a PlanRecord
RESOLVED = "anaphora_resolved_record"  # at the first token: the fields of a RunRecord
EXTENT = "anaphora_extent_record"  # at the first token, from version 3: the length of the resolved text
SAME = "anaphora_same_record"  # only in version 1: pairs of places of coreferent noun phrases
NAMES = (LINK, MENTIONS, QUOTATIONS, UNLINKED, PLAN, RESOLVED, EXTENT, SAME)
# A plain DocBin drops `user_data`, and keeps the attributes of span groups. An empty one holds a copy.
# `Doc.from_docs` and `to_json` drop those attributes. They would keep a span's label, but records in labels
# would stay in the vocabulary's strings for ever.
COPY = "anaphora_records"

Place = Sequence[int]  # distance, length, checksum
Key = tuple[str, str, int, None]
Records = dict[Key, tuple[Any, ...]]


class LinkRecord(NamedTuple):
    """A link. Version 1 lacks the last two fields."""

    kind: str
    score: float
    pronoun: Place
    mention: Place
    antecedent: Place
    head: Place
    entity: Place
    closest: Place
    candidates: Sequence[tuple[Place, float]]
    to_noun: float | None = None
    to_name: float | None = None


class MentionRecord(NamedTuple):
    """A mention. The place of an entity's first mention identifies it, even where that was cut off."""

    place: Place
    entity: Place
    kind: str  # of anaphor, or `indefinite`, or `other` for another pronoun
    is_name: bool  # this mention names its entity best
    values: int  # the entity's gender and number
    members: Sequence[Place]  # of a group: the first mention of each
    label: str | None = None  # the entity's, like the type; both from version 3
    type: str = ""


class QuotationRecord(NamedTuple):
    """A quotation or a labelled turn, with the first mention of its speaker and of its addressee."""

    place: Place
    speaker: Place | None
    addressee: Place | None
    score: float


class RunRecord(NamedTuple):
    """How a resolved text is to be rewritten. Version 2 lacks the last field."""

    has_plans: bool = False
    rewrite_threshold: float = REWRITE_THRESHOLD


class PlanRecord(NamedTuple):
    """How to rewrite a mention. Stored only where it was worked out on a cleaned copy of the text."""

    place: Place
    text: str
    sentence: int  # the distance to the start of its sentence


def checksum(text: str) -> int:
    """The checksum by which a place knows its text again."""
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))


def absolute(origin: int, place: Place) -> tuple[int, ...]:
    """A place as seen from the start of the Doc."""
    distance, *rest = place
    return origin + distance, *rest


def key(name: str, offset: int) -> Key:
    """spaCy's key for a token extension, which it shifts when Docs are cut or joined."""
    return ("._.", name, offset, None)


def _is_ours(found: Any) -> bool:
    return isinstance(found, tuple) and len(found) == 4 and found[0] == "._." and found[1] in NAMES


def _length(doc: Doc) -> int:
    """`len(doc.text)`, without building the text."""
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def write(doc: Doc, records: Records) -> None:
    """Put records on a Doc, in place of any earlier ones."""
    data: dict[Any, Any] = doc.user_data
    for old in list(filter(_is_ours, data)):
        del data[old]
    records = records | {key(EXTENT, 0): (VERSION, _length(doc))}
    data.update(records)
    copy = [(name, offset, value) for (_, name, offset, _), value in records.items()]
    doc.spans[COPY] = SpanGroup(doc, name=COPY, attrs={"records": copy})


def data_of(doc: Doc) -> dict[Any, Any]:
    """`doc.user_data`, with the records brought back that a DocBin dropped."""
    data: dict[Any, Any] = doc.user_data
    if key(RESOLVED, 0) not in data and COPY in doc.spans:
        data.update(
            {key(name, offset): value for name, offset, value in doc.spans[COPY].attrs.get("records", ())}
        )
    return data


def _fields(value: Sequence[Any] | None) -> Sequence[Any]:
    version, *fields = value or (VERSION,)
    if version > VERSION:
        raise AnasampleError("This Doc was annotated by a newer spacy-anasample. Upgrade to read its links.")
    return fields


def read(doc: Doc, name: str, offset: int) -> Sequence[Any]:
    """What is stored at an offset, without the version. Empty where nothing is."""
    return _fields(data_of(doc).get(key(name, offset)))


def read_all(doc: Doc, name: str) -> Iterator[tuple[int, Sequence[Any]]]:
    """Each offset that has such a record, in order, with what is stored there."""
    data = data_of(doc)
    offsets = sorted(
        found[2] for found, value in data.items() if value and _is_ours(found) and found[1] == name
    )
    return ((offset, _fields(data[key(name, offset)])) for offset in offsets)


def _resolved_stretches(doc: Doc) -> Iterator[tuple[int, int]]:
    """The start and end of each text whose records are here. In a cut Doc they lie outside."""
    starts = [start for start, _ in read_all(doc, RESOLVED)]
    if any(_is_ours(found) and value and value[0] == 1 for found, value in doc.user_data.items()):
        yield 0, _length(doc)  # version 1 marked neither end
    for start, following in pairwise([*starts, _length(doc)]):
        extent = read(doc, EXTENT, start)
        yield start, (start + extent[0] if extent else following)  # version 2 marked no end


def is_resolved(doc: Doc) -> bool:
    """Whether the Doc holds the resolver's results for all of its text."""
    if read(doc, EXTENT, 0) == [_length(doc)]:
        return True
    stretches, text, covered = list(_resolved_stretches(doc)), doc.text, 0
    for start, end in stretches:
        if start > covered and text[covered:start].strip():
            return False
        covered = max(covered, end)
    return bool(stretches) and not text[covered:].strip()


def span_at(doc: Doc, origin: int, place: Place) -> Span | None:
    """The tokens at a place, or None where other text stands there now."""
    distance, length, expected = place
    start = origin + distance
    if start < 0 or not len(doc) or start + length > doc[-1].idx + len(doc[-1]):
        return None
    span = doc.char_span(start, start + length, alignment_mode="expand")
    if span is None or checksum(span.text[start - span.start_char :][:length]) != expected:
        return None
    return span


def word_at(doc: Doc, origin: int, place: Place) -> Span | None:
    """The tokens of a pronoun, or None once a merge has made its token larger."""
    span, (_, length, _) = span_at(doc, origin, place), place
    return span if span is not None and span.end_char - span.start_char == length else None
