"""In place of an untidy Doc, the model reads a parse of its cleaned text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc

from .cleaning import CleanText, is_tidy
from .store import Place, checksum

# The tokenizer leaves a footnote mark or a link's target on its word: `Lind[1`, `Lind¹`, `Hilfe](https`.
_GLUED_MARK = re.compile(r"(?<=[^\W\d_]{3})(?:\[\^?\d|\[\^|\]\(|[¹²³⁰⁴-⁹]+$)")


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


def _distinct_words(doc: Doc) -> str:
    return " ".join(map(doc.vocab.strings.__getitem__, set(doc.to_array("ORTH").tolist())))


def split_off_marks(doc: Doc) -> None:
    """Make a token of each mark that is glued to a word, so that a mention can end before it."""
    if any(map(len, doc.spans.values())):  # spaCy would leave their spans on the wrong tokens
        return
    if not re.search(r"[\[\]¹²³⁰⁴-⁹]", _distinct_words(doc)):
        return
    with doc.retokenize() as retokenizer:
        for token in doc:
            if mark := _GLUED_MARK.search(token.text):
                parts = [token.text[: mark.start()], token.text[mark.start() :]]
                heads = [(token, 0) if token.head == token else token.head, (token, 0)]
                attrs: Any = {"TAG": [token.tag_, "XY"], "DEP": [token.dep_, "punct"]}
                retokenizer.split(token, parts, heads, attrs)


def is_untidy(doc: Doc) -> bool:
    """A look at the Doc's distinct words clears most texts, and is much quicker than `doc.text`."""
    words = _distinct_words(doc)
    is_suspect = ">" in words or not is_tidy(f"a {words} z".replace(" \n\n ", " "))
    return is_suspect and not is_tidy(doc.text)


def cleaned(doc: Doc, parse: Callable[[str], Doc]) -> Cleaned:
    """Parse a Doc's clean text."""
    clean = CleanText(text := doc.text)
    return Cleaned(doc, text, clean, parse(clean.text))
