"""What still points out of a chunk after rewriting."""

from spacy.tokens import Span

from ..doc.entities import index_of
from .plans import KINDS
from .replacements import get_replacements


def get_unresolved(chunk: Span) -> list[Span]:
    """`span._.anaphora_unresolved`."""
    index = index_of(chunk.doc)
    named = {replacement.entity_id for replacement in get_replacements(chunk)}
    found = []
    for token in chunk:
        number = index.by_mention.get((token.i, token.i + 1))
        if number is not None and number not in named:
            outline = index.outlines[number]
            is_named = any(chunk.start <= start < chunk.end for start, _ in outline.nouns)
            if outline.kinds[token.i, token.i + 1] in KINDS and not is_named:
                found.append(chunk.doc[token.i : token.i + 1])
    return found
