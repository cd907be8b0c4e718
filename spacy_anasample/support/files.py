"""Write output whole or not at all, never over an input, and over other content only by force."""

import filecmp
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


def would_replace(output: Path) -> AnasampleError:
    """The error for an output that may hold someone's work."""
    return AnasampleError(
        f"{output} exists and would change. Give --force to replace it, or choose another --output."
    )


def check_regular(output: Path) -> None:
    """Refuse to put a file in the place of a folder, a pipe or a device."""
    if output.exists() and not output.is_file():
        raise AnasampleError(f"{output} is not a regular file. Give --output a file's name.")


def has_content(path: Path) -> bool:
    """Whether replacing this file could lose anything."""
    return path.is_file() and path.stat().st_size > 0


def check_unchanged(output: Path, draft: Path) -> None:
    """Refuse a finished draft whose content differs from that of the existing output."""
    if has_content(output) and not filecmp.cmp(output, draft, shallow=False):
        raise would_replace(output)


def check_replaceable(folder: Path, own_files: Iterable[str]) -> None:
    """Refuse to replace a folder that holds anything but what we wrote."""
    if folder.is_file() or (folder.is_dir() and {path.name for path in folder.iterdir()} - set(own_files)):
        raise AnasampleError(f"{folder} exists and holds other data. Choose a new or empty folder.")


@contextmanager
def naming(target: object) -> Iterator[None]:
    """Give its file to an error that names none, such as that of a full disk."""
    try:
        yield
    except OSError as error:
        if error.strerror and error.filename is None:
            error.filename = str(target)
        raise


@contextmanager
def whole_or_nothing(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at, and move it to `target` if all went well."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with naming(target), tempfile.TemporaryDirectory(dir=target.parent, prefix=".anasample-") as scratch:
        draft = Path(scratch) / target.name
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        if draft.is_dir() and target.is_dir():
            shutil.move(target, Path(scratch) / ".replaced")
        draft.replace(target)
