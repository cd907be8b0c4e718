"""Text with brackets around its mentions, for people to correct. `corpora/marked.py` reads it back."""

import re

from ..items import Extent
from ..result import Result


def escaped(text: str) -> str:
    """The text with a backslash before its own brackets, bars and backslashes."""
    return re.sub(r"[][|\\]", r"\\\g<0>", text)


def _labels(result: Result) -> dict[Extent, str]:
    mentions = {extent: str(entity.id + 1) for entity in result.entities for extent in entity.mentions}
    return dict.fromkeys(result.unlinked, "-") | mentions


def document(result: Result, number: int) -> str:
    """One text with brackets around its mentions. They must nest, so a crossing one is cut.

    Each text but the first opens with a line `[# name]`.
    """
    text, labels, pieces, done = result.source.text, _labels(result), list[str](), 0
    opened: list[tuple[int, str]] = []  # the end and the label of each open bracket

    def write_up_to(offset: int) -> None:
        nonlocal done
        while opened and opened[-1][0] <= offset:
            stop, label = opened.pop()
            pieces.append(f"{escaped(text[done:stop])}|{label}]")
            done = stop
        pieces.append(escaped(text[done:offset]))
        done = offset

    for start, end in sorted(labels, key=lambda extent: (min(extent), -max(extent))):
        write_up_to(start)
        pieces.append("[")
        stop = min(end, opened[-1][0]) if opened else end
        opened.append((stop, labels[start, end]))
    write_up_to(len(text))
    heading = f"\n[# {escaped(' '.join(result.source.name.split()))}]\n" if number else ""
    return heading + "".join(pieces)
