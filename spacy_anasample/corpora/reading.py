"""Find the corpus files under a path, and tell their formats by content."""

import hashlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import AnasampleError, bad_file, unknown_choice
from ..pipelines import DEFAULT_PIPELINE
from ..support.progress import track
from ..support.streams import BLOCK, open_bytes, suffix_of, visible_files
from . import conll, corefud, docbin, exportxml, jsonl, marked, mmax, negra, webanno
from .conversion import Conversion
from .mmax_project import document_name, words_of

SAMPLE = Path(__file__).parent / "sample.jsonl"
FORMATS: dict[str, Callable[[Path, Conversion], Iterator[Doc]]] = {
    "exportxml": exportxml.read,
    "export": negra.read,
    "conll": conll.read,
    "conllu": corefud.read,
    "mmax2": mmax.read,
    "jsonl": jsonl.read,
    "marked": marked.read,
    "webanno": webanno.read,
    "spacy": docbin.read,
}
_SUFFIXES = {".conll", ".conllu", ".negra", ".export", ".jsonl", ".ndjson", ".spacy", ".marked", ".mmax"}
_MMAX_PROJECT, _ANAPHORA_XML, _JSON = "mmax project", "anaphora xml", "json"
_NOT_READ = {
    _ANAPHORA_XML: "ExportXML v1 (Anaphora-XML) is not read. Use the release's ExportXML v2 or export file.",
    _JSON: "a corpus in JSON has one object a line, with no array around them. Save it as JSONL.",
}
_SIGNS = {
    "webanno": r"\A#FORMAT=WebAnno TSV 3",
    _JSON: r'\A\[\s*\{\s*"',
    "jsonl": r'\A\{\s*"',
    "exportxml": r"\A(?=<).*?<exml-doc",
    _MMAX_PROJECT: r"\A(?=<).*?<mmax_project",
    "mmax2": r"\A(?=<).*?<words[\s>]",
    _ANAPHORA_XML: r"\A(?=<).*?<sentence.*?<node",
    "conll": r"^#begin document",
    "export": r"^#(BOS|FORMAT|BOT)\s",
    "conllu": r"^1(\t[^\t\n]*){9}\s*$",
    "marked": r"\A(?!<).*?[^\\]\| *(\d+|-) *\]",
}


def detect_format(path: Path) -> str | None:
    """The format that a file's opening shows, if any."""
    with open_bytes(path) as stream:
        start = stream.read(BLOCK)
    if start.startswith(b"\x78\x9c"):  # zlib, which is how a DocBin starts
        return "spacy"
    # The signs are all ASCII, which each encoding spells alike but for zero bytes.
    start = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    text = start.decode("latin-1").lstrip().replace("\r", "\n")
    for name, sign in _SIGNS.items():
        if re.search(sign, text, re.DOTALL | re.MULTILINE):
            return name
    return None


def _single_file(path: Path, wanted: str | None) -> tuple[Path, str]:
    detected = detect_format(path)
    if detected in _NOT_READ and wanted is None:
        raise bad_file(path, _NOT_READ[detected])
    if detected == _MMAX_PROJECT:
        return path, "mmax2"
    if detected is None and suffix_of(path) in (".marked", ".jsonl"):  # its reader names the line
        detected = suffix_of(path)[1:]
    if kind := wanted or detected:
        return path, kind
    raise bad_file(path, f"not a corpus in a format that is read: {', '.join(FORMATS)}.")


def _folder(path: Path, wanted: str | None, conversion: Conversion) -> list[tuple[Path, str]]:
    files = {file: detect_format(file) for file in visible_files(path)}
    for file, kind in files.items():
        if kind == _JSON and wanted is None:
            raise bad_file(file, _NOT_READ[kind])
        if kind is None and suffix_of(file) in _SUFFIXES:
            raise bad_file(file, "is empty, damaged or not in the format that its name suggests.")
    # A words file is read by way of its project, where it has one.
    in_projects = {
        words_of(file) for file, kind in files.items() if kind == _MMAX_PROJECT and wanted in (None, "mmax2")
    }
    kinds = {
        file: "mmax2" if kind == _MMAX_PROJECT else kind
        for file, kind in files.items()
        if file.resolve() not in in_projects
    }
    found = [(file, kind) for file, kind in kinds.items() if kind in FORMATS and wanted in (None, kind)]
    if not found:
        raise bad_file(path, f"holds no corpus in a format that is read: {wanted or ', '.join(FORMATS)}.")
    # A release often has its documents in several formats, and must not be read twice.
    in_mmax = {document_name(file) for file, kind in found if kind == "mmax2"}
    twice = {file for file, kind in found if kind == "conll" and file.name.partition(".")[0] in in_mmax}
    if twice:
        conversion.skipped["CoNLL files of documents that were read from MMAX2"] += len(twice)
    return [(file, kind) for file, kind in found if file not in twice]


def corpus_files(path: Path, wanted: str | None, conversion: Conversion) -> list[tuple[Path, str]]:
    """The files to read under a path, each with its format."""
    if str(path) == "sample" and not path.exists():
        path = SAMPLE
    if not path.exists():
        raise AnasampleError(f"{path} does not exist. Give a corpus file or folder, or `sample`.")
    return _folder(path, wanted, conversion) if path.is_dir() else [_single_file(path, wanted)]


def read_paths(paths: list[Path], conversion: Conversion, wanted: str | None = None) -> Iterator[Doc]:
    """The gold Docs of files and folders, one at a time and none twice."""
    if wanted is not None and wanted not in FORMATS:
        raise unknown_choice("format", wanted, FORMATS)
    files = [found for path in paths for found in corpus_files(path, wanted, conversion)]

    def docs() -> Iterator[Doc]:
        seen = set()
        for file, kind in files:
            conversion.formats[kind] += 1
            for doc in FORMATS[kind](file, conversion):
                # By its text alone: a copy may have another id, or be cut into other tokens.
                content = hashlib.sha256("".join(doc.text.split()).encode("utf-8", "surrogatepass")).digest()
                if content in seen:
                    conversion.skipped["documents whose text an earlier one has too"] += 1
                else:
                    seen.add(content)
                    yield doc

    return track(docs(), "Reading documents")


def read_corpus(*paths: str | Path, pipeline: str = DEFAULT_PIPELINE) -> list[Doc]:
    """The gold Docs of files and folders in any format. `pipeline` parses those with no gold syntax."""
    return list(read_paths([Path(path) for path in paths], Conversion(pipeline)))
