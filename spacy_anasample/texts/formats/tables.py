"""Tables of entities and of mentions, as a German spreadsheet opens them.

They have semicolons, decimal commas and a byte order mark.
"""

import csv
import io
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...grammar.pronouns import KINDS
from ..items import Extent, encodable
from ..result import PlainEntity, PlainQuotation, Result

_KINDS = [*KINDS, "indefinite", "other"]
_COUNTS = ";".join(f"{kind}_mentions" for kind in _KINDS)
ENTITIES_HEADER = f"\ufeffdocument;entity;name;gender;number;mentions;{_COUNTS};first_offset;label;type\r\n"
MENTIONS_HEADER = "\ufeffdocument;entity;label;type;kind;text;score;start;end;paragraph;sentence;speaker\r\n"


def _cell(value: object) -> object:
    if isinstance(value, float):
        return str(value).replace(".", ",")
    if not isinstance(value, str):
        return value
    text = " ".join(encodable(value).split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text  # or it would be a formula


def _table(rows: Iterable[Iterable[object]]) -> str:
    table = io.StringIO()
    csv.writer(table, delimiter=";").writerows(map(_cell, row) for row in rows)
    return table.getvalue()


def entity_rows(result: Result, number: int) -> str:
    """One row for each entity of a text."""

    def row(entity: PlainEntity) -> list[object]:
        members = " + ".join(result.entities[member].name or "?" for member in entity.members)
        counts, (first, _) = Counter(entity.mentions.values()), min(entity.mentions)
        described = [result.source.name, entity.id, entity.name or members, entity.gender, entity.number]
        by_kind = [counts[kind] for kind in _KINDS]
        return [*described, counts.total(), *by_kind, first, entity.label, entity.type]

    return _table(map(row, result.entities))


class _Found(NamedTuple):
    """A mention, or a quotation with its speaker as the entity."""

    extent: Extent
    kind: str
    entity: PlainEntity | None
    score: float | None


def _mentions(result: Result) -> Iterator[_Found]:
    """A mention has the score of the link whose head it holds."""
    extents = [sorted(entity.mentions) for entity in result.entities]
    scores = {}
    for link in result.links:
        own = extents[link.entity_id]
        scores[own[bisect_right(own, link.pronoun[0], key=min) - 1]] = link.score
    for entity in result.entities:
        yield from (_Found(at, kind, entity, scores.get(at)) for at, kind in entity.mentions.items())


def mention_rows(result: Result, number: int) -> str:
    """One row for each mention and each quotation of a text, in text order."""
    paragraphs = [start for start, _ in result.paragraphs()][1:]
    sentences = [min(at[0] for word in s.words if (at := word.extent)) for s in result.sentences][1:]

    def quoted(quotation: PlainQuotation) -> _Found:
        speaker = None if quotation.speaker is None else result.entities[quotation.speaker]
        return _Found(quotation.span, "quotation", speaker, quotation.score if speaker else None)

    found = [*map(quoted, result.quotations), *_mentions(result)]
    rows, around = [], list[_Found]()  # the quotations that are open, the innermost last
    for one in sorted(found, key=lambda one: (one.extent[0], -one.extent[1])):
        (start, end), entity = one.extent, one.entity
        around = [quotation for quotation in around if quotation.extent[1] > start]
        if one.kind == "quotation":
            around.append(one)
        speaker = around[-1].entity if around else None
        who = [entity.id, entity.label, entity.type] if entity else [None, None, None]
        what = [one.kind, result.source.text[start:end], one.score]
        where = [start, end, bisect_right(paragraphs, start) + 1, bisect_right(sentences, start) + 1]
        rows.append([result.source.name, *who, *what, *where, speaker.label if speaker else None])
    return _table(rows)
