"""The Doc that the model reads: the user's own, or a parse of its cleaned text."""

from collections.abc import Callable
from dataclasses import dataclass

from spacy.tokens import Doc

from .cleaning import CleanText, is_tidy
from .store import Place, checksum


@dataclass(frozen=True)
class Reading:
    """`read` is `doc` itself where there is no `clean` text."""

    doc: Doc
    text: str
    read: Doc
    clean: CleanText | None = None

    def locate(self, start: int, end: int) -> Place:
        """From characters of the Doc that was read to whole tokens of the user's."""
        if self.clean:
            start, end = self.clean.original_extent(start, end)
            if span := self.doc.char_span(start, end, alignment_mode="expand"):
                start, end = span.start_char, span.end_char
        return start, end - start, checksum(self.text[start:end])


def reading_of(doc: Doc, may_clean: Callable[[Doc], bool], parse: Callable[[str], Doc]) -> Reading:
    """A tidy text is not parsed again."""
    text = doc.text
    if is_tidy(text) or not may_clean(doc):
        return Reading(doc, text, doc)
    clean = CleanText(text)
    return Reading(doc, text, parse(clean.text), clean)
