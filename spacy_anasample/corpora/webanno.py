"""Read WebAnno TSV 3, which INCEpTION exports. A file is one text, and all its chain layers are read."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from spacy.tokens import Doc

from ..errors import bad_file
from .conversion import Conversion
from .offsets import MarkedText, gold_doc
from .source import numbered_lines

NO_ANTECEDENT = "none"  # the type of a chain of one, for a pronoun that refers to nothing
MOST_BETWEEN_SENTENCES = 10_000
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_ROW = re.compile(r"\d+-\d+(\.\d+)?\t(\d{1,9})-(\d{1,9})\t")
_PLACE = re.compile(r"(?<!\\)->(\d+-\d+)(?=\||$)")
_TYPE = re.compile(rf"(?:^|\|){NO_ANTECEDENT}\[(\d+)\]")


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _CONTROLS.get(match[1], match[1]), text)


def _chain_columns(header: list[str]) -> list[tuple[int, int]]:
    """For each chain layer, the columns of its relations and of its types. Span layers come first."""
    column, found = 3, []
    for kind in ("#T_SP=", "#T_CH="):
        for _, *features in (line.strip().split("|") for line in header if line.startswith(kind)):
            features = list(filter(None, features))
            if kind == "#T_CH=":
                is_swapped = features[:1] == ["referenceType"]
                found.append((column + 1, column) if is_swapped else (column, column + 1))
            column += max(len(features), 1)
    return found


def parse_webanno(path: Path) -> MarkedText:
    """The text and chains of a file."""
    lines = list(numbered_lines(path))
    columns = _chain_columns([line for _, line in lines if line.startswith("#T_")])
    pieces, length, waiting = list[str](), 0, list[str]()
    mentions, empty = dict[tuple[int, str], tuple[int, int, int]](), set[str]()
    for number, line in lines:
        if line.startswith("#Text="):
            waiting.append(_unescaped(line.removeprefix("#Text=")))
        if line.startswith("#") or not line.strip():
            continue
        row, cells = _ROW.match(line), line.split("\t")
        if not row or any(max(pair) >= len(cells) for pair in columns):
            raise bad_file(
                path, "this is no row of a token with a cell for each layer. Is the file cut off?", number
            )
        start, end = int(row[2]), int(row[3])
        if waiting:
            if not 0 <= start - length <= MOST_BETWEEN_SENTENCES:
                raise bad_file(path, "this sentence's offset does not fit the text before it.", number)
            pieces.append(" " * (start - length) + "\n".join(waiting))
            length, waiting = length + len(pieces[-1].encode("utf-16-le")) // 2, []
        if not start <= end <= length:
            raise bad_file(path, "this token lies outside its sentence's #Text.", number)
        for layer, (relations, types) in enumerate(columns):
            empty.update(f"{layer}.{chain}" for chain in _TYPE.findall(cells[types]))
            for place in _PLACE.findall(cells[relations]):
                first, last, _ = mentions.get((layer, place), (start, end, number))
                mentions[layer, place] = min(first, start), max(last, end), number
    marked = MarkedText(path.name, "".join(pieces))
    units = accumulate((2 if character > "\uffff" else 1 for character in marked.text), initial=0)
    characters = {unit: offset for offset, unit in enumerate(units)}  # the file counts UTF-16 units
    for (layer, place), (start, end, number) in mentions.items():
        if start not in characters or end not in characters:
            raise bad_file(path, "this offset lies inside a character.", number)
        marked.chains.setdefault(f"{layer}.{place.partition('-')[0]}", []).append(
            (characters[start], characters[end])
        )
    for label in sorted(empty):
        if len(marked.chains.get(label, ())) == 1:
            marked.non_referring += marked.chains.pop(label)
    return marked


def read(path: Path, conversion: Conversion) -> Iterator[Doc]:
    """The gold Doc of a file."""
    if not (marked := parse_webanno(path)).text.strip():
        raise bad_file(path, "has no sentence.")
    yield gold_doc(marked, conversion)
