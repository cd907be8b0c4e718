"""Find the corpus files under a path, and tell their formats by content."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from spacy.tokens import Doc

from ..errors import AnasampleError, bad_file, unknown_choice
from ..pipelines import DEFAULT_PIPELINE
from ..support.progress import track
from ..support.streams import BLOCK, open_bytes, visible_files
from .conversion import Conversion
from .gold import about
from .mmax import document_name, words_file_of

SAMPLE = Path(__file__).parent / "sample.jsonl"
# The name of each format, and its module.
FORMATS = {
    "exportxml": "exportxml",
    "export": "negra",
    "conll": "conll",
    "conllu": "corefud",
    "mmax2": "mmax",
    "jsonl": "jsonl",
    "spacy": "docbin",
}
_MMAX_PROJECT, _ANAPHORA_XML = "mmax project", "anaphora xml"
_SIGNS = {
    "jsonl": r"\A\{",
    "exportxml": r"\A(?=<).*?<exml-doc",
    _MMAX_PROJECT: r"\A(?=<).*?<mmax_project",
    "mmax2": r"\A(?=<).*?<words[\s>]",
    _ANAPHORA_XML: r"\A(?=<).*?<sentence.*?<node",
    "conll": r"^#begin document",
    "export": r"^#(BOS|FORMAT|BOT)\s",
    "conllu": r"^1(\t[^\t\n]*){9}\s*$",
}


def detect_format(path: Path) -> str | None:
    """The format that a file's opening shows, if any."""
    with open_bytes(path) as stream:
        start = stream.read(BLOCK)
    if start.startswith(b"\x78\x9c"):  # zlib, which is how a DocBin starts
        return "spacy"
    # The signs are all ASCII, which each encoding spells alike but for zero bytes.
    text = (
        start.replace(b"\0", b"")
        .lstrip(b"\xef\xbb\xbf\xff\xfe")
        .decode("latin-1")
        .lstrip()
        .replace("\r", "\n")
    )
    return next(
        (name for name, sign in _SIGNS.items() if re.search(sign, text, re.DOTALL | re.MULTILINE)), None
    )


def _single_file(path: Path, wanted: str | None) -> tuple[Path, str]:
    detected = detect_format(path)
    if detected == _MMAX_PROJECT:
        return words_file_of(path), "mmax2"
    if detected == _ANAPHORA_XML and wanted is None:
        raise bad_file(
            path, "ExportXML v1 (Anaphora-XML) is not read. Use the release's ExportXML v2 or export file."
        )
    if kind := wanted or detected:
        return path, kind
    raise bad_file(path, f"not a corpus in a format that is read: {', '.join(FORMATS)}.")


def _folder(path: Path, wanted: str | None, conversion: Conversion) -> list[tuple[Path, str]]:
    files = {file: detect_format(file) for file in visible_files(path)}
    found = [(file, kind) for file, kind in files.items() if kind in FORMATS and wanted in (None, kind)]
    if not found:
        raise bad_file(path, f"holds no corpus in a format that is read: {wanted or ', '.join(FORMATS)}.")
    # A release often has its documents in several formats, and must not be read twice.
    in_mmax = {document_name(file) for file, kind in found if kind == "mmax2"}
    twice = {file for file, kind in found if kind == "conll" and file.name.partition(".")[0] in in_mmax}
    if twice:
        conversion.skipped["CoNLL files of documents that were read from MMAX2"] += len(twice)
    for file, kind in files.items():
        if kind is None and {".conll", ".conllu", ".negra", ".export", ".jsonl", ".spacy"} & set(
            file.suffixes
        ):
            raise bad_file(file, "is empty, damaged or not in the format that its name suggests.")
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
        seen: dict[int, Path] = {}
        for file, kind in files:
            conversion.formats[kind] += 1
            read: Callable[[Path, Conversion], Iterator[Doc]] = import_module(
                f".{FORMATS[kind]}", __package__
            ).read
            for doc in read(file, conversion):
                content = hash((about(doc)["id"], doc.to_array("ORTH").tobytes()))
                if seen.setdefault(content, file) == file:
                    yield doc
                else:
                    conversion.skipped["documents that an earlier file has too"] += 1

    return track(docs(), "Reading documents")


def read_corpus(*paths: str | Path, pipeline: str = DEFAULT_PIPELINE) -> list[Doc]:
    """The gold Docs of files and folders in any format. `pipeline` parses those with no gold syntax."""
    return list(read_paths([Path(path) for path in paths], Conversion(pipeline)))
