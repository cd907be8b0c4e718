"""CSV and TSV. Each row is one text, and keeps its other cells."""

import csv
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TextIO

from ...errors import AnasampleError
from ...support import streams
from ..items import Item
from .records import Origin

# The header is looked for in so many lines, below any title.
MOST_LINES_ABOVE = 30
_DELIMITERS = "\t;,|"


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.strip("\r\n\ufeff")], delimiter=delimiter, skipinitialspace=True), [])


def _header(opening: list[str], origin: Origin) -> tuple[int, str, list[str]]:
    """The first line with the text's field, its delimiter and its cells. A title has fewer cells."""
    readings = [(n, mark, _cells(line, mark)) for n, line in enumerate(opening) for mark in _DELIMITERS]
    if headers := [(-len(cells), n, mark, cells) for n, mark, cells in readings if origin.text_field(cells)]:
        first = min(n for _, n, _, _ in headers)
        _, number, mark, cells = min(header for header in headers if header[1] <= first + 3)
        return number, mark, cells
    tables = [cells for _, _, cells in readings if sum(map(bool, cells)) > 1 and max(map(len, cells)) < 40]
    raise origin.missing_field(tables[0] if tables else [line.strip() for line in opening[:1]])


def _names(header: list[str]) -> list[str]:
    """A column with no name of its own gets its number."""
    names = [name.strip() for name in header]
    return [
        name if name and name not in names[:n] else f"{name or 'column'}_{n + 1}"
        for n, name in enumerate(names)
    ]


def _has_loose_quotes(opening: list[str], delimiter: str) -> bool:
    """Much TSV is written with no quoting, so that a cell may start with `"Hallo", sagte er`."""
    try:
        list(csv.reader(opening, delimiter=delimiter, strict=True))
    except csv.Error as error:
        return "expected after" in str(error)
    return False


def read_table(stream: TextIO, origin: Origin) -> Iterator[Item]:
    """The delimiter is the one that parts the header."""
    csv.field_size_limit(streams.MAX_CHARACTERS)

    def read_line() -> str:
        if len(line := stream.readline(streams.MAX_CHARACTERS + 1)) > streams.MAX_CHARACTERS:
            raise streams.too_long()
        return line

    lines = iter(read_line, "")
    if not any(map(str.strip, opening := list(islice(lines, MOST_LINES_ABOVE)))):
        return
    above, delimiter, header = _header(opening, origin)
    names, below = _names(header), opening[above + 1 :]
    quoting: Any = (
        csv.QUOTE_NONE if delimiter == "\t" and _has_loose_quotes(below, delimiter) else csv.QUOTE_MINIMAL
    )
    is_padded = f"{delimiter} " in opening[above] and delimiter != "\t"
    rows = csv.reader(
        chain(below, lines), delimiter=delimiter, quoting=quoting, skipinitialspace=is_padded, strict=True
    )
    while True:
        number = above + rows.line_num + 2
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            yield origin.problem(
                AnasampleError(f"a quotation mark is not closed or not doubled ({error})."), number
            )
            continue
        try:
            if any(cells[len(names) :]):
                raise AnasampleError(
                    f"has {len(cells)} cells, and the header {len(names)}. Put quotes around the text."
                )
            cells = [streams.checked(cell, stream.encoding) for cell in cells]
        except AnasampleError as error:
            yield origin.problem(error, number)
            continue
        if any(map(str.strip, cells)) and cells not in (header, ["```"]):  # a fence, as copied from Markdown
            yield origin.item(dict(zip(names, chain(cells, [""] * len(names)), strict=False)), "line", number)
