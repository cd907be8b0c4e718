"""Find the Markdown in a string: the marks that the parser must not see, and what rewriting must not touch.

Plain text has asterisks and brackets too, so marks count only in pairs. The Markdown reader's library
gives no offsets within a line, and would take indented prose for code.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ..grammar.pronouns import FORMS

FOOTNOTE = r"\[\d{1,3}\]|\[\^[\w-]{1,30}\]|(?:(?<=[^\W\d]{3})|(?<=[^\W\d][.,;:!?)“]))[¹²³⁰⁴-⁹]{1,3}"
TARGET = r"\((?:[^()\n]|\([^()\n]{0,99}\)){0,999}\)"
_IN_PARAGRAPH = r"(?:[^\n]|\n(?!\s*\n))"
_BLOCK = (
    r"^[ \t]{0,8}(?P<fence>```(?=[^`\n]*$)|~~~(?=[^\n]*\n[^\r\n]))(?s:.*?)(?:\n[ \t]*(?P=fence)[^\n]*|\Z)"
    r"|^\[[^\]\n^]{1,200}\]: +<?(?:\w+:/|[/#.])[^\n]*"  # where a reference link leads
)
_CODE = (
    r"(?<![\w`])(?P<ticks>``?)(?P<code>(?:(?!'')[^\n]){1,300}?)(?P=ticks)(?!`)"
    r"|<(?P<tag>code|kbd|samp|pre)>(?P<tagged>[^<]*)</(?P=tag)>"
)
_HEADING = r"^#{1,6} +(?P<heading>[^\n]+)"
_MARKUP = re.compile(
    r"(?=[ \t`~<#!\[*_|¹²³⁰⁴-⁹])"  # makes the search several times faster
    rf"(?:(?P<block>{_BLOCK})|{_CODE}|{_HEADING}"
    r"|^\|(?P<row>[^\n]*)\|[ \t\r]*$"
    rf"|(?P<unread>!\[[^\[\]\n]{{0,300}}\]{TARGET}|^\[\^[\w-]{{1,30}}\]: *|(?<=\S)(?:{FOOTNOTE})(?!\())"
    rf"|\[(?P<link>[^\[\]]{{1,300}})\](?:{TARGET}|\[(?![\d^])[^\[\]\n]{{0,99}}\])"
    rf"|(?<![\w*])(?P<mark>\*{{1,3}}|_{{1,3}}|~~)(?P<stressed>[^\s*_~]{_IN_PARAGRAPH}{{0,300}}?)"
    r"(?<![\s*_])(?P=mark)(?![\w*]))",
    re.MULTILINE,
)
_VERBATIM = re.compile(
    rf"{_BLOCK}|{_CODE}|{_HEADING}|^[^\n]+\n(?:=+|-{{2,}})[ \t\r]*$"  # links may lead to a heading's words
    rf"|\[[^\[\]]{{0,300}}\](?:{TARGET})?|</?\w[^<>\n]{{0,300}}>|[*_~|¹²³⁰⁴-⁹]",
    re.MULTILINE,
)
_CELL_BORDER = re.compile(r"(?<!\\)\|")

Change = tuple[int, int, str]  # a start, an end, and what the parser reads there


def has_markup(text: str) -> bool:
    """Whether `markup_changes` finds any."""
    return bool(_MARKUP.search(text))


def _in_place_of_code(code: str) -> str:
    """A name such as `nginx` stays in its sentence."""
    return code if re.fullmatch(r"\S{1,60}", code) and code.lower() not in FORMS else "…"


def _row_changes(row: re.Match[str]) -> Iterator[Change]:
    """Each cell of a table is a paragraph."""
    if not row["row"].strip("|-: "):
        yield row.start(), row.end(), ""
        return
    done = row.start()
    for border in _CELL_BORDER.finditer(row.string, *row.span()):
        yield from markup_changes(row.string, done, border.start())
        yield border.start(), (done := border.end()), "\n\n"


def markup_changes(text: str, start: int, end: int) -> Iterator[Change]:
    """What turns a stretch of Markdown into prose, in text order."""
    for match in _MARKUP.finditer(text, start, end):
        if inner := next((name for name in ("heading", "link", "stressed") if match[name]), None):
            gap = "\n\n" if inner == "heading" else ""
            yield match.start(), match.start(inner), gap
            yield from markup_changes(text, *match.span(inner))
            yield match.end(inner), match.end(), gap
        elif match["row"] is not None:
            yield from _row_changes(match)
        elif code := match["code"] or match["tagged"]:
            yield match.start(), match.end(), _in_place_of_code(code)
        else:
            yield match.start(), match.end(), ""


class Verbatim:
    """The parts of Markdown that stay as they were written: code, headings, links and all marks."""

    def __init__(self, source: str) -> None:
        extents = [match.span() for match in _VERBATIM.finditer(source)]
        self._starts, self._ends = [start for start, _ in extents], [end for _, end in extents]

    def overlaps(self, start: int, end: int) -> bool:
        """Whether any of them reaches into these characters."""
        before_end = bisect_left(self._starts, end)
        return before_end > 0 and self._ends[before_end - 1] > start
