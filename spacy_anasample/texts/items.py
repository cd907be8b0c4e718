"""What reading gives: texts, and problems in their place."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..support.json_text import Verbatim
from .layouts import PROSE, JsonObject, Layout, Row

Extent = tuple[int, int]


def encodable(text: str) -> str:
    """A text that UTF-8 can hold. A file's name may have bytes that were never decoded."""
    return text.encode("utf-8", "replace").decode()


class Word(NamedTuple):
    """A row of CoNLL-U."""

    cells: list[str]  # all ten
    extent: Extent | None  # in the text; the parts of `im` share one, and an empty node has none


class Sentence(NamedTuple):
    """A sentence of CoNLL-U. One from our own parse has no comments."""

    comments: list[str]
    words: list[Word]


class Markup(NamedTuple):
    """The Markdown that a text's prose came from."""

    source: str
    runs: list[tuple[int, int, int]]  # what the two share: start in the prose, start in the source, length


@dataclass(frozen=True)
class Text:
    """A text to resolve."""

    name: str
    text: str
    place: str  # file and line, for messages
    fields: dict[str, Verbatim] = field(default_factory=dict)  # the others of its record
    markup: Markup | None = None
    sentences: list[Sentence] | None = None  # where the input gives the tokens
    layout: Layout = PROSE
    record: Row | JsonObject | None = None


@dataclass(frozen=True)
class Problem:
    """A text that could not be read or resolved. The run goes on."""

    message: str
    name: str = ""
    fields: dict[str, Verbatim] = field(default_factory=dict)


Item = Text | Problem
