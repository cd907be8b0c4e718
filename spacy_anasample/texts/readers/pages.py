"""The prose of HTML, Word files and subtitles, with a blank line between paragraphs."""

import html
import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from html.parser import HTMLParser
from itertools import pairwise

from lxml import etree

from ...errors import AnasampleError
from ...grammar.pronouns import PERSONAL, POSSESSIVE
from ...support import streams

_LEFT_OUT = frozenset(
    {"script", "style", "pre", "title", "template", "noscript", "svg", "textarea", "select"}
)
_INLINE = frozenset(
    "a abbr b bdi bdo big cite code data del dfn em font i img ins kbd label mark q s samp "
    "small span strong sub sup time tt u var wbr".split()
)
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_MARKS = {f"{_WORD}tab": "\t", f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}noBreakHyphen": "-"}
_TIMES = re.compile(r"\s*(\d+:)?\d+:\d+[,.]\d+\s*-->")


def paragraphs(parts: Iterable[str]) -> str:
    """The parts that hold any text."""
    return "\n\n".join(filter(None, map(str.strip, parts)))


def inline_code(code: str) -> str:
    """A name such as `nginx` stays in its sentence. Anything that could pass for a pronoun does not."""
    is_name = re.fullmatch(r"\S{1,60}", code) and (PERSONAL | POSSESSIVE).isdisjoint(
        re.findall(r"\w+", code.lower())
    )
    return code if is_name else "…"


class _Prose(HTMLParser):
    """Collects the text of blocks."""

    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[list[str]] = [[]]
        self._skipping: list[str] = []
        self._in_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _LEFT_OUT:
            self._skipping.append(tag)
        self._in_code |= tag == "code"
        if tag == "br":
            self.blocks[-1].append("\n")
        elif tag not in _INLINE:
            self.blocks.append([])

    def handle_endtag(self, tag: str) -> None:
        if self._skipping[-1:] == [tag]:
            self._skipping.pop()
        self._in_code &= tag != "code"
        if tag not in _INLINE and tag != "br":
            self.blocks.append([])

    def handle_data(self, data: str) -> None:
        if not self._skipping:
            self.blocks[-1].append(inline_code(data) if self._in_code else re.sub(r"[ \t\r\n\f]+", " ", data))


def html_prose(page: str) -> str:
    """Blocks are paragraphs. Scripts, styles and code are left out."""
    parser = _Prose()
    try:
        parser.feed(page)
        parser.close()
    except (AssertionError, ValueError) as error:  # for a broken `<![` or a huge character number
        raise AnasampleError(f"the HTML is malformed ({str(error)[:80]}). Repair it.") from error
    return paragraphs(re.sub(r" *\n *", "\n", re.sub(" +", " ", "".join(block))) for block in parser.blocks)


def docx_prose(content: bytes) -> str:
    """The paragraphs of the body, those in tables too."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open("word/document.xml") as part:
            if len(xml := part.read(streams.MAX_CHARACTERS + 1)) > streams.MAX_CHARACTERS:
                raise streams.too_long()
        root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, etree.XMLSyntaxError) as error:
        raise AnasampleError("is no Word file, or a damaged one. Save it again as .docx.") from error
    etree.strip_elements(root, "{*}Fallback", f"{_WORD}pPr", f"{_WORD}moveFrom")  # copies, and tab stops
    found: dict[object, list[str]] = {paragraph: [] for paragraph in root.iter(f"{_WORD}p")}
    for element in root.iter(f"{_WORD}t", *_WORD_MARKS):
        if (paragraph := next(element.iterancestors(f"{_WORD}p"), None)) is not None:
            found[paragraph].append(_WORD_MARKS.get(element.tag, element.text or ""))
    return paragraphs(map("".join, found.values()))


def subtitle_prose(subtitles: str) -> str:
    """The spoken text of SubRip or WebVTT. A dash opens another speaker's paragraph."""
    lines, turns, is_spoken = subtitles.splitlines(), [[""]], False
    for line, following in pairwise([*lines, ""]):
        is_cue_number = line.strip().isdecimal() and _TIMES.match(following)
        if _TIMES.match(line) or is_cue_number or not line.strip():
            is_spoken = bool(_TIMES.match(line))
        elif is_spoken:
            words = html.unescape(re.sub(r"</?[a-zA-Z0-9][^<>]{0,200}>|\{\\[^{}]{0,200}\}", "", line)).strip()
            turns += [[]] * words.startswith(("-", "–"))
            turns[-1].append(words.lstrip("-– "))
    if subtitles.strip() and not any(map(_TIMES.match, lines)):
        raise AnasampleError("has no times of subtitles. To read it as it is, use --as text.")
    return paragraphs(map(" ".join, turns))
