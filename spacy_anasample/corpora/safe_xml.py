"""Read XML with no network, no external entities and no entity expansion."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from ..errors import bad_file
from ..support.streams import OPENING, encoding_of, open_bytes, replayed

Element = etree._Element


def local_name(element: Element) -> str:
    """An element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def elements(path: Path, *names: str) -> Iterator[Element]:
    """The elements with these names, each when it is complete. It is freed once the next is asked for."""
    with open_bytes(path) as stream:
        start = stream.read(OPENING)
        if b"<!ENTITY" in start.replace(b"\0", b""):
            raise bad_file(path, "declares XML entities, which are not read. Replace them by their text.")
        # Editors save a file in another encoding and leave its declaration as it was.
        found = etree.iterparse(
            codecs.EncodedFile(replayed(start, stream), "utf-8", encoding_of(start)),
            tag=[f"{{*}}{name}" for name in names],
            encoding="utf-8",
            resolve_entities=False,
            load_dtd=False,
            no_network=True,
            remove_comments=True,
            remove_pis=True,
        )
        try:
            for _, element in found:
                if (entity := next(element.iter(etree.Entity), None)) is not None:
                    problem = (
                        f"{entity.text} is declared in a DTD, which is not read. Replace it by its text."
                    )
                    raise bad_file(path, problem, element.sourceline)
                yield element
                element.clear()
            # In an attribute, the parser drops such an entity with a warning.
            if undeclared := found.error_log.filter_types([etree.ErrorTypes.WAR_UNDECLARED_ENTITY]):
                problem = f"{undeclared[0].message}, since a DTD is not read. Replace it by its text."
                raise bad_file(path, problem, undeclared[0].line)
        except UnicodeError as error:
            raise bad_file(path, "is cut off or damaged, and cannot be decoded. Save it as UTF-8.") from error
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
