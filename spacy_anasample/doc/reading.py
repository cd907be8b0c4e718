"""In place of an untidy Doc, the model reads a parse of its cleaned text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc

from .cleaning import CleanText, is_tidy
from .store import Place, checksum

# The tokenizer leaves a footnote mark or a link's target on its word: `Lind[1`, `Lind¹`, `Hilfe](https`.
_GLUED_MARK = re.compile(r"(?<=[^\W\d_]{3})[.,;:]?(?:\[[\d^]|\][(\[]|[¹²³⁰⁴-⁹]+(?!\S))")
# Each split takes spaCy a pass over the whole Doc.
MOST_SPLITS = 500
_MAY_BE_MARKUP = re.compile(r"[>`~#\[*_|¹²³⁰⁴-⁹]")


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
    has_spans = any(map(len, doc.spans.values()))  # spaCy would leave them on the wrong tokens
    if has_spans or not _GLUED_MARK.search(_distinct_words(doc)):
        return
    glued = [(token, mark.start()) for token in doc if (mark := _GLUED_MARK.search(token.text))][:MOST_SPLITS]
    # spaCy would move the tensor row by row for each split.
    tensor, doc.tensor = doc.tensor, doc.tensor[:0]
    rows = sorted([*range(len(doc)), *(token.i for token, _ in glued)])
    with doc.retokenize() as retokenizer:
        for token, cut in glued:
            attrs: Any = {
                "TAG": [token.tag_, "XY"],
                "POS": [token.pos_, "X"],
                "MORPH": [str(token.morph), ""],
                "DEP": [token.dep_, "punct"],
                "ENT_TYPE": [token.ent_type_, token.ent_type_],
            }
            head = (token, 0) if token.head == token else token.head
            retokenizer.split(token, [token.text[:cut], token.text[cut:]], [head, (token, 0)], attrs)
    doc.tensor = tensor[rows] if len(tensor) else tensor


def is_untidy(doc: Doc) -> bool:
    """A look at the Doc's distinct words clears most texts, and is much quicker than `doc.text`."""
    words = _distinct_words(doc)
    is_suspect = _MAY_BE_MARKUP.search(words) or not is_tidy(f"a {words} z".replace(" \n\n ", " "))
    return bool(is_suspect) and not is_tidy(doc.text)


def cleaned(doc: Doc, parse: Callable[[str], Doc]) -> Cleaned:
    """Parse a Doc's clean text."""
    clean = CleanText(text := doc.text)
    return Cleaned(doc, text, clean, parse(clean.text))
