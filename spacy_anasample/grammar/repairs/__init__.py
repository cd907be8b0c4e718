"""Mend the mistakes that the tagger and the parser typically make."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..known import Known
from ..parse import Parse
from ..quotations import find_quoted
from . import arguments, boundaries, false_names, known_names, labels, names, tags


def repaired_parse(docs: Sequence[Doc], known: Known | None = None) -> Parse:
    """The mended annotation of Docs. The Docs stay as they are."""
    parse = Parse(docs)
    parse.quoted = find_quoted(parse)
    for start, end in parse.quoted:
        parse.quotations[start : end - 1] = start + 1
    boundaries.mend(parse)
    tags.mend(parse)
    false_names.mend(parse)
    names.mend(parse)
    arguments.mend(parse)
    labels.mend(parse)
    if known:
        known_names.mend(parse, known)
    return parse
