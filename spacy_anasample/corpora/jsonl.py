"""Read JSON Lines: on each line a text, with its links or its whole chains."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..doc.pieces import parse_all
from ..errors import AnasampleError, bad_file
from ..grammar.parse import check_annotation
from ..support.json_text import check_encodable, json_errors
from .chains import annotate_chains, check_chains
from .conversion import Conversion
from .links import annotate_links, checked_links
from .source import numbered_lines


@contextmanager
def _at_line(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except AnasampleError as error:
        raise bad_file(path, str(error), number) from error


def checked_record(line: str, longest: int) -> dict[str, Any]:
    """One line as an object with a `text` and well-formed labels."""
    with json_errors(is_line=True):
        record = json.loads(line)
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise AnasampleError('expected an object with a string under "text".')
    if len(record["text"]) > longest:
        raise AnasampleError(f"the text is longer than {longest:,} characters. Split it.")
    check_encodable(record["text"])
    if "chains" not in record:
        return record | {"links": checked_links(record)}
    check_chains(record)
    return record


def read(path: Path, conversion: Conversion) -> Iterator[Doc]:
    """The gold Docs of a file, one for each line."""
    records = {}
    for number, line in numbered_lines(path):  # mistakes show before the slow parse
        if line.strip():
            with _at_line(path, number):
                records[number] = checked_record(line, conversion.nlp.max_length)
    docs = parse_all(conversion.nlp, (record["text"] for record in records.values()))
    for (number, record), doc in zip(records.items(), docs, strict=True):
        check_annotation(doc)
        name = f"{path.name}:{number}" if record.get("id") in (None, "") else str(record["id"])
        about = {
            "id": name,
            "source": str(record.get("source") or name),
            "syntax": "predicted",
            "text": "original",
        }
        with _at_line(path, number):
            if "chains" in record:
                annotate_chains(doc, record, **about)
            else:
                annotate_links(doc, record["links"], conversion, **about)
        yield doc
