"""Files and pipes as bytes and as text, whether or not they are compressed."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from ..errors import AnasampleError, bad_file

BLOCK = 1 << 16
# How much of a file that is read line by line decides its encoding.
OPENING = 1 << 22
MAX_CHARACTERS = 50_000_000
_GERMAN_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 mac-roman cp850".split()
_DECLARATION = re.compile(
    rb"<(?:meta\s[^<>]{0,200}charset|\?xml[^<>]{0,200}encoding)\s*=\s*[\"']?([\w-]+)", re.I
)
_UNDECODED = re.compile("[\udc80-\udcff]")


class _Replayed(io.RawIOBase):
    """A stream whose start has been read already. A pipe cannot seek, and gives what it has so far."""

    def __init__(self, start: bytes, rest: io.BufferedIOBase) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._rest.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def replayed(start: bytes, rest: io.BufferedIOBase) -> io.BufferedReader:
    """The whole of a stream of which `start` has been read."""
    return io.BufferedReader(_Replayed(start, rest))


@contextmanager
def unpacked(stream: io.BufferedIOBase, place: object) -> Iterator[io.BufferedIOBase]:
    """A stream's content, unpacked if it is gzipped."""
    start = stream.read1(BLOCK)
    whole = replayed(start, stream)
    try:
        yield gzip.GzipFile(fileobj=whole) if start.startswith(b"\x1f\x8b") else whole
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise bad_file(
            place, f"the compressed file is cut off or damaged ({error}). Copy it again."
        ) from error


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedIOBase]:
    """A file's content, unpacked if it is gzipped."""
    with path.open("rb") as raw, unpacked(raw, path) as stream:
        yield stream


def encoding_of(content: bytes) -> str:
    """The encoding of some bytes: one that German files use, or the one that a page or XML declares."""
    import chardet
    from chardet.registry import lookup_encoding

    named = (lookup_encoding(name.decode()) for name in _DECLARATION.findall(content, 0, 4096))
    declared = [name for name in named if name and name != "iso8859-1"]  # which on the web means cp1252
    found = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=[*_GERMAN_ENCODINGS, *declared],
        prefer_superset=False,
        compat_names=False,
    )
    # What opens in ASCII may go on in UTF-8.
    return "utf-8" if found["encoding"] is None or found["encoding"] == "ascii" else found["encoding"]


def checked(line: str) -> str:
    """Refuse a line of `text_lines` that did not wholly decode."""
    if _UNDECODED.search(line):
        raise AnasampleError("is not in the encoding that the file opens in. Save the file as UTF-8.")
    return line


def too_long() -> AnasampleError:
    """The error for a text or line past the limit."""
    return AnasampleError(f"is longer than {MAX_CHARACTERS:,} characters. Split it into several texts.")


def whole_bytes(stream: io.BufferedIOBase) -> bytes:
    """All of a stream, unless it is too long to be one text."""
    content = stream.read(2 * MAX_CHARACTERS + 3)  # UTF-16 has two bytes a character
    if len(content) > 2 * MAX_CHARACTERS + 2:
        raise too_long()
    return content


def whole_text(stream: io.BufferedIOBase) -> str:
    """All of a stream as text, with its line ends as they are."""
    content = whole_bytes(stream)
    try:
        text = content.decode(encoding_of(content))
    except UnicodeError as error:
        raise AnasampleError("is cut off or damaged, and cannot be decoded. Save it as UTF-8.") from error
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    return text


def text_lines(stream: io.BufferedIOBase, is_pipe: bool = False) -> TextIO:
    """A stream as text to read line by line. Bytes that do not decode are left for `checked` to find."""
    start = stream.read1(OPENING) if is_pipe else stream.read(OPENING)
    return io.TextIOWrapper(replayed(start, stream), encoding_of(start), "surrogateescape", newline="")


def lines(stream: TextIO) -> Iterator[str]:
    """The lines with their ends, up to one that is too long."""
    while line := stream.readline(MAX_CHARACTERS + 1):
        if len(line) > MAX_CHARACTERS:
            raise too_long()
        yield line


def visible_files(folder: Path) -> list[Path]:
    """All files below a folder in order of names, without hidden ones. A linked folder is read once."""
    found, seen = [], {folder.resolve()}
    for parent, folders, files in os.walk(folder, followlinks=True):
        unseen = {
            Path(parent, name).resolve(): name for name in sorted(folders, reverse=True) if name[0] != "."
        }
        folders[:] = sorted(name for target, name in unseen.items() if target not in seen)
        seen.update(unseen)
        found += [Path(parent, name) for name in files if name[0] != "."]
    return sorted(path for path in found if path.is_file() or not path.exists())


def suffix_of(path: Path) -> str:
    """The suffix in lower case, and for a gzipped file the one before `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
