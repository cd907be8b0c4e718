"""Texts from files, folders and standard input, one at a time."""

import io
import re
import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, cast

from ..corpora.marked import parse_marked
from ..errors import AnasampleError, bad_file
from ..support import streams
from .items import Item, Markup, Problem, Text, encodable
from .readers.conllu import read_conllu
from .readers.html import html_prose
from .readers.mail import mail_prose
from .readers.markdown import markdown_prose
from .readers.records import Origin, read_json, read_jsonl
from .readers.subtitles import subtitle_prose
from .readers.tables import read_table
from .readers.word import word_prose
from .readers.xml import xml_prose

STANDARD_INPUT = Path("-")


class InputKind(StrEnum):
    """The values of `--as`."""

    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"
    HTML = "html"
    MARKDOWN = "markdown"
    DOCX = "docx"
    SRT = "srt"
    EML = "eml"
    XML = "xml"
    CONLLU = "conllu"
    MARKED = "marked"


_OTHER_SUFFIXES = {
    "txt": "text",
    "ndjson": "jsonl",
    "htm": "html",
    "xhtml": "html",
    "md": "markdown",
    "vtt": "srt",
    "tei": "xml",
}
KIND_BY_SUFFIX = {
    f".{suffix}": InputKind(kind) for suffix, kind in ({k: k for k in InputKind} | _OTHER_SUFFIXES).items()
}
_BY_LINE = {
    InputKind.JSONL: read_jsonl,
    InputKind.CSV: read_table,
    InputKind.TSV: read_table,
    InputKind.CONLLU: read_conllu,
}
_PROSE_OF = {InputKind.HTML: html_prose, InputKind.SRT: subtitle_prose, InputKind.XML: xml_prose}
_BINARY = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a ZIP or office",
    b"{\\rtf": "an RTF",
    b"\xd0\xcf\x11\xe0": "an old office",
    b"\x89PNG": "a PNG",
    b"\xff\xd8\xff": "a JPEG",
    b"GIF8": "a GIF",
}
_MARKS = b"\xef\xbb\xbf\xff\xfe"


class Source(NamedTuple):
    """A file to read, and the id of its text."""

    path: Path
    name: str

    @property
    def kind(self) -> InputKind | None:
        """The kind of input that its suffix names, if any."""
        return KIND_BY_SUFFIX.get(streams.suffix_of(self.path))


def _kind_by_opening(start: bytes, named: InputKind | None) -> InputKind:
    """With no telling name, the first characters tell JSON from text. They always tell it from JSONL."""
    opening = start.replace(b"\0", b"").lstrip(_MARKS).lstrip()
    if named in (None, InputKind.JSONL) and re.match(rb'\[\s*\{\s*"|\{[ \t]*\r?\n\s*"', opening):
        return InputKind.JSON
    return named or (InputKind.JSONL if re.match(rb'\{\s*"', opening) else InputKind.TEXT)


def _refuse_binary(start: bytes) -> None:
    kind = next((kind for magic, kind in _BINARY.items() if start.startswith(magic)), None)
    is_utf_16 = max(start[::2].count(0), start[1::2].count(0)) > len(start) / 3
    controls = len(re.findall(rb"[\x01-\x08\x0e-\x19]", start)) + (0 if is_utf_16 else start.count(0))
    if kind or controls > 2 + len(start) // 50 or (start and not any(start)):
        raise AnasampleError(f"is {kind or 'a binary'} file, not text. Extract its text first.")


def _prose(prose: str, origin: Origin, markup: Markup | None = None) -> Text:
    """The text of a file that has content, and so must not seem to be empty."""
    if not prose.strip():
        raise AnasampleError(
            "holds no prose: pictures, code, navigation and hidden text are not read. "
            "To read a file as it is, use --as text."
        )
    return Text(origin.name, prose, origin.place, markup=markup)


def _items(
    stream: io.BufferedIOBase, origin: Origin, kind: InputKind | None, is_pipe: bool
) -> Iterator[Item]:
    if kind == InputKind.DOCX:
        yield _prose(word_prose(stream.read(4 * streams.MAX_CHARACTERS)), origin)
        return
    start = stream.read1(streams.BLOCK)
    while len(start.strip()) < 3 and len(start) < streams.BLOCK and (more := stream.read1(streams.BLOCK)):
        start += more
    _refuse_binary(start)
    kind, stream = _kind_by_opening(start, kind), streams.replayed(start, stream)
    if kind in _BY_LINE:
        yield from _BY_LINE[kind](streams.text_lines(stream, is_pipe and kind == InputKind.JSONL), origin)
        return
    if kind == InputKind.EML:  # each of its parts has an encoding of its own
        yield Text(origin.name, mail_prose(streams.whole_bytes(stream)), origin.place)
        return
    text = streams.whole_text(stream)
    if kind == InputKind.JSON:
        yield from read_json(text, origin)
    elif kind == InputKind.TEXT or not text.strip():
        yield Text(origin.name, text, origin.place)
    elif kind == InputKind.MARKED:
        yield from (Text(one.name, one.text, origin.place) for one in parse_marked(text, Path(origin.name)))
    elif kind == InputKind.MARKDOWN:
        prose, markup = markdown_prose(text)
        yield _prose(prose, origin, markup)
    else:
        yield _prose(_PROSE_OF[kind](text), origin)


def list_sources(paths: list[Path]) -> list[Source]:
    """The files to read, in order."""
    sources = []
    for path in paths:
        if path.is_dir():
            if not (found := streams.visible_files(path)):
                raise bad_file(path, "the folder holds no files.")
            sources += [Source(file, file.as_posix()) for file in found]
        elif path == STANDARD_INPUT or path.exists():
            sources.append(Source(path, "stdin" if path == STANDARD_INPUT else path.as_posix()))
        else:
            raise AnasampleError(f"{path} does not exist. To resolve a text itself, use --text.")
    return sources


def read_texts(sources: list[Source], kind: InputKind | None = None, field: str = "text") -> Iterator[Item]:
    """The texts of the sources, each of the given kind or else that of its suffix."""
    for source in sources:
        name, is_piped = encodable(source.name), source.path == STANDARD_INPUT
        origin = Origin(name, "standard input" if is_piped else name, field)
        try:
            piped = streams.unpacked(cast(io.BufferedIOBase, sys.stdin.buffer), origin.place)
            with piped if is_piped else streams.open_bytes(source.path) as stream:
                yield from _items(stream, origin, kind or source.kind, is_piped or source.path.is_fifo())
        except UnicodeError:
            yield Problem(
                f"{origin.place}: is cut off or damaged, and cannot be decoded. Save it as UTF-8.", name
            )
        except OSError as error:
            yield Problem(f"{origin.place}: {error.strerror or error}.", name)
        except AnasampleError as error:
            is_named = str(error).startswith((origin.place, str(source.path)))
            yield Problem(str(error) if is_named else f"{origin.place}: {error}", name)
