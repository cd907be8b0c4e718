"""Tell a line break that only wraps from one that ends a headline, a greeting or an item of a list."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from ..grammar.labels import match_label
from ..grammar.words import WORDS

# Set in a proportional font, full lines differ in length by about this much.
FULL_SHARE = 0.8
_ITEM = re.compile(r"([-–*•·▪●◦]|\d{1,2}[.)]|[a-z]\))\s")
_SENTENCE_END = re.compile(r"[.!?…:][\"“”«»’')\]]*$")
_ADJECTIVE_ENDINGS = ("e", "en", "er", "es", "em")


def _runs_on(line: str, following: str) -> bool:
    """Whether the words on either side of a break show that the sentence goes on."""
    starts_small = following[0].islower() and not _ITEM.match(following)
    return starts_small or line.rpartition(" ")[2].lower() in WORDS["never_last"]


def parts_columns(before: str, following: str) -> bool:
    """Whether a tab parts two cells. It may also follow a label or an item's mark, or stand for a space."""
    last_word = before.split()[-1] if before.strip() else ":"
    return not (
        last_word.endswith((":", ",")) or _ITEM.match(f"{last_word} ") or _runs_on(last_word, following)
    )


def _label(line: str, marks: str) -> str:
    """The name that opens a line and ends in one of the marks: `Hanne. Wer klopft?`, `[09:14] Nele: Ja`."""
    found = match_label(line)
    return found["name"] if found and found["mark"] in marks else ""


def boundaries(lines: list[str]) -> list[bool]:
    """For each break between two stripped lines, whether it parts paragraphs. Empty lines always do.

    `Hallo Anna` / `Peter kommt` is parted: the next word would have fitted, or nothing shows wrapping.
    """
    neighbours = [(line, following) for line, following in pairwise(lines) if line and following]
    wrapped = [len(line) for line, following in neighbours if _runs_on(line, following) and line[-1] != ","]
    width = median(wrapped) if wrapped else None
    headings = Counter(
        _label(following, ".") for line, following in neighbours if _SENTENCE_END.search(line[-8:])
    )
    headings.update(_label(line, ".") for line in lines[:1])
    speakers = {name for name, turns in headings.items() if name and turns > 1}

    def is_boundary(line: str, following: str) -> bool:
        next_word = following.partition(" ")[0]
        is_full = width is not None and len(line) + 1 + len(next_word) > FULL_SHARE * width
        if _ITEM.match(following) and not _runs_on(line, following):
            return not is_full or bool(_ITEM.match(line))
        if _label(following, ":>") and (_label(line, ":>") or not (is_full or _runs_on(line, following))):
            return True
        if len(speakers) > 1 and _label(following, ".") in speakers and _SENTENCE_END.search(line[-8:]):
            return True
        if _runs_on(line, following) or _SENTENCE_END.search(line[-8:]) or is_full:
            return False
        if line[-1] in ",;":  # Liebe Anna,
            return line.count(" ") < 5
        last_word = line.rpartition(" ")[2]
        is_cut_short = len(line) >= len(following) or last_word.endswith(_ADJECTIVE_ENDINGS)
        is_wrapped = last_word.islower() and is_cut_short and len(line) >= len(following) / 2
        return width is not None or not is_wrapped

    return [not (line and following) or is_boundary(line, following) for line, following in pairwise(lines)]
