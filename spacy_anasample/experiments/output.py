"""Tables as Markdown, CSV and JSON, and plots."""

import csv
import io
import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import AnasampleError, needs_extra
from ..support.files import check_output, whole_or_nothing
from .jobs import CACHE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Row = dict[str, Any]
_RESULT_SUFFIXES = (".md", ".csv", ".json", ".png", ".txt")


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


@contextmanager
def study_folder(output: Path, inputs: Iterable[Path]) -> Iterator[Path]:
    """Yield a folder to write the results in. They then replace those of an earlier run, and nothing else."""
    note = output / CACHE / "results.txt"
    own = set(note.read_text(encoding="utf-8").splitlines()) if note.is_file() else set()
    for path in sorted(output.iterdir()) if output.is_dir() else ():
        if path.suffix in _RESULT_SUFFIXES and path.name not in own:
            raise AnasampleError(
                f"{path} is not from a study, and could be overwritten. Choose another --output."
            )
        if path.name in own:
            check_output(path, inputs)
    note.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=note.parent) as scratch:
        yield Path(scratch)
        results = {path.name: path for path in Path(scratch).iterdir()}
        write_text(note, "\n".join(sorted(own | set(results))))
        for name, path in results.items():
            path.replace(output / name)
    for path in output.iterdir():
        if path.name in own.difference(results):
            path.unlink()
    write_text(note, "\n".join(sorted(results)))
