"""CSV and TSV. Each row is one text, and keeps its other cells."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple, TextIO

from ...errors import AnasampleError
from ...support import streams
from ..items import Item
from ..layouts import Layout, Row
from .records import Origin

# The header is looked for in so many lines, below any title.
MOST_LINES_ABOVE = 30
_DELIMITERS = "\t;,|"
_NAME = re.compile(r"(_*[^\W\d][^.!?:]*(\.\w+)*)?")


class _Reading(NamedTuple):
    """One of the first lines, as one delimiter parts it."""

    number: int
    delimiter: str
    cells: list[str]

    @property
    def width(self) -> int:
        """Up to the last cell that is filled: a spreadsheet pads a title with empty ones."""
        return max((place for place, cell in enumerate(self.cells, 1) if cell.strip()), default=0)

    @property
    def has_only_names(self) -> bool:
        """No number, date or sentence."""
        return all(_NAME.fullmatch(cell) for cell in self.cells)


def _readings(opening: list[str]) -> Iterator[_Reading]:
    for number, line in enumerate(opening):
        for mark in _DELIMITERS:
            is_padded = line.count(mark) > 1 and line.count(mark) == line.count(f"{mark} ")
            rows = csv.reader([line.strip("\r\n\ufeff")], delimiter=mark, skipinitialspace=is_padded)
            yield _Reading(number, mark, next(rows, []))


def _header(opening: list[str], origin: Origin) -> _Reading:
    """The line that names the text's column. Above it stand only titles, or else it is a row of data."""
    readings = list(_readings(opening))

    def is_header(line: _Reading) -> bool:
        rivals = [r for r in readings if r.number < line.number and r.width >= max(line.width, 2)]
        return not rivals or (line.has_only_names and not any(rival.has_only_names for rival in rivals))

    named = (line for line in readings if origin.text_field(cell.strip().strip('"') for cell in line.cells))
    if headers := list(filter(is_header, named)):
        first = headers[0].number  # which may be a title such as "Text"
        near = (h for h in headers if h.number == first or (h.number <= first + 3 and h.has_only_names))
        return max(near, key=lambda header: len(header.cells))
    tables = [line for line in readings if line.width > 1 and max(map(len, line.cells)) < 40]
    best = max(tables, key=lambda line: line.has_only_names, default=readings[0])
    raise origin.missing_field(cell.strip() for cell in best.cells)


def _names(header: list[str]) -> list[str]:
    """A column with no name of its own gets its number."""
    names, seen = [], {""}
    for number, name in enumerate((cell.strip().strip('"') for cell in header), 1):
        names.append(f"{name or 'column'}_{number}" if name in seen else name)
        seen.add(name)
    return names


@dataclass
class _Table:
    """Parts lines into rows, such that a stray quotation mark costs no row but its own."""

    delimiter: str
    width: int
    is_padded: bool

    def _reader(self, lines: Iterator[str]) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=self.is_padded, strict=True)

    def _is_row(self, line: str) -> bool:
        """Whether a line has the header's cells, quotes aside. In prose, a space follows each comma."""
        in_prose = "" if self.is_padded or self.delimiter == "\t" else "(?! )"
        cells = re.split(re.escape(self.delimiter) + in_prose, line)
        return self.width > 1 and len(cells) >= self.width and bool(cells[0].strip() or self.width > 2)

    def has_no_quoting(self, opening: list[str]) -> bool:
        """Much TSV is written without it, so that a cell may start with `"Hallo", sagte er`."""
        try:
            list(self._reader(iter(opening)))
        except csv.Error as error:
            are_rows = all(map(self._is_row, filter(str.strip, opening))) or self.width == 1
            return self.delimiter == "\t" and "expected after" in str(error) and are_rows
        return False

    def _next_row(self, lines: Iterator[str]) -> tuple[list[str], list[str] | None]:
        """The lines of the next row, and its cells unless its quotes are broken."""
        taken: list[str] = []

        def taking() -> Iterator[str]:
            for line in lines:
                taken.append(line)
                yield line

        try:
            cells = next(self._reader(taking()), None)
        except csv.Error:
            return taken, None
        filled = [line for line in taken if line.strip(f" \r\n{self.delimiter}")]
        has_swallowed_rows = len(filled) > 1 and all(map(self._is_row, filled))
        return taken, None if has_swallowed_rows else cells

    def unquoted(self, line: str) -> list[str]:
        """The cells of a line in which quotation marks are text."""
        return line.rstrip("\r\n").split(self.delimiter)

    def rows(self, lines: Iterator[str]) -> Iterator[tuple[list[str], list[str] | None]]:
        """Each row's lines and cells. Where quotes are broken, there are no cells."""
        again: list[str] = []
        while (row := self._next_row(chain(again, lines)))[0]:
            (first, *others), cells = row
            again = []
            if cells is not None:
                yield row
                continue
            is_unquoted = self.delimiter == "\t" and self._is_row(first)
            yield [first], self.unquoted(first) if is_unquoted else None
            if others and self._is_row(others[-1]):  # its quote may open a cell of several lines
                again = [others.pop()]
            for line in others:
                _, cells = self._next_row(iter([line]))
                yield [line], cells if self._is_row(line) or not line.strip() else None


def read_table(stream: TextIO, origin: Origin) -> Iterator[Item]:
    """The text of each row of a table. The delimiter is the one that parts the header."""
    csv.field_size_limit(streams.MAX_CHARACTERS)
    lines = streams.lines(stream)
    if not any(map(str.strip, opening := list(islice(lines, MOST_LINES_ABOVE)))):
        return
    above, delimiter, header = _header(opening, origin)
    names, below = _names(header), opening[above + 1 :]
    column = names.index(origin.text_field(names) or "")
    table = _Table(delimiter, len(names), f"{delimiter} " in opening[above] and delimiter != "\t")
    if table.has_no_quoting(below):
        rows: Iterator[tuple[list[str], list[str] | None]] = (
            ([line], table.unquoted(line)) for line in chain(below, lines)
        )
    else:
        rows = table.rows(chain(below, lines))
    line_end = opening[above][len(opening[above].rstrip("\r\n")) :]
    # We write UTF-8, which a spreadsheet knows only by this mark.
    mark = "" if stream.encoding == "utf-8" else "\ufeff"
    layout = Layout("table", (delimiter, *names), mark + "".join(opening[: above + 1]))
    following = above + 2
    for written, cells in rows:
        number, following = following, following + len(written)
        try:
            source = streams.checked("".join(written))
            if cells is None:
                raise AnasampleError(
                    "a quotation mark is not closed or not doubled. Put quotes around the cell, "
                    "and write those inside it twice."
                )
            if any(map(str.strip, cells[len(names) :])):
                raise AnasampleError(
                    f"has {len(cells)} cells, and the header {len(names)}. Put quotes around the text."
                )
        except AnasampleError as error:
            yield origin.problem(error, number)
            continue
        if any(map(str.strip, cells)) and cells not in (header, ["```"]):  # a fence, as copied from Markdown
            cells += [""] * (len(names) - len(cells))
            row = Row(source.rstrip("\r\n"), cells, column, delimiter, line_end)
            record = dict(zip(names, cells, strict=False))
            if not header[-1].strip() and not record[names[-1]]:  # a delimiter ends each line
                del record[names[-1]]
            yield origin.item(record, "line", number, layout, row)
