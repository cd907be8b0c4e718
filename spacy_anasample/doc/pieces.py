"""Cut a long text at paragraphs, and parse it piece by piece."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_words

# The parser needs about 10 kB a character, so pieces stay well under spaCy's own limit.
PIECE_CHARACTERS = 50_000
# Its time grows faster than a sentence's length, so a list with no full stops is cut much sooner.
LONGEST_SENTENCE = 6_000


def cut(text: str, size: int) -> Iterator[tuple[int, int]]:
    """Stretches of at most `size` characters, which end at a paragraph, else a sentence, else a word."""
    start = 0
    while len(text) - start > size:
        breaks = ((text.rfind(mark, start + size // 4, start + size), mark) for mark in ("\n\n", ". ", " "))
        end = next((found + len(mark) for found, mark in breaks if found >= 0), start + size)
        yield start, end
        start = end
    yield start, len(text)


def pieces(text: str, size: int) -> Iterator[str]:
    """The text in pieces that the parser can take."""
    for start, end in cut(text, size):
        piece = text[start:end]
        has_long_sentence = max(map(len, piece.replace("\n", ".").split("."))) > LONGEST_SENTENCE
        yield from (
            piece[slice(*part)] for part in cut(piece, LONGEST_SENTENCE if has_long_sentence else size)
        )


def _without_tensor(doc: Doc) -> Doc:
    doc.tensor = doc.tensor[:0].copy()
    return doc


def parse_long(nlp: Language, text: str) -> Doc:
    """One Doc for a text of any length."""
    parts = pieces(text, min(PIECE_CHARACTERS, nlp.max_length))
    docs = list(map(_without_tensor, nlp.pipe(parts, batch_size=1)))
    if len(docs) == 1:
        return docs[0]
    return Doc.from_docs(docs, ensure_whitespace=False, exclude=["tensor", "user_data"])  # type: ignore[call-arg]


def parse_all(nlp: Language, texts: Iterable[str]) -> Iterator[Doc]:
    """A Doc for each text, in order. The parser's memory depends on neither their number nor their length."""
    size = min(PIECE_CHARACTERS, nlp.max_length)

    def weight(text: str) -> int:
        return len(text) + 1 if len(text) < min(LONGEST_SENTENCE, size) else size

    for batch in minibatch_by_words(texts, size, tolerance=0, get_length=weight):
        yield from [parse_long(nlp, *batch)] if len(batch) == 1 else map(_without_tensor, nlp.pipe(batch))
