"""Show resolved Docs."""

from collections.abc import Iterable

from spacy.tokens import Doc

from .formats import html
from .items import Text
from .result import Result, unmoved


def render(docs: Doc | Iterable[Doc]) -> str:
    """The page of `anasample resolve --format html`. As a notebook cell's value, it shows inline."""
    sections = []
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs):
        result = Result(Text("", doc.text, ""))
        result.add(doc, unmoved)
        sections.append(html.section(result, number))
    return html.Page("".join([html.OPENING, *sections, html.CLOSING]))
