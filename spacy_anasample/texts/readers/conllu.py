"""CoNLL-U as input: its documents and words are kept, so that a scorer can read the result beside it."""

from collections.abc import Iterator
from typing import TextIO

from ...corpora.conllu_sentences import Block, blocks, opens_document
from ...support import streams
from ..items import Item, Sentence, Text, Word
from .records import Origin


def _document(sentences: list[Block], origin: Origin) -> Text:
    """The text of some sentences. `im` is one token of it, which its two words share."""
    kept, pieces, length = [], list[str](), 0
    for sentence in sentences:
        if pieces and not pieces[-1].endswith(" "):
            pieces[-1] += " "
            length += 1
        words, extent, fused_until = [], None, 0
        for token, cells in zip(sentence.tokens, sentence.rows, strict=True):
            _, kind, last = token["id"] if isinstance(token["id"], tuple) else (0, "", token["id"])
            if kind != "." and (kind == "-" or last > fused_until):
                extent, fused_until = (length, length + len(token["form"])), last
                space = "" if "SpaceAfter=No" in token["misc"].split("|") else " "
                pieces.append(token["form"] + space)
                length += len(pieces[-1])
            words.append(Word(cells, None if kind == "." else extent))
        kept.append(Sentence(sentence.comments, words))
    line = sentences[0].line
    name = sentences[0].tokens.metadata.get("newdoc id") or f"{origin.name}:{line}"
    return Text(name, "".join(pieces).rstrip(" "), f"{origin.place}, line {line}", sentences=kept)


def read_conllu(stream: TextIO, origin: Origin) -> Iterator[Item]:
    """One text for each `# newdoc`, or for the whole file."""
    sentences: list[Block] = []
    for sentence in blocks(enumerate(map(streams.checked, streams.lines(stream)), 1), origin.place):
        if sentences and opens_document(sentence.tokens):
            yield _document(sentences, origin)
            sentences = []
        sentences.append(sentence)
    if sentences:
        yield _document(sentences, origin)
