"""Text with brackets around its mentions, for people to correct. `corpora/marked.py` reads it back."""

import re

from ..items import Extent
from ..result import Result


def escaped(text: str) -> str:
    """With a backslash before the text's own brackets, bars and backslashes."""
    return re.sub(r"[][|\\]", r"\\\g<0>", text)


def _labels(result: Result) -> dict[Extent, str]:
    mentions = {extent: str(entity.id + 1) for entity in result.entities for extent in entity.mentions}
    return dict.fromkeys(result.unlinked, "-") | mentions


def document(result: Result, number: int) -> str:
    """Each text but the first opens with a line `[# name]`. Brackets must nest, so a crossing one is cut."""
    text, labels, pieces, done = result.source.text, _labels(result), [], 0
    opened: list[tuple[int, str]] = []
    for start, end in [*sorted(labels, key=lambda extent: (min(extent), -max(extent))), (len(text), -1)]:
        while opened and (closing := opened[-1])[0] <= start:
            stop, label = closing
            pieces += [escaped(text[done:stop]), f"|{label}]"]
            done = stop
            opened.pop()
        pieces += [escaped(text[done:start]), "[" * (end >= 0)]
        done = start
        if end >= 0:
            opened.append((min([end, *(stop for stop, _ in opened[-1:])]), labels[start, end]))
    heading = f"\n[# {escaped(' '.join(result.source.name.split()))}]\n" if number else ""
    return heading + "".join(pieces)
