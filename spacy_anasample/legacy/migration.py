"""Entities for Docs that were annotated in version 1, which stored links and no entities."""

from collections.abc import Iterator

from spacy.tokens import Doc

from ..doc.store import LINK, SAME, LinkRecord, MentionRecord, absolute, read_all, span_at, word_at
from ..grammar.agreement import ANY
from ..support.partition import connected
from ..support.registry import register


@register("migration", "legacy.doc")
def mentions_of_version_1(doc: Doc) -> Iterator[tuple[int, MentionRecord]]:
    """The mentions that old links imply, with all places counted from the start of the Doc."""
    edges = [
        (absolute(at, one), absolute(at, other)) for at, pairs in read_all(doc, SAME) for one, other in pairs
    ]
    kinds, names = {}, set()
    for origin, fields in read_all(doc, LINK):
        link = LinkRecord(*fields)
        if link.to_noun is None and word_at(doc, origin, link.pronoun):
            edges.append((absolute(origin, link.mention), absolute(origin, link.antecedent)))
            kinds[absolute(origin, link.mention)] = link.kind
            names.add(absolute(origin, link.entity))
    for chain in connected(edge for edge in edges if all(span_at(doc, 0, place) for place in edge)):
        for place in chain:
            span = span_at(doc, 0, place)
            tag = span.root.tag_ if span else ""
            kind = kinds.get(place, {"NE": "name", "PPER": "personal"}.get(tag, "definite"))
            yield 0, MentionRecord(place, min(chain), kind, place in names and tag != "PPER", ANY, ())
