"""Show resolved Docs."""

from collections.abc import Iterable

from spacy.tokens import Doc

from .formats import html
from .formats.result import Result
from .pieces import Joiner, Piece


def render(docs: Doc | Iterable[Doc]) -> str:
    """The page of `anasample resolve --format html`. As a notebook cell's value, it shows inline."""
    sections = []
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs):
        joiner = Joiner(Result("", doc.text), with_words=False)
        joiner.add(doc, Piece(0, 0, len(doc.text)))
        sections.append(html.section(joiner.finish(), number))
    return html.Page("".join([html.OPENING, *sections, html.CLOSING]))
