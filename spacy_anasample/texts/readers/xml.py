"""The prose of TEI and other XML, with a blank line between paragraphs."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ...errors import AnasampleError

_PARAGRAPHS = frozenset("p para ab head item cell lg sp stage castItem opener closer salute signed".split())
_NOTES = ("{*}note", "{*}footnote")
# What editors add to the text or strike from it, and the first reading where they give two.
_NO_PROSE = ["teiHeader", "facsimile", "standOff", "fw", "del", "rdg", "figDesc", "script", "style"]
_CORRECTED = ("{*}sic", "{*}orig", "{*}abbr")
_LINE_BREAKS = ("lb", "br", "pb", "cb")
_JOIN, _LINE, _PARAGRAPH = "\x01", "\x02", "\x03"  # XML cannot hold these


def _pieces(element: Any, is_running: bool, in_speech: bool = False) -> Iterator[str]:
    """An element's text and breaks. `is_running` inside a sentence, where unknown tags break nothing."""
    name = etree.QName(element).localname
    own = [element.text or "", *(child.tail or "" for child in element)]
    before = after = _PARAGRAPH if name in _PARAGRAPHS or not is_running else ""
    if name in _LINE_BREAKS and element.get("break") == "no":
        before, after = _JOIN, ""
    elif name in _LINE_BREAKS:
        before, after = _LINE if name in ("lb", "br") else "", ""
    elif name == "speaker":
        yield "".join(element.itertext()).strip().rstrip(".:") + ": "
        return
    elif name == "stage" and in_speech and not "".join(element.itertext()).lstrip().startswith("("):
        before, after = " (", ") "
    elif in_speech and before:
        before = after = " "
    elif name == "l":
        before, after = "", _LINE
    yield before + own[0]
    is_running = is_running or name in _PARAGRAPHS or name in ("s", "l") or any(map(str.strip, own))
    for child, tail in zip(element, own[1:], strict=True):
        yield from _pieces(child, is_running, in_speech or name == "sp")
        yield tail
    yield after


def xml_prose(source: str) -> str:
    """The text of a document, and then its notes. A play's speech opens with `Speaker: `."""
    parser = etree.XMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    try:
        root: Any = etree.fromstring(source.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise AnasampleError(f"the XML is cut off or malformed ({error.msg}). Repair it.") from error
    etree.strip_elements(root, *(f"{{*}}{name}" for name in _NO_PROSE), with_tail=False)
    for choice in list(root.iter("{*}choice")):
        if list(choice.iterchildren("{*}corr", "{*}reg", "{*}expan")):
            etree.strip_elements(choice, *_CORRECTED, with_tail=False)
    notes = list(root.iterdescendants(*_NOTES))
    for note in notes:
        etree.strip_elements(note, *_NOTES, with_tail=False)
    etree.strip_elements(root, *_NOTES, with_tail=False)
    text = re.sub(
        r"[ \t\r\n]+", " ", "".join(piece for part in [root, *notes] for piece in _pieces(part, False))
    )
    text = re.sub(f" ?{_LINE}[ {_LINE}]*", "\n", re.sub(f"[-¬]? ?{_JOIN} ?", "", text))
    return "\n\n".join(filter(None, map(str.strip, text.split(_PARAGRAPH))))
