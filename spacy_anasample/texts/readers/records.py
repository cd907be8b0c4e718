"""Records in JSON and JSONL. Each is one text, and keeps its other fields."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from ...errors import AnasampleError, bad_file
from ...support import streams
from ...support.json_text import KEEPING_NUMBERS, Verbatim, check_encodable, json_errors, to_json
from ..items import Item, Problem, Text
from ..layouts import JSON_ARRAY, JSON_LINES, JsonObject, Layout, Row

_SPACE = re.compile(r"[\s\ufeff]*")
MOST_FIELDS_LISTED = 30


@dataclass(frozen=True)
class Origin:
    """Where records come from, and which field of each is the text."""

    name: str
    place: str
    field: str

    def text_field(self, names: Iterable[str]) -> str | None:
        """The wanted field, in its own spelling or else in any letter case."""
        fitting = [name for name in names if name.strip().casefold() == self.field.casefold()]
        return self.field if self.field in fitting else next(iter(fitting), None)

    def missing_field(self, names: Iterable[str]) -> AnasampleError:
        """The error that lists the fields there are."""
        listed = ", ".join(repr(name[:40]) for name in list(names)[:MOST_FIELDS_LISTED]) or "none"
        return AnasampleError(
            f"expected a field {self.field!r}, but the fields are {listed}. Name one with --field."
        )

    def item(self, record: Any, unit: str, number: int, layout: Layout, row: Row | None = None) -> Item:
        """The text of a record, which is the `number`th line or record."""
        name, place, fields = f"{self.name}:{number}", f"{self.place}, {unit} {number}", {}
        try:
            if not isinstance(record, dict):
                raise AnasampleError(f"expected an object with a string under {self.field!r}.")
            own = self.text_field(record)
            with json_errors(is_line=True):
                values = {
                    k: Verbatim() if k == own and k == "text" else to_json(v) for k, v in record.items()
                }
            fields = {key: value for key, value in values.items() if value}
            if own is None:
                raise self.missing_field(record)
            if not isinstance(text := record[own], str) or isinstance(text, Verbatim):
                raise AnasampleError(f"expected a string under {own!r}.")
            check_encodable(text)
        except AnasampleError as error:
            return Problem(f"{place}: {error}", name, fields)
        name = str(record["id"]) if isinstance(record.get("id"), str) else name
        return Text(name, text, place, fields, layout=layout, record=row or JsonObject(values, own))

    def problem(self, error: Exception, line: int) -> Problem:
        """The problem to report for a line that gave no record."""
        return Problem(str(bad_file(self.place, str(error), line)), f"{self.name}:{line}")


def read_jsonl(lines: TextIO, origin: Origin) -> Iterator[Item]:
    """The texts of JSONL, which has one object on each line."""
    for number, line in enumerate(iter(lambda: lines.readline(streams.MAX_CHARACTERS + 1), ""), 1):
        try:
            if len(line) > streams.MAX_CHARACTERS:
                raise streams.too_long()
            if line := streams.checked(line).lstrip("\ufeff").strip():
                with json_errors(is_line=True):
                    record = KEEPING_NUMBERS.decode(line)
                yield origin.item(record, "line", number, JSON_LINES)
        except AnasampleError as error:
            yield origin.problem(error, number)
            if len(line) > streams.MAX_CHARACTERS and not line.endswith("\n"):
                rest = lines.readline(streams.MAX_CHARACTERS + 1)
                if rest and not rest.endswith("\n"):
                    raise AnasampleError(
                        f"line {number} has no end in sight, so the rest was not read."
                    ) from error


def read_json(text: str, origin: Origin) -> Iterator[Item]:
    """The texts of a JSON object, of an array of them, or of several of either in a row."""
    number, done = 0, 0
    while (start := _SPACE.match(text, done).end()) < len(text):  # type: ignore[union-attr]
        with json_errors(is_line=False):
            value, done = KEEPING_NUMBERS.raw_decode(text, start)
        records, layout = (value, JSON_ARRAY) if isinstance(value, list) else ([value], JSON_LINES)
        for record in records:
            number += 1
            yield origin.item(record, "record", number, layout)
