"""Read the table of names that `--known` gives."""

import json
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..doc.cleaning import one_line
from ..errors import AnasampleError, bad_file
from ..grammar.known import FIELDS, Entry
from .inputs import InputKind, Source, read_texts
from .items import Problem, Text


def _entry(row: Text) -> dict[str, Any]:
    """Other columns, such as a user's notes, are left out."""
    cells = {key.strip().lower(): one_line(json.loads(value)) for key, value in row.fields.items()}
    for column in cells.keys() - FIELDS:
        if meant := get_close_matches(column, set(FIELDS[1:]) - cells.keys(), cutoff=0.7):
            raise AnasampleError(f"the column {column!r} would be ignored. Call it {meant[0]!r}.")
    aliases = [alias.strip() for alias in cells.get("aliases", "").split("|") if alias.strip()]
    values = (one_line(row.text), aliases, cells.get("gender", "").lower(), cells.get("type", "").lower())
    return {key: value for key, value in zip(FIELDS, values, strict=True) if value}


def read_known(path: Path) -> list[dict[str, Any]]:
    """The entries for the setting `known`. The first bad row is an error."""
    entries, names = [], set[str]()
    source = Source(path, str(path))
    kind = InputKind.TSV if source.kind == InputKind.TSV else InputKind.CSV
    for row in read_texts([source], kind, "name"):
        if isinstance(row, Problem):
            remedy = "Put a header above the rows, such as name;aliases;gender;type."
            raise AnasampleError(row.message.replace("Name one with --field.", remedy))
        try:
            entries.append(_entry(row))
            Entry.checked(entries[-1], names)
        except AnasampleError as error:
            raise bad_file(row.place, str(error)) from None
    if not entries:
        raise bad_file(path, "has no names. Give each a row below the header.")
    return entries
