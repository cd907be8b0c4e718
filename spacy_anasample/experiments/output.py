"""Tables as Markdown, CSV and JSON, and plots."""

import csv
import io
import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import AnasampleError, needs_extra
from ..support.files import check_output, check_regular, check_unchanged, whole_or_nothing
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
def study_folder(output: Path, inputs: Sequence[Path], force: bool) -> Iterator[Path]:
    """Yield a folder to write the results in, and then move them to `output`.

    With `force` they replace files of their names, and the other results of an earlier run are deleted.
    """
    note = output / CACHE / "results.txt"
    earlier = set(note.read_text(encoding="utf-8").splitlines()) if note.is_file() else set()
    for path in sorted(output.glob("*")):
        if not force and path.suffix in _RESULT_SUFFIXES and path.name not in earlier:
            raise AnasampleError(
                f"{path} is not from a study, and could be replaced. Give --force or another --output."
            )
    note.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=note.parent) as scratch:
        yield Path(scratch)
        results = {path.name: path for path in sorted(Path(scratch).iterdir())}
        stale = [path for path in output.iterdir() if force and path.name in earlier.difference(results)]
        for path in [*stale, *(output / name for name in results)]:
            check_output(path, inputs)
            check_regular(path)
            if not force:
                check_unchanged(path, results[path.name])
        write_text(note, "\n".join(sorted(earlier | set(results))))
        for name, path in results.items():
            path.replace(output / name)
    for path in stale:
        path.unlink()
    write_text(note, "\n".join(sorted(results if force else earlier | set(results))))
