"""Undo what saving and markup did to a text, which trips the parser, and keep the way back."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from ..grammar.lexicon import lexicon
from .lines import boundaries, parts_columns
from .markup import Change, has_markup, markup_changes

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
# A phrase may hold only one of two marks: `der alte **Filter`, `die [Hilfe`.
_STRAY_MARK = re.compile(r"(?<!\S)(?:[*_]+|\[(?![^\]]{0,99}\]))(?=\w)|(?<=\w)(?:\*+(?!\w)|\]\(\S*|\[\^?\d+$)")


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


def _in_place_of_gap(gap: re.Match[str], paragraph_ends: list[int]) -> str:
    text, (start, end) = gap.string, gap.span()
    if start == 0 or end == len(text):
        return ""
    is_parted = bisect_left(paragraph_ends, end) > bisect_left(paragraph_ends, start)
    if not gap[0].strip(" \t") and "\t" in gap[0]:
        return "\n\n" if parts_columns(text[max(start - 20, 0) : start], text[end]) else " "
    runs_over_page = "\f" in gap[0] and text[end].islower()
    return "\n\n" if is_parted and not runs_over_page else " "


def _in_place_of_hyphen(hyphen: re.Match[str]) -> str:
    """At a line's end, tell `Ein- und Ausgang` from `Baden-Baden` and from `Kürbis`."""
    text, (start, end) = hyphen.string, hyphen.span()
    if conjunction := _AFTER_ELLIPSIS.match(text, end):
        word = re.split(r"\W", text[max(start - 40, 0) : start])[-1] + conjunction[0]
        return "" if lexicon().exact_row(word) or _is_compound(word, conjunction[0]) else "- "
    return "" if text[end].islower() and not text[start - 1].isupper() else "-"


def _is_compound(word: str, last_syllable: str) -> bool:
    """Whether a word such as `Riesenkürbis` ends in a known noun that is more than its last syllable."""
    return len(last_syllable) + 1 < len(lexicon().base_noun(word)) < len(word)


def _noise_changes(text: str) -> Iterator[Change]:
    paragraph_ends = _paragraph_ends(text)
    for match in _NOISE.finditer(text):
        if match.lastgroup == "space":
            new = _in_place_of_gap(match, paragraph_ends)
        elif match.lastgroup == "hyphen" and match[0][0] != "\u00ad":
            new = _in_place_of_hyphen(match)
        elif match.lastgroup in ("marks", "word"):
            new = match[0][:MOST_MARKS]
        else:
            new = unicodedata.normalize("NFKC", match[0]) if match.lastgroup == "decomposed" else ""
        yield match.start(), match.end(), new


class _Changed:
    """A text after some changes, with the way back from each of its characters."""

    def __init__(self, original: str, changes: Iterable[Change]) -> None:
        pieces, done, length = [], 0, 0
        # Where the text changed length: the extent in the new text, and in the original.
        self._starts: list[int] = []
        self._changes: list[tuple[int, int, int]] = []
        for start, end, new in changes:
            pieces += [original[done:start], new]
            length += start - done + len(new)
            done = end
            if len(new) != end - start:
                self._starts.append(length - len(new))
                self._changes.append((length, start, end))
        self.text = "".join([*pieces, original[done:]])

    def _character(self, offset: int) -> tuple[int, int]:
        change = bisect_right(self._starts, offset) - 1
        end, original_start, original_end = self._changes[change] if change >= 0 else (0, 0, 0)
        if offset < end:
            return original_start, original_end
        return original_end + offset - end, original_end + offset - end + 1

    def original_extent(self, start: int, end: int) -> tuple[int, int]:
        (first, _), (_, last) = self._character(start), self._character(end - 1)
        return first, last


class CleanText:
    """`text` is prose with single spaces, blank lines between paragraphs, and whole, composed words."""

    def __init__(self, original: str) -> None:
        self._prose = _Changed(original, markup_changes(original, 0, len(original)))
        self._clean = _Changed(self._prose.text, _noise_changes(self._prose.text))
        self.text = self._clean.text

    def original_extent(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of the cleaned text lies in the original."""
        return self._prose.original_extent(*self._clean.original_extent(start, end))


def is_tidy(text: str) -> bool:
    """Whether the parser can take a text as it is. Far quicker than cleaning it."""
    words = text.rstrip().replace("\n\n", " ")
    is_spaced_oddly = "\n" in words or "  " in words or words.startswith((" ", ">")) or "\n>" in text
    return not (is_spaced_oddly or _SIGNS.search(words) or has_markup(text))


def one_line(phrase: str) -> str:
    """A phrase as a name shows it."""
    return " ".join(_STRAY_MARK.sub("", phrase if is_tidy(phrase) else CleanText(phrase).text).split())
