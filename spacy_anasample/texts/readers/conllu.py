"""CoNLL-U as input: its documents and words are kept, so that a scorer can read the result beside it."""

from collections.abc import Iterator
from typing import TextIO

from ...errors import AnasampleError
from ...support import streams
from ..items import Item, Sentence, Text, Word
from .records import Origin


class _Document:
    """The sentences of one document, and its text."""

    def __init__(self) -> None:
        self.sentences: list[Sentence] = []
        self._pieces: list[str] = []
        self._length = 0

    def add(self, comments: list[str], rows: list[list[str]]) -> None:
        """`im` is one token of the text, which its two words share."""
        if self._pieces and not self._pieces[-1].endswith(" "):
            self._pieces[-1] += " "
            self._length += 1
        words, extent, fused_until = [], None, 0
        for cells in rows:
            number, form, *_, misc = cells
            if "." not in number and ("-" in number or int(number) > fused_until):
                extent = self._length, self._length + len(form)
                self._pieces.append(form + " " * ("SpaceAfter=No" not in misc.split("|")))
                self._length += len(self._pieces[-1])
                fused_until = int(number.rpartition("-")[2])
            words.append(Word(cells, None if "." in number else extent))
        self.sentences.append(Sentence(comments, words))

    def item(self, origin: Origin, line: int) -> Text:
        """The document as a text to resolve."""
        named = (c.partition("=")[2].strip() for c in self.sentences[0].comments if c.startswith("# newdoc"))
        name = next(named, "") or f"{origin.name}:{line}"
        return Text(
            name, "".join(self._pieces).rstrip(" "), f"{origin.place}, line {line}", sentences=self.sentences
        )


def _cells(line: str, number: int) -> list[str]:
    cells = line.split("\t")
    parts = cells[0].replace("-", ".", 1).split(".", 1)
    if (
        len(cells) != 10
        or not cells[1].strip()
        or not all(part.isdecimal() and len(part) < 9 for part in parts)
    ):
        raise AnasampleError(f"line {number} is no row of CoNLL-U, with ten columns parted by tabs.")
    return cells


def read_conllu(lines: TextIO, origin: Origin) -> Iterator[Item]:
    """One text for each `# newdoc`, or for the whole file."""
    document, first = _Document(), 1
    comments: list[str] = []
    rows: list[list[str]] = []
    for number, line in enumerate(iter(lambda: lines.readline(streams.BLOCK), ""), 1):
        line = streams.checked(line, lines.encoding).rstrip("\r\n")
        if line.startswith("# newdoc") and document.sentences and not rows:
            yield document.item(origin, first)
            document, first = _Document(), number
        if line.startswith("#"):
            comments.append(line)
        elif line.strip():
            rows.append(_cells(line.rstrip(), number))
        elif rows:
            document.add(comments, rows)
            comments, rows = [], []
    if rows:
        document.add(comments, rows)
    if document.sentences:
        yield document.item(origin, first)
