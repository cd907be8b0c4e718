"""Undo what saving did to a text, which trips the parser, and keep the way back to the original."""

import re
import unicodedata
from bisect import bisect_right

from .lines import boundaries

# spaCy's tokenizer takes quadratic time over a word of marks, such as a ruled line.
LONGEST_WORD, MOST_MARKS = 400, 12

_INVISIBLE = "\0\u00ad\u200b\u2060\ufeff"
_UNSEEN = re.compile(rf"[{_INVISIBLE}]+|\x1b\[[\d;]{{0,20}}m")  # or a terminal's colour code
_LINE_END = re.compile(r"\r\n|[\n\r\f\v\u2028\u2029\x85]")
_QUOTING = re.compile(r"(?:[ \t]*>(?=[\s>]|$))+")
_GAP = rf"(?:(?<![^\n\r])>(?=[\s>])|(?<=[>] )>(?=[\s>])|(?<=>)>(?=[\s>])|[\s{_INVISIBLE}])"
_LINE_BREAK = r"[ \t]{0,9}(?:\r\n|[\n\r\u2028\x85])[ \t>]{0,40}"
_PAGE_BREAK = (
    r"[ \t\r\n]{0,9}(?:[-– ]{0,2}\d{1,4}[-– ]{0,2}[ \t\r\n]{0,9})?\f\s{0,9}(?:\d{1,4}[\r\n]\s{0,9})?"
)
_NOISE = re.compile(
    rf"(?P<hyphen>(?<=[\w\u0300-\u036f])[-\u00ad\u2010](?:{_PAGE_BREAK}|{_LINE_BREAK})(?=\w))"
    rf"|(?P<space>(?=[^\S ]| [\s{_INVISIBLE}]|\A[ >]){_GAP}+)"
    rf"|(?P<invisible>{_UNSEEN.pattern})"
    r"|(?P<decomposed>\w[\u0300-\u036f]{1,4}|[\ufb00-\ufb06])"
    rf"|(?P<marks>(?:[^\w\s]|_){{{MOST_MARKS + 1},}})"
    rf"|(?P<word>(?<!\S)\S{{{LONGEST_WORD + 1},}})"
)
# A quick look for anything that `_NOISE` could find, but for blank lines and white space at the end.
_SIGNS = re.compile(rf"[^\S \n]|[{_INVISIBLE}\x1b\u0300-\u036f\ufb00-\ufb06]")
_AFTER_ELLIPSIS = re.compile(r"(und|oder|bzw|sowie|bis|als|wie|noch)\b")  # Ein- und Ausgang


def _paragraph_ends(text: str) -> list[int]:
    """The offsets of the line breaks that part paragraphs."""
    lines, depths, ends = [], [], [match.start() for match in _LINE_END.finditer(text)]
    for line in _LINE_END.split(text):
        quoting = _QUOTING.match(line)
        seen = _UNSEEN.sub("", line[quoting.end() if quoting else 0 :])
        lines.append(" ".join(unicodedata.normalize("NFC", seen).split()))
        depths.append(quoting[0].count(">") if quoting else 0)
    return [
        end
        for number, (end, is_boundary) in enumerate(zip(ends, boundaries(lines), strict=True))
        if is_boundary or depths[number] != depths[number + 1] or text[end] == "\u2029"
    ]


def _replacement(match: re.Match[str], paragraph_ends: list[int]) -> str:
    found, text = match[0], match.string
    if match.lastgroup == "space":
        if match.start() == 0 or match.end() == len(text):
            return ""
        is_parted = bisect_right(paragraph_ends, match.end() - 1) > bisect_right(
            paragraph_ends, match.start() - 1
        )
        runs_over_page = "\f" in found and text[match.end()].islower()
        return "\n\n" if is_parted and not runs_over_page else " "
    if match.lastgroup == "hyphen" and found[0] != "\u00ad":
        if _AFTER_ELLIPSIS.match(text, match.end()):
            return "- "
        return "" if text[match.end()].islower() and not text[match.start() - 1].isupper() else "-"
    if match.lastgroup in ("marks", "word"):
        return found[:MOST_MARKS]
    return unicodedata.normalize("NFKC", found) if match.lastgroup == "decomposed" else ""


class CleanText:
    """`text` has single spaces between words, blank lines between paragraphs, and whole, composed words."""

    def __init__(self, original: str) -> None:
        pieces, done, length, paragraph_ends = [], 0, 0, _paragraph_ends(original)
        # Where the text changed length: the extent in the clean text, and in the original.
        self._starts: list[int] = []
        self._changes: list[tuple[int, int, int]] = []
        for match in _NOISE.finditer(original):
            replacement = _replacement(match, paragraph_ends)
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
        (first, _), (_, last) = self._character(start), self._character(end - 1)
        return first, last


def is_tidy(text: str) -> bool:
    """Whether the parser can take a text as it is. Far quicker than cleaning it."""
    words = text.rstrip().replace("\n\n", " ")
    is_spaced_oddly = "\n" in words or "  " in words or words.startswith((" ", ">")) or "\n>" in text
    return not (is_spaced_oddly or _SIGNS.search(words))


def one_line(phrase: str) -> str:
    """A phrase as a name shows it."""
    return " ".join((phrase if is_tidy(phrase) else CleanText(phrase).text).split())
