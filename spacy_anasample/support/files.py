"""Output is written whole or not at all, and never over an input."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import AnasampleError


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is an input, or a folder above one."""
    target = output.resolve()
    for path in inputs:
        if path.resolve().is_relative_to(target) or (
            output.exists() and path.exists() and output.samefile(path)
        ):
            raise AnasampleError(f"{output} would overwrite the input {path}. Choose another --output.")


def check_replaceable(folder: Path, own_files: Iterable[str]) -> None:
    """A folder is replaced only where it holds nothing but what we wrote."""
    if folder.is_file() or (folder.is_dir() and {path.name for path in folder.iterdir()} - set(own_files)):
        raise AnasampleError(f"{folder} exists and holds other data. Choose a new or empty folder.")


@contextmanager
def whole_or_nothing(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at, and move it to `target` if all went well."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".anasample-") as scratch:
        draft = Path(scratch) / target.name
        yield draft
        if draft.is_dir() and target.is_dir():
            shutil.move(target, Path(scratch) / ".replaced")
        draft.replace(target)
