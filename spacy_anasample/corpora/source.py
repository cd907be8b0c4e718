"""The bytes and lines of a corpus file, whether or not it is compressed."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from ..errors import bad_file

BLOCK = 1 << 16


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """A file's content, unpacked if it is gzipped."""
    with path.open("rb") as raw:
        try:
            yield cast(BinaryIO, gzip.GzipFile(fileobj=raw)) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise bad_file(
                path, f"the compressed file is cut off or damaged ({error}). Copy it again."
            ) from error


def visible_files(folder: Path) -> list[Path]:
    """All files below a folder in order of names, without hidden ones."""
    found = (
        path
        for path in folder.rglob("*")
        if not any(part[0] == "." for part in path.relative_to(folder).parts)
    )
    return sorted(path for path in found if path.is_file())


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a byte order mark of UTF-16 or UTF-32 names."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else None


def encoding_of(path: Path) -> str:
    """What a BOM says, else UTF-8 where it is valid, else Windows-1252, which covers Latin-1."""
    with open_bytes(path) as stream:
        block = stream.read(BLOCK)
        if marked := marked_encoding(block):
            return marked
        decoder = codecs.getincrementaldecoder("utf-8")()
        try:
            while block:
                decoder.decode(block)
                block = stream.read(BLOCK)
        except UnicodeDecodeError:
            return "cp1252"
    return "utf-8-sig"


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line without its end, numbered from 1."""
    encoding, number = encoding_of(path), 0
    with open_bytes(path) as stream:
        try:
            for number, line in enumerate(io.TextIOWrapper(stream, encoding), 1):
                yield number, line.rstrip("\n").lstrip("\ufeff")
        except UnicodeError as error:
            raise bad_file(
                path, "this or a later line is cut off or not text. Save as UTF-8.", number + 1
            ) from error
