"""Tables as Markdown, CSV and JSON, and plots."""

import csv
import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import needs_extra
from ..support.files import whole_or_nothing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Row = dict[str, Any]


def markdown(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    """A table in Markdown."""
    lines = [header, ["---"] * len(header), *([str(cell) for cell in row] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def write_text(path: Path, text: str) -> None:
    """Write a file whole or not at all."""
    with whole_or_nothing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def write_table(output: Path, name: str, rows: list[Row], as_markdown: str) -> None:
    """Write one table in all three formats."""
    as_csv = io.StringIO()
    writer = csv.DictWriter(as_csv, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    writer.writerows(rows)
    for suffix, text in (
        ("md", as_markdown),
        ("csv", as_csv.getvalue()),
        ("json", json.dumps(rows, indent=1)),
    ):
        write_text(output / f"{name}.{suffix}", text)


def new_figure(width: float, height: float) -> "Figure":
    """An empty figure, with its size in inches."""
    with needs_extra("plot", "Drawing a study's plots"):
        from matplotlib.figure import Figure
    return Figure(figsize=(width, height), dpi=90, layout="constrained")


def write_figure(figure: "Figure", path: Path) -> None:
    """Write a figure whole or not at all."""
    with whole_or_nothing(path) as draft:
        figure.savefig(draft)
