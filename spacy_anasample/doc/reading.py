"""In place of an untidy Doc, the model reads a parse of its cleaned text."""

from collections.abc import Callable
from dataclasses import dataclass

from spacy.tokens import Doc

from .cleaning import CleanText, is_tidy
from .store import Place, checksum


@dataclass(frozen=True)
class Cleaned:
    """A user's untidy Doc, and a parse of its clean text."""

    doc: Doc
    text: str
    clean: CleanText
    copy: Doc

    def locate(self, start: int, end: int) -> Place:
        """From characters of the copy to whole tokens of the user's Doc."""
        start, end = self.clean.original_extent(start, end)
        if span := self.doc.char_span(start, end, alignment_mode="expand"):
            start, end = span.start_char, span.end_char
        return start, end - start, checksum(self.text[start:end])


def is_untidy(doc: Doc) -> bool:
    """A look at the Doc's distinct words clears most texts, and is much quicker than `doc.text`."""
    words = " ".join(map(doc.vocab.strings.__getitem__, set(doc.to_array("ORTH").tolist())))
    is_suspect = ">" in words or not is_tidy(f"a {words} z".replace(" \n\n ", " "))
    return is_suspect and not is_tidy(doc.text)


def cleaned(doc: Doc, parse: Callable[[str], Doc]) -> Cleaned:
    """Parse a Doc's clean text."""
    clean = CleanText(text := doc.text)
    return Cleaned(doc, text, clean, parse(clean.text))
