"""The prose of a web page, with a blank line between paragraphs."""

import re
from typing import Any

import lxml.html
from lxml import etree

from ...errors import AnasampleError
from ...grammar.pronouns import PERSONAL, POSSESSIVE

# Other tags, unknown ones too, stand inside a sentence.
_BLOCKS = (
    "address article aside blockquote button caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p section summary table td th tr ul"
).split()
_CODE = ("script", "style", "pre", "template", "textarea")
_NO_PROSE = frozenset([*_CODE, "title", "noscript", "svg", "select", "iframe", "nav", "del", "rt", "rp"])
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BASE_OF_A_POWER = re.compile(r"(\d|\b[kcdm]?m)$")
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def inline_code(code: str) -> str:
    """What code in a sentence becomes: a name such as `nginx` stays, and all else is `…`."""
    is_name = re.fullmatch(r"\S{1,60}", code) and (PERSONAL | POSSESSIVE).isdisjoint(
        re.findall(r"\w+", code.lower())
    )
    return code if is_name else "…"


def raised(text: str, before: str) -> str:
    """What a superscript becomes: nothing if it marks a footnote, `²` after `m`, and else its letters."""
    if re.search(r"[^\W\d]", text):
        return text
    return text.translate(_RAISED) if _BASE_OF_A_POWER.search(before[-3:]) else ""


def _is_left_out(element: Any) -> bool:
    return (
        element.tag in _NO_PROSE
        or element.get("role") in ("navigation", "doc-noteref")
        or element.get("aria-hidden") == "true"
        or element.get("hidden") not in (None, "until-found")
        or bool(_HIDING_STYLE.search(element.get("style", "")))
    )


def _replace(element: Any, text: str) -> None:
    element.clear(keep_tail=True)
    element.text = text


def _pruned(page: str) -> Any:
    """The page's tree, with only what a reader would take for its text."""
    parser: Any = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # Browsers read on after `</html>`, and the parser would not.
    root: Any = etree.fromstring(re.sub(r"(?i)</(html|body)\s*>", "", f"{page}<br>").encode(), parser)
    for error in parser.error_log.filter_from_fatals():
        raise AnasampleError(
            f"the HTML cannot be read to its end ({error.message.split(',')[0]}). Repair it."
        )
    for element in [] if root is None else list(root.iter()):
        if _is_left_out(element):
            _replace(element, "")
        elif element.tag == "code":
            _replace(element, inline_code("".join(element.itertext())))
        elif element.tag == "sup":
            previous = element.getprevious()
            parent = element.getparent()
            before = previous.tail if previous is not None else parent is not None and parent.text
            is_link = element.find(".//a") is not None
            _replace(element, "" if is_link else raised("".join(element.itertext()), before or ""))
        if element.tag in (*_BLOCKS, "pre", "nav"):
            element.tag = "p"  # with no bullets, and no cells side by side
        element.attrib.clear()
    return root


def html_prose(page: str) -> str:
    """The text of a page, without code, navigation, footnote marks, and hidden or deleted text."""
    from inscriptis import Inscriptis
    from inscriptis.css_profiles import CSS_PROFILES
    from inscriptis.model.config import ParserConfig

    if (root := _pruned(page.replace("\0", ""))) is None:
        return ""
    css = {tag: CSS_PROFILES["strict"][tag] for tag in ("body", "p")}
    text = Inscriptis(root, ParserConfig(css=css)).get_text()
    return re.sub(r"\n{3,}", "\n\n", text).strip()
