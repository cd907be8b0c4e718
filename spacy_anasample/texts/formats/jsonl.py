"""JSONL output: a line for each text, in the shape that `anasample train` reads."""

from collections.abc import Mapping
from typing import Any

from ...rewriting.replacements import applied
from ...support.json_text import Verbatim, plain_json, to_json
from ..items import Problem
from ..result import Result


def _record(name: str, fields: Mapping[str, Verbatim], ours: dict[str, Any]) -> str:
    """A record's own field is never lost: where ours of that name differs, it gets `input_` before it."""
    written = {key: plain_json(value) for key, value in ours.items()}
    record = {"id": plain_json(name)}
    for key, value in fields.items():
        if written.get(key) == value:
            continue
        kept = key
        while kept in ours or (kept != key and kept in fields):
            kept = f"input_{kept}"
        record[kept] = value
    return to_json(record | written) + "\n"


def line(result: Result, number: int) -> str:
    """One text as a record."""
    source = result.source
    ours = {
        "text": source.text,
        "links": [{k: v for k, v in link._asdict().items() if k != "candidates"} for link in result.links],
        "entities": [entity.to_dict() for entity in result.entities],
        "quotations": [quotation._asdict() for quotation in result.quotations],
        "unlinked": result.unlinked,
    }
    if result.replacements is not None:
        ours["rewritten"] = applied(source.text, result.replacements)
    return _record(source.name, source.fields, ours)


def error_line(problem: Problem) -> str:
    """A record in the place of one that failed."""
    return _record(problem.name, problem.fields, {"error": problem.message})
