"""The prose of a Word file: its body, and then its footnotes and endnotes."""

import io
import zipfile
import zlib
from contextlib import closing
from typing import Any

from lxml import etree

from ...errors import AnasampleError
from ...support import streams
from .html import raised

# Second copies of text, and what the library would write as list numbers, placeholders or markup.
_NO_PROSE = (
    "Fallback moveFrom del pPr footnoteReference endnoteReference blip imagedata docPr sym oMath ffData rt"
).split()
_WRAPPERS = ("hyperlink", "footnote", "endnote")
_DAMAGE = (zipfile.BadZipFile, zlib.error, LookupError, EOFError, RuntimeError, etree.XMLSyntaxError)


def _value(element: Any, name: str = "val") -> str:
    """An attribute, in the namespace of either the usual or the strict format."""
    return str(element.get(f"{{{etree.QName(element).namespace}}}{name}", ""))


def _is_hidden(holder: Any, hidden_styles: set[str]) -> bool:
    """Whether a run or a style hides its text."""
    if (own := holder.find("{*}rPr/{*}vanish")) is not None:
        return _value(own) not in ("0", "false", "off")
    styles = (
        [*holder.iterfind("{*}rPr/{*}rStyle"), *holder.iterfind("../{*}pPr/{*}pStyle")]
        if hidden_styles
        else []
    )
    return any(_value(style) in hidden_styles for style in styles)


def _prune(root: Any, hidden_styles: set[str]) -> None:
    before = ""
    for run in list(root.iter("{*}r")):
        if _is_hidden(run, hidden_styles):
            run.clear()
        is_raised = any(_value(place) == "superscript" for place in run.iterfind("{*}rPr/{*}vertAlign"))
        for text in run.iterfind("{*}t"):
            text.text = before = raised(text.text or "", before) if is_raised else text.text or ""
    for hyphen in root.iter("{*}noBreakHyphen", "{*}cr"):
        name = etree.QName(hyphen)
        hyphen.tag, hyphen.text = f"{{{name.namespace}}}t", "\n" if name.localname == "cr" else "-"
    etree.strip_elements(root, *(f"{{*}}{name}" for name in _NO_PROSE))
    etree.strip_tags(root, *(f"{{*}}{name}" for name in _WRAPPERS))


def word_prose(content: bytes) -> str:
    """The paragraphs, those in tables and text boxes too. Hidden and deleted text is left out."""
    from docx2python.docx_reader import DocxReader
    from docx2python.iterators import iter_at_depth

    paragraphs = []
    try:
        # As a context manager of its own, the reader would swallow errors.
        with closing(DocxReader(io.BytesIO(content), duplicate_merged_cells=False)) as reader:
            sizes = (
                part.file_size for part in reader.zipf.infolist() if part.filename.endswith((".xml", ".rels"))
            )
            if sum(sizes) > streams.MAX_CHARACTERS:
                raise streams.too_long()
            styles = [style for part in reader.files_of_type("styles") for style in part.root_element]
            hidden = {_value(style, "styleId") for style in styles if _is_hidden(style, set())}
            notes = [*reader.files_of_type("footnotes"), *reader.files_of_type("endnotes")]
            for part in [reader.file_of_type("officeDocument"), *notes]:
                # The library's own tree has hidden runs merged with their neighbours.
                root = etree.fromstring(reader.zipf.read(part.path), etree.XMLParser(remove_comments=True))
                _prune(root, hidden)
                paragraphs += ["".join(runs).strip() for runs in iter_at_depth(part.get_text(root), 4)]
    except _DAMAGE as error:
        raise AnasampleError("is no Word file, or a damaged one. Save it again as .docx.") from error
    return "\n\n".join(filter(None, paragraphs))
