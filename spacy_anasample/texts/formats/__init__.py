"""The output formats of `anasample resolve`."""

from collections.abc import Callable
from typing import NamedTuple

from ..result import Result
from . import corefud, html, jsonl, marked, tables, text, webanno


class Writer(NamedTuple):
    """One format: each text's part, and what stands before and after all of them."""

    document: Callable[[Result, int], str]  # also given the text's number in the run
    opening: str = ""
    closing: str = ""
    separator: str = ""
    needs_words: bool = False


WRITERS = {
    "text": Writer(text.plain),
    "terminal": Writer(text.coloured),
    "rewritten": Writer(text.rewritten),
    "jsonl": Writer(jsonl.line),
    "conllu": Writer(corefud.document, needs_words=True),
    "html": Writer(html.section, html.OPENING, html.CLOSING),
    "entities": Writer(tables.entity_rows, tables.ENTITIES_HEADER),
    "mentions": Writer(tables.mention_rows, tables.MENTIONS_HEADER, needs_words=True),
    "marked": Writer(marked.document),
    "webanno": Writer(webanno.document, needs_words=True),
}
BY_SUFFIX = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".html", ".htm"], "html"),
    ".conllu": "conllu",
    ".csv": "entities",
    ".md": "rewritten",
    ".marked": "marked",
    ".tsv": "webanno",
}
