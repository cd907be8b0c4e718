"""Mend the mistakes that the tagger and the parser typically make."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..parse import Parse
from . import arguments, boundaries, headings, names, tags


def repaired_parse(docs: Sequence[Doc]) -> Parse:
    """The mended annotation of Docs. The Docs stay as they are."""
    parse = Parse(docs)
    boundaries.mend(parse)
    tags.mend(parse)
    names.mend(parse)
    arguments.mend(parse)
    headings.mend(parse)
    return parse
