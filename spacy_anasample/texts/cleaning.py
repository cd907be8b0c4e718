"""Undo what saving did to a text, which trips the parser, and keep the way back to the original."""

import re
import unicodedata
from bisect import bisect_right

_BREAK = r"(?:\r\n|[\n\r\u2028\x85])"
_INVISIBLE = "\u00ad\u200b\u2060\ufeff"
_NOISE = re.compile(
    rf"(?P<hyphen>(?<=[\w\u0300-\u036f])[-\u00ad][ \t]*{_BREAK}[ \t]*(?=\w))"
    rf"|(?P<space>\s[\s{_INVISIBLE}]+|[^\S ]|\A\s)"
    rf"|(?P<invisible>[{_INVISIBLE}]+)"
    r"|(?P<decomposed>\w[\u0300-\u036f]{1,4}|[\ufb00-\ufb06])"
)
_AFTER_ELLIPSIS = re.compile(r"(und|oder|bzw|sowie|bis|als|wie|noch)\b")  # Ein- und Ausgang


def _replacement(match: re.Match[str]) -> str:
    found, text = match[0], match.string
    if match.lastgroup == "space":
        if match.start() == 0 or match.end() == len(text):
            return ""
        return "\n\n" if len(re.findall(_BREAK, found)) > 1 or "\u2029" in found or "\f" in found else " "
    if match.lastgroup == "hyphen" and found[0] == "-":
        if _AFTER_ELLIPSIS.match(text, match.end()):
            return "- "
        return "" if text[match.end()].islower() and not text[match.start() - 1].isupper() else "-"
    return unicodedata.normalize("NFKC", found) if match.lastgroup == "decomposed" else ""


class CleanText:
    """`text` is the cleaned text."""

    def __init__(self, original: str) -> None:
        pieces, done, length = [], 0, 0
        # Where the text changed length: the extent in the clean text, and in the original.
        self._starts: list[int] = []
        self._changes: list[tuple[int, int, int]] = []
        for match in _NOISE.finditer(original):
            replacement = _replacement(match)
            pieces += [original[done : match.start()], replacement]
            length += match.start() - done + len(replacement)
            done = match.end()
            if len(replacement) != len(match[0]):
                self._starts.append(length - len(replacement))
                self._changes.append((length, match.start(), match.end()))
        self.text = "".join([*pieces, original[done:]])

    def _character(self, offset: int) -> tuple[int, int]:
        change = bisect_right(self._starts, offset) - 1
        end, original_start, original_end = self._changes[change] if change >= 0 else (0, 0, 0)
        if offset < end:
            return original_start, original_end
        return original_end + offset - end, original_end + offset - end + 1

    def original_extent(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of the cleaned text lies in the original."""
        return self._character(start)[0], self._character(end - 1)[1]
