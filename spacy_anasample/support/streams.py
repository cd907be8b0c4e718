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

import charset_normalizer

from ..errors import AnasampleError, bad_file

BLOCK = 1 << 16
# How much of a file that is read line by line decides its encoding.
OPENING = 1 << 22
MAX_CHARACTERS = 50_000_000
_NARROW, _WIDE = ["utf_8", "cp1252"], ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_UNDECODED = re.compile("[\udc80-\udcff]")
_UTF_8_AS_CP1252 = re.compile("Ã[¤¶¼Ÿ„–œ]")
_MIXED = "mixes encodings, or is neither UTF-8, UTF-16 nor Windows-1252. Save it as UTF-8."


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


def encoding_of(content: bytes, is_whole: bool = True) -> str:
    """The encoding of some bytes, among those that German files use."""
    if not is_whole:  # cut between two characters, in UTF-16 too
        end = max(content.rfind(b"\n"), content.rfind(b" "))
        content = content[: end + end % 2] if end > 0 else content
    encodings = _WIDE if content.count(0) > len(content) / 8 else _NARROW
    found = charset_normalizer.from_bytes(
        content, cp_isolation=encodings, threshold=100, preemptive_behaviour=False
    )
    best = found["utf_8"] if any("utf_8" in match.could_be_from_charset for match in found) else found.best()
    if best is None:
        raise AnasampleError(_MIXED)
    return "utf-8-sig" if best.encoding in ("utf_8", "ascii") else best.encoding


def checked(text: str, encoding: str) -> str:
    """Refuse text that did not wholly decode, or in which UTF-8 was read as Windows-1252."""
    if _UNDECODED.search(text) or (encoding == "cp1252" and _UTF_8_AS_CP1252.search(text)):
        raise AnasampleError(_MIXED)
    return text


def too_long() -> AnasampleError:
    """The error for a text or line past the limit."""
    return AnasampleError(f"is longer than {MAX_CHARACTERS:,} characters. Split it into several texts.")


def whole_text(stream: io.BufferedIOBase) -> str:
    """All of a stream as text, with its line ends as they are."""
    content = stream.read(2 * MAX_CHARACTERS + 3)  # UTF-16 has two bytes a character
    if len(content) > 2 * MAX_CHARACTERS + 2:
        raise too_long()
    encoding = encoding_of(content)
    if len(text := content.decode(encoding)) > MAX_CHARACTERS:
        raise too_long()
    return checked(text, encoding)


def text_lines(stream: io.BufferedIOBase, is_pipe: bool = False) -> TextIO:
    """A stream as text to read line by line. Bytes that do not decode are left for `checked` to find."""
    start = stream.read1(OPENING) if is_pipe else stream.read(OPENING)
    is_whole = len(start) < OPENING and not is_pipe
    encoding = encoding_of(start, is_whole or start.endswith(b"\n"))
    return io.TextIOWrapper(replayed(start, stream), encoding, "surrogateescape", newline="")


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
