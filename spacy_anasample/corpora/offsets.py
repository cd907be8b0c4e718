"""From mentions given in characters to a gold Doc, for the formats that people correct by hand."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from spacy.tokens import Doc

from ..doc.pieces import parse_long
from ..errors import AnasampleError
from ..grammar.parse import check_annotation
from .conversion import Conversion
from .gold import NON_REFERRING, Mention, annotate

Extent = tuple[int, int]


@dataclass
class MarkedText:
    """A text with its chains by their labels. What is not marked is unlabelled."""

    name: str
    text: str = ""
    chains: dict[str, list[Extent]] = field(default_factory=dict)
    non_referring: list[Extent] = field(default_factory=list)


def cuts_a_word(text: str, extent: Iterable[int]) -> bool:
    """Whether a mention starts or ends between two letters."""
    return any(0 < cut < len(text) and text[cut - 1 : cut + 1].isalpha() for cut in extent)


def _split_tokens(doc: Doc, cuts: list[int]) -> None:
    """Split tokens so that each mention is whole ones. The parts of a token hang on its first."""
    with doc.retokenize() as retokenizer:
        for token in doc:
            start, end = token.idx, token.idx + len(token)
            if inside := cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]:
                parts = [token.text[a - start : b - start] for a, b in pairwise([start, *inside, end])]
                heads = [token.head if token.head != token else (token, 0), *[(token, 0)] * len(inside)]
                retokenizer.split(token, parts, heads, {"DEP": [token.dep_] + ["dep"] * len(inside)})


def gold_doc(marked: MarkedText, conversion: Conversion) -> Doc:
    """Parse the text as it is, and lay the mentions over it."""
    if len(marked.text) > conversion.nlp.max_length:
        raise AnasampleError(f"the text is longer than {conversion.nlp.max_length:,} characters. Split it.")
    doc = parse_long(conversion.nlp, marked.text)
    check_annotation(doc)
    extents = [*marked.non_referring, *(extent for chain in marked.chains.values() for extent in chain)]
    _split_tokens(doc, sorted({offset for extent in extents for offset in extent}))
    starts = [token.idx for token in doc]

    def mention(extent: Extent, label: str = "") -> Mention:
        start, end = (bisect_left(starts, offset) for offset in extent)
        return Mention(start, end, label)

    chains = [[mention(extent) for extent in chain] for chain in marked.chains.values()]
    mentions = [found for chain in chains for found in chain if found.start < found.end]
    mentions += [mention((start, end), NON_REFERRING) for start, end in marked.non_referring if start != end]
    about = {"id": marked.name, "source": marked.name, "syntax": "predicted", "text": "original"}
    return annotate(doc, mentions, chains, complete=False, coverage="partial", **about)
