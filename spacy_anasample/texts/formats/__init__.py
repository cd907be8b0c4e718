"""The output formats of `anasample resolve`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..result import Result
from . import corefud, entities, html, jsonl, marked, text, webanno

_OPENINGS = {
    "jsonl": rb'\{"id": [^\n]*("unlinked": \[|"score": \d|"links": \[\]|"error": ")|\{"id": [^\n]*\Z',
    "conllu": rb"(?s)#.*(TokenRange=|Entity=\(d\d+\.e\d)",
    "html": rb'(?s)<!DOCTYPE html>.*class="anasample"',
    "entities": re.escape(entities.HEADER.encode()),
    "webanno": rb"#FORMAT=WebAnno",
}
# Text can open in any way, but for that of binary data or of a format with a structure.
_OF_TEXT = (
    rb'(?!\s*(?:[\[{]\s*["{]|<[!?]|%PDF|#FORMAT|#begin|#BOS|# (?:newdoc|sent_id|global)|x\x9c))[^\0]*\Z'
)


class Writer(NamedTuple):
    """One format: each text's part, and what stands before and after all of them."""

    document: Callable[[Result, int], str]  # also given the text's number in the run
    opening: str = ""
    closing: str = ""
    needs_words: bool = False


WRITERS = {
    "text": Writer(text.plain),
    "terminal": Writer(text.coloured),
    "rewritten": Writer(text.rewritten),
    "jsonl": Writer(jsonl.line),
    "conllu": Writer(corefud.document, needs_words=True),
    "html": Writer(html.section, html.OPENING, html.CLOSING),
    "entities": Writer(entities.rows, entities.HEADER),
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


def is_output(opening: bytes, name: str) -> bool:
    """Whether a file's first bytes look like what this format writes."""
    return bool(re.match(_OPENINGS.get(name, _OF_TEXT), opening))
