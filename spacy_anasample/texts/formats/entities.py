"""A table of entities, as a German spreadsheet opens it: semicolons, and a byte order mark."""

import csv
import io
from collections import Counter

from ...grammar.pronouns import KINDS
from ..result import Result

_KINDS = [*KINDS, "indefinite", "other"]
_COLUMNS = [
    "document",
    "entity",
    "name",
    "gender",
    "number",
    "mentions",
    *(f"{kind}_mentions" for kind in _KINDS),
]
HEADER = "\ufeff" + ";".join([*_COLUMNS, "first_offset"]) + "\r\n"


def _as_text(cell: str) -> str:
    """A spreadsheet would take these for the start of a formula."""
    cell = " ".join(cell.encode("utf-8", "replace").decode().split())
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell


def rows(result: Result, number: int) -> str:
    """One row for each entity of a text."""
    table = io.StringIO()
    for entity in result.entities:
        members = " + ".join(result.entities[member].name or "?" for member in entity.members)
        counts, (first, _) = Counter(entity.mentions.values()), min(entity.mentions)
        described = [
            _as_text(result.source.name),
            entity.id,
            _as_text(entity.name or members),
            entity.gender,
            entity.number,
        ]
        csv.writer(table, delimiter=";").writerow(
            [*described, counts.total(), *(counts[k] for k in _KINDS), first]
        )
    return table.getvalue()
