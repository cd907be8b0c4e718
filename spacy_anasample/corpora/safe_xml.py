"""XML with no network, no external entities and no entity expansion."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from ..errors import bad_file
from .source import BLOCK, encoding_of, open_bytes

Element = etree._Element
_DECLARED = re.compile(rb"\s*<\?xml[^>]*encoding=.(?!utf)", re.IGNORECASE)


def local_name(element: Element) -> str:
    """An element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def elements(path: Path, *names: str) -> Iterator[Element]:
    """The elements with these names, each when it is complete. It is freed once the next is asked for."""
    encoding: str | None = encoding_of(path).removesuffix("-sig")
    with open_bytes(path) as stream:
        start = stream.read(BLOCK)
        if encoding == "utf-16" or (encoding == "cp1252" and _DECLARED.match(start)):
            encoding = None  # the file itself says which
        if b"<!ENTITY" in start.replace(b"\0", b""):
            raise bad_file(path, "declares XML entities, which are not read. Replace them by their text.")
        stream.seek(0)
        found = etree.iterparse(
            stream,
            tag=[f"{{*}}{name}" for name in names],
            encoding=encoding,
            resolve_entities=False,
            load_dtd=False,
            no_network=True,
            remove_comments=True,
            remove_pis=True,
        )
        try:
            for _, element in found:
                yield element
                element.clear()
        except etree.XMLSyntaxError as error:
            problem = re.sub(r", line \d+, column \d+$", "", error.msg)
            if re.search(rb"^<{7} ", start, re.MULTILINE):
                problem = "it holds git conflict markers"
            raise bad_file(
                path, f"the XML is cut off or malformed ({problem}). Repair it.", error.lineno
            ) from error


def attribute(path: Path, element: Element, name: str) -> str:
    """An attribute that the format demands."""
    value = element.get(name)
    if not value:
        raise bad_file(path, f"<{local_name(element)}> has no {name.rpartition('}')[2]}.", element.sourceline)  # type: ignore[arg-type]
    return value
