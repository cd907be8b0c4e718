"""The form that records came in, so that `--format rewritten` can give them back in it."""

import csv
import io
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..support.json_text import Verbatim, plain_json, to_json


@dataclass(frozen=True)
class Layout:
    """What a file has around its texts. Texts of equal layouts can share one output."""

    kind: str
    columns: tuple[str, ...] = ()  # of a table, after its delimiter
    opening: str = field(default="", compare=False)
    separator: str = ""
    closing: str = ""


PROSE = Layout("prose", separator="\n")
JSON_LINES = Layout("JSON")
JSON_ARRAY = Layout("JSON", opening="[\n", separator=",", closing="]\n")


class Row(NamedTuple):
    """A row of a table, as it was written and as cells."""

    source: str
    cells: list[str]
    column: int  # of the text
    delimiter: str
    line_end: str

    def with_text(self, text: str) -> str:
        """The row with another text, and with quotes only where it had some or now needs them."""
        cells = [*self.cells[: self.column], text, *self.cells[self.column + 1 :]]
        if cells == self.cells:
            return self.source + self.line_end
        if self.delimiter.join(self.cells).startswith(self.source) and self.delimiter not in text:
            return self.delimiter.join(cells) + self.line_end
        quoting: Any = csv.QUOTE_ALL if self.source.startswith('"') else csv.QUOTE_MINIMAL
        csv.writer(line := io.StringIO(), delimiter=self.delimiter, quoting=quoting).writerow(cells)
        return line.getvalue().removesuffix("\r\n") + self.line_end


class JsonObject(NamedTuple):
    """A record of JSON."""

    values: dict[str, Verbatim]
    key: str  # of the text

    def with_text(self, text: str) -> str:
        """The object on one line, with another text."""
        return to_json(self.values | {self.key: plain_json(text)}) + "\n"
