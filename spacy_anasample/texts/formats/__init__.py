"""The output formats of `anasample resolve`."""

from collections.abc import Callable
from typing import NamedTuple

from . import corefud, html, jsonl, text
from .result import Result


class Writer(NamedTuple):
    """One format: each text's part, and what stands before and after all of them."""

    document: Callable[[Result, int], str]  # also given the text's number in the run
    opening: str = ""
    closing: str = ""


WRITERS = {
    "text": Writer(text.plain),
    "terminal": Writer(text.coloured),
    "jsonl": Writer(jsonl.line),
    "conllu": Writer(corefud.document),
    "html": Writer(html.section, html.OPENING, html.CLOSING),
}
