"""Find the corpus files under a path, and tell their formats by content."""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from spacy.tokens import Doc

from ..errors import AnasampleError, bad_file, unknown_choice
from ..pipelines import DEFAULT_PIPELINE
from ..progress import track
from .conversion import Conversion
from .source import BLOCK, marked_encoding, open_bytes

SAMPLE = Path(__file__).parent / "sample.jsonl"
# The name of each format, and its module.
FORMATS = {"jsonl": "jsonl", "spacy": "docbin"}


def detect_format(path: Path) -> str | None:
    with open_bytes(path) as stream:
        start = stream.read(BLOCK)
    if start.startswith(b"\x78\x9c"):  # zlib, which is how a DocBin starts
        return "spacy"
    text = start.decode(marked_encoding(start) or "utf-8-sig", "replace").lstrip()
    return "jsonl" if text.startswith("{") else None


def corpus_files(path: Path, wanted: str | None, conversion: Conversion) -> list[tuple[Path, str]]:
    if str(path) == "sample" and not path.exists():
        path = SAMPLE
    if not path.exists():
        raise AnasampleError(f"{path} does not exist. Give a corpus file or folder, or `sample`.")
    files = [path] if not path.is_dir() else sorted(file for file in path.rglob("*") if file.is_file())
    found = [(file, kind) for file in files if (kind := detect_format(file)) and wanted in (None, kind)]
    if not found:
        raise bad_file(path, f"holds no corpus in a format that is read: {wanted or ', '.join(FORMATS)}.")
    return found


def read_paths(paths: list[Path], conversion: Conversion, wanted: str | None = None) -> Iterator[Doc]:
    if wanted is not None and wanted not in FORMATS:
        raise unknown_choice("format", wanted, FORMATS)
    files = [found for path in paths for found in corpus_files(path, wanted, conversion)]

    def docs() -> Iterator[Doc]:
        for file, kind in files:
            conversion.formats[kind] += 1
            read: Callable[[Path, Conversion], Iterator[Doc]] = import_module(
                f".{FORMATS[kind]}", __package__
            ).read
            yield from read(file, conversion)

    return track(docs(), "Reading documents")


def read_corpus(*paths: str | Path, pipeline: str = DEFAULT_PIPELINE) -> list[Doc]:
    """The gold Docs of files and folders in any format. `pipeline` parses those with no gold syntax."""
    return list(read_paths([Path(path) for path in paths], Conversion(pipeline)))
