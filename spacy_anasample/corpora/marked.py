"""Read marked text: `[Die Ärztin|1] parkt [[ihren|1] Wagen|2]. [Es|-] regnet.`"""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import AnasampleError, bad_file
from .conversion import Conversion
from .offsets import MarkedText, cuts_a_word, gold_doc
from .source import whole_text

_MARK = re.compile(
    r"(?P<heading>(?:\r\n?|\n|(?<![^\r\n]))\[# (?P<name>(?:\\.|[^][|\\\r\n]){0,999})\][ \t]*(?:\r\n?|\n|\Z))"
    r"|\\(?P<escaped>[][|\\])|(?P<opening>\[)|\| *(?P<label>\d{1,9}|-) *\]|(?P<stray>[]|])"
)
_REMEDY = "Write a mention as [Die Ärztin|1] or [Es|-], and put a backslash before the text's own [, ] and |."


def parse_marked(content: str, path: Path) -> Iterator[MarkedText]:
    """The texts of a file. A line `[# name]` opens another."""
    marked, pieces, length, done = MarkedText(path.name), list[str](), 0, 0
    opened: list[tuple[int, int]] = []  # offsets in the text and in the file
    closed: list[tuple[int, int, str, int]] = []

    def mistake(problem: str, offset: int) -> AnasampleError:
        return bad_file(path, f"{problem} {_REMEDY}", content.count("\n", 0, offset) + 1)

    def finished() -> Iterator[MarkedText]:
        if opened:
            _, offset = opened[0]
            raise mistake("a [ is never closed.", offset)
        marked.text, labels = "".join(pieces), dict[tuple[int, int], str]()
        for start, end, label, offset in closed:
            words = marked.text[start:end]
            extent = start + len(words) - len(words.lstrip()), start + len(words.rstrip())
            if not words.strip() or cuts_a_word(marked.text, extent):
                raise mistake(f"the mention {words[:40]!r} is not whole words.", offset)
            if labels.setdefault(extent, label) != label:
                raise mistake(f"the mention {words[:40]!r} has two labels.", offset)
            if label == "-":
                marked.non_referring.append(extent)
            else:
                marked.chains.setdefault(label, []).append(extent)
        if marked.text.strip():
            yield marked

    for mark in _MARK.finditer(content):
        pieces.append(content[done : mark.start()] + (mark["escaped"] or ""))
        length, done = length + len(pieces[-1]), mark.end()
        if mark["heading"]:
            yield from finished()
            marked, pieces, length, closed = MarkedText(re.sub(r"\\(.)", r"\1", mark["name"])), [], 0, []
        elif mark["opening"]:
            opened.append((length, mark.start()))
        elif mark["label"] and opened:
            start, _ = opened.pop()
            closed.append((start, length, mark["label"].lstrip("0") or "0", mark.start()))
        elif mark["label"] or mark["stray"]:
            raise mistake(f"this {mark[0][-1]} belongs to no mention with a number.", mark.start())
    pieces.append(content[done:])
    yield from finished()


def read(path: Path, conversion: Conversion) -> Iterator[Doc]:
    """The gold Docs of a file."""
    for marked in list(parse_marked(whole_text(path), path)):  # mistakes show before the slow parse
        yield gold_doc(marked, conversion)
