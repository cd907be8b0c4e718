"""Texts from files, folders, JSONL and standard input, one at a time."""

import io
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from ..corpora.jsonl import parse_record
from ..corpora.source import BLOCK, marked_encoding, open_bytes, visible_files
from ..errors import AnasampleError, bad_file

MAX_CHARACTERS = 50_000_000
STANDARD_INPUT = Path("-")
_BINARY = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a ZIP or office",
    b"{\\rtf": "an RTF",
    b"\xd0\xcf\x11\xe0": "an office",
}
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Text:
    """A text to resolve, with the other fields of its record."""

    name: Any
    text: str
    place: str  # file and line, for messages
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Problem:
    """A text that could not be read or resolved. The run goes on."""

    message: str


class _Replayed(io.RawIOBase):
    """A stream whose start has been read already. A pipe cannot seek."""

    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def mended(text: str) -> str:
    """Text that was no UTF-8 is Windows-1252, unless most of it was UTF-8 after all."""
    undecoded = len(_UNDECODED.findall(text))
    if not undecoded:
        return text
    if len(text) - len(text.encode("ascii", "ignore")) < 2 * undecoded:
        try:
            return text.encode("utf-8", "surrogateescape").decode("cp1252")
        except UnicodeError:
            pass
    raise AnasampleError("mixes encodings, or is neither UTF-8, UTF-16 nor Windows-1252. Save it as UTF-8.")


def _encoding(start: bytes) -> str:
    if marked := marked_encoding(start):
        return marked
    kind = next((kind for magic, kind in _BINARY.items() if start.startswith(magic)), None)
    for encoding, high, low in (
        ("utf-16-le", start[1::2], start[::2]),
        ("utf-16-be", start[::2], start[1::2]),
    ):
        if not kind and high.count(0) > 0.8 * len(high) and 0 not in low:
            return encoding
    if kind or 0 in start or len(re.findall(rb"[\x01-\x08\x0e-\x19]", start)) > 2 + len(start) // 50:
        raise AnasampleError(f"is {kind or 'a binary'} file, not text. Extract its text first.")
    return "utf-8-sig"


def _too_long() -> AnasampleError:
    return AnasampleError(f"is longer than {MAX_CHARACTERS:,} characters. Split it into several texts.")


def _records(lines: TextIO, name: str, place: str) -> Iterator[Text | Problem]:
    for number, line in enumerate(iter(lambda: lines.readline(MAX_CHARACTERS + 1), ""), 1):
        try:
            if len(line) > MAX_CHARACTERS:
                while line and not line.endswith("\n"):
                    line = lines.readline(BLOCK)
                raise _too_long()
            if line.strip():
                record = parse_record(mended(line).lstrip("\ufeff"))
                yield Text(
                    record.get("id", f"{name}:{number}"), record["text"], f"{place}, line {number}", record
                )
        except AnasampleError as error:
            yield Problem(str(bad_file(place, str(error), number)))


def _read(stream: BinaryIO, name: str, place: str) -> Iterator[Text | Problem]:
    start = stream.read(BLOCK)
    try:
        encoding = _encoding(start)
        errors = "surrogateescape" if encoding == "utf-8-sig" else "strict"
        lines = io.TextIOWrapper(io.BufferedReader(_Replayed(start, stream)), encoding, errors, newline="")
        if name.endswith((".jsonl", ".ndjson", ".jsonl.gz")) or re.match(
            r'\s*\{\s*"', start.decode(encoding, "ignore")
        ):
            yield from _records(lines, name, place)
        elif len(text := lines.read(MAX_CHARACTERS + 1)) > MAX_CHARACTERS:
            raise _too_long()
        else:
            yield Text(name, mended(text), place)
    except UnicodeError:
        yield Problem(f"{place}: is cut off or damaged, and cannot be decoded. Save it as UTF-8.")
    except AnasampleError as error:
        yield Problem(str(error) if str(error).startswith(place) else f"{place}: {error}")


def list_files(paths: list[Path]) -> list[tuple[Path, str]]:
    """Each file, and the id of its text."""
    files = []
    for path in paths:
        if path.is_dir():
            found = visible_files(path)
            if not found:
                raise bad_file(path, "the folder holds no files.")
            files += [(file, file.as_posix()) for file in found]
        elif path == STANDARD_INPUT or path.exists():
            files.append((path, "stdin" if path == STANDARD_INPUT else path.as_posix()))
        else:
            raise AnasampleError(f"{path} does not exist. To resolve a text itself, use --text.")
    return files


def read_texts(files: list[tuple[Path, str]]) -> Iterator[Text | Problem]:
    """The texts of the files from `list_files`."""
    for path, name in files:
        name = name.encode("utf-8", "replace").decode()
        try:
            if path == STANDARD_INPUT:
                yield from _read(sys.stdin.buffer, name, "standard input")
            else:
                with open_bytes(path) as stream:
                    yield from _read(stream, name, name)
        except OSError as error:
            yield Problem(f"{name}: {error.strerror}.")
        except AnasampleError as error:
            yield Problem(str(error))
