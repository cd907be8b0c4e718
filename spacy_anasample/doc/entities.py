"""Entities and chains, as views of the records on a Doc."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, Token

from ..decoding.resolution import Cluster
from ..grammar.agreement import FEMININE, MASCULINE, NEUTER, PLURAL
from ..grammar.markables import Markables
from ..grammar.phrases import head_of
from ..support.registry import lookup
from .cleaning import one_line
from .descriptions import Description, describe
from .store import (
    LINK,
    MENTIONS,
    QUOTATIONS,
    RESOLVED,
    SAME,
    LinkRecord,
    MentionRecord,
    QuotationRecord,
    absolute,
    data_of,
    key,
    read_all,
    span_at,
    word_at,
)

NOUN_KINDS = ("name", "definite", "indefinite")
_GENDERS = {MASCULINE: "masculine", FEMININE: "feminine", NEUTER: "neuter"}

Extent = tuple[int, int]


@dataclass(frozen=True)
class Entity:
    """Someone or something that a text mentions. `docs/api.md` explains the fields."""

    id: int
    name: Span | None
    mentions: tuple[Span, ...] = field(hash=False)  # there may be thousands
    gender: str | None
    number: str | None
    members: tuple[int, ...]
    label: str | None
    type: str

    def to_dict(self) -> dict[str, Any]:
        """The JSON form, with offsets in characters."""
        return {
            "id": self.id,
            "name": None if self.name is None else one_line(self.name.text),
            "label": self.label,
            "type": self.type,
            "mentions": [[span.start_char, span.end_char] for span in self.mentions],
            "gender": self.gender,
            "number": self.number,
            "members": list(self.members),
        }


@dataclass
class Outline:
    """An entity in token numbers, which hold no reference to their Doc."""

    values: int
    description: Description
    kinds: dict[Extent, str] = field(default_factory=dict)  # of each mention, in text order
    name: Extent | None = None
    members: list[int] = field(default_factory=list)

    @cached_property
    def nouns(self) -> list[Extent]:
        """The mentions that are noun phrases."""
        return [extent for extent, kind in self.kinds.items() if kind in NOUN_KINDS]


class Index(NamedTuple):
    """The entities of a Doc, and the way from mentions and tokens to them."""

    outlines: list[Outline]
    by_mention: dict[Extent, int]
    by_token: dict[int, int]
    by_identity: dict[tuple[int, ...], int]  # by the place of the first mention, even one that was cut off


# Without this, asking each token of a book for its entity would read all records each time.
_INDEXES: WeakKeyDictionary[Doc, tuple[tuple[Any, ...], Index]] = WeakKeyDictionary()


def _speaking_or_addressed(doc: Doc) -> Iterator[tuple[int, ...]]:
    for origin, all_here in read_all(doc, QUOTATIONS):
        for record in map(QuotationRecord._make, all_here):
            yield from (absolute(origin, place) for place in (record.speaker, record.addressee) if place)


def _has_version_1(doc: Doc) -> bool:
    links = (LinkRecord(*fields) for _, fields in read_all(doc, LINK))
    return any(read_all(doc, SAME)) or any(link.to_noun is None for link in links)


def _read_index(doc: Doc) -> Index:
    stored = (
        (origin, MentionRecord(*fields))
        for origin, all_here in read_all(doc, MENTIONS)
        for fields in all_here
    )
    found = []
    migrated = lookup("migration", "legacy.doc")(doc) if _has_version_1(doc) else ()
    for origin, mention in chain(stored, migrated):
        if span := (span_at if mention.kind in NOUN_KINDS else word_at)(doc, origin, mention.place):
            identities = [absolute(origin, place) for place in (mention.entity, *mention.members)]
            found.append(((span.start, span.end), identities, mention))
    outlines, members, taken = dict[Any, Outline](), dict[Any, list[Any]](), set[Extent]()
    for extent, (identity, *others), mention in sorted(found, key=lambda item: item[0]):
        if extent not in taken:  # a merge may have made two mentions one
            taken.add(extent)
            if identity not in outlines:
                outlines[identity] = Outline(mention.values, Description(mention.label, mention.type))
            outline, members[identity] = outlines[identity], others
            outline.kinds[extent] = mention.kind
            outline.name = extent if mention.is_name else outline.name
    # A pronoun alone is what is left of an entity that was cut off.
    listed = {member for others in members.values() for member in others} | set(_speaking_or_addressed(doc))
    kept = [i for i, o in outlines.items() if len(o.kinds) > 1 or o.nouns or members[i] or i in listed]
    numbers = {identity: number for number, identity in enumerate(kept)}
    for identity in kept:
        outline = outlines[identity]
        outline.members = sorted({numbers[member] for member in members[identity] if member in numbers})
        outline.name = None if members[identity] else outline.name or next(iter(outline.nouns), None)
    by_mention = {extent: numbers[identity] for identity in kept for extent in outlines[identity].kinds}
    outermost_first = sorted(by_mention, key=lambda extent: -len(range(*extent)))
    by_token = {token: by_mention[extent] for extent in outermost_first for token in range(*extent)}
    return Index([outlines[identity] for identity in kept], by_mention, by_token, numbers)


def _describe_anew(doc: Doc, outlines: list[Outline]) -> None:
    """Work out the labels and types that Docs before version 3 lack. That takes their parse."""
    old = [number for number, outline in enumerate(outlines) if not outline.description.type]
    for outline in (outlines[number] for number in old):
        outline.description = Description(outline.name and one_line(doc[slice(*outline.name)].text), "other")
    if not (old and doc.has_annotation("DEP") and doc.has_annotation("TAG")):
        return
    m = Markables([doc], full=True)
    rows = {(phrase.start, phrase.end): row for row, phrase in enumerate(m.phrases)}

    def row_of(extent: Extent | None) -> int:
        return rows.get(extent, m.simple_at.get(head_of(m.parse, *extent), -1)) if extent else -1

    clusters = {}
    for number in old:
        outline = outlines[number]
        mentions = [row for row in map(row_of, outline.kinds) if row >= 0]
        members = [row for n in outline.members if (row := row_of(next(iter(outlines[n].kinds)))) >= 0]
        if mentions:
            clusters[number] = Cluster(mentions, row_of(outline.name), outline.values, members)
    for number, description in zip(clusters, describe(m, list(clusters.values())), strict=True):
        if not (outlines[number].description.label and description.label is None):
            outlines[number].description = description


def index_of(doc: Doc) -> Index:
    """The Doc's index, read again after a merge of tokens or another run of the resolver."""
    data = data_of(doc)
    stamp = (len(doc), len(data), run := data.get(key(RESOLVED, 0)), id(run))
    known, index = _INDEXES.get(doc, (None, None))
    if index is None or known != stamp:
        _INDEXES[doc] = stamp, (index := _read_index(doc))
        _describe_anew(doc, index.outlines)
    return index


def _entity(doc: Doc, number: int, outline: Outline) -> Entity:
    values = outline.values
    return Entity(
        number,
        doc[slice(*outline.name)] if outline.name else None,
        tuple(doc[start:end] for start, end in outline.kinds),
        _GENDERS.get(values),
        "plural" if values == PLURAL else None if values & PLURAL else "singular",
        tuple(outline.members),
        *outline.description,
    )


def get_entities(doc: Doc) -> list[Entity]:
    """`doc._.anaphora_entities`."""
    return [_entity(doc, number, outline) for number, outline in enumerate(index_of(doc).outlines)]


def _entities_built_for(doc: Doc, index: Index) -> dict[int, Entity]:
    """The entities that tokens have asked for, by number, so that each one's Spans are made once.

    Spans hold their Doc, so a cache in this module would keep it alive. This one goes with the Doc: it is
    an attribute of `doc.spans`, which spaCy neither copies nor serialises.
    """
    attributes = vars(doc.spans)
    known, built = attributes.get("_anaphora_entities", (None, {}))
    if known is not index:
        attributes["_anaphora_entities"] = index, (built := {})
    return cast(dict[int, Entity], built)


def get_entity(token: Token) -> Entity | None:
    """`token._.anaphora_entity`."""
    index = index_of(token.doc)
    number = index.by_token.get(token.i)
    if number is None:
        return None
    built = _entities_built_for(token.doc, index)
    if number not in built:
        built[number] = _entity(token.doc, number, index.outlines[number])
    return built[number]


def get_chains(doc: Doc) -> list[list[Span]]:
    """`doc._.anaphora_chains`."""
    return [list(entity.mentions) for entity in get_entities(doc) if len(entity.mentions) > 1]
