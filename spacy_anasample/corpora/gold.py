"""The gold Doc that every reader gives. `docs/corpora.md` describes the format."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from ..grammar.clauses import Clauses
from ..grammar.phrases import given_phrase, parsed_phrases
from ..grammar.repairs import repaired_parse

FORMAT_VERSION = 1
MARKABLES, CLUSTERS = "gold_markables", "gold_clusters_"
# Labels of spans. Clauses and split groups stand in clusters, but are no markables.
NON_REFERRING, INHERENT_REFLEXIVE, FROM_PARSE = "non_referring", "inherent_reflexive", "from_parse"
CLAUSE, SPLIT = "clause", "split"
COORDINATION = "coordination"  # as a whole, whether or not the parse shows one
UNRESOLVED = "unresolved"  # refers, but not to one markable of the document


class Mention(NamedTuple):
    """A span of tokens, with one of the labels above or none."""

    start: int
    end: int
    label: str = ""


def annotate(
    doc: Doc,
    mentions: Iterable[Mention],
    chains: Iterable[Iterable[Mention]],
    *,
    complete: bool,
    **about: Any,
) -> Doc:
    """Set the gold spans. Unless the mentions are `complete`, the parse supplies the other markables."""
    labels: dict[tuple[int, int], str] = {}
    for start, end, label in mentions:
        if label not in (CLAUSE, SPLIT):
            labels[start, end] = label or labels.get((start, end), "")
    if not complete:
        clauses = Clauses(repaired_parse([doc]))
        given = [given_phrase(clauses, start, end, False) for start, end in labels if start < end]
        taken = {(token, bool(phrase.conjuncts)) for phrase in given for token in phrase.core}
        for phrase in parsed_phrases(clauses, 0, len(doc)):
            if not any((token, bool(phrase.conjuncts)) in taken for token in phrase.core):
                labels.setdefault((phrase.start, phrase.end), FROM_PARSE)
    spans = [Span(doc, start, end, label) for (start, end), label in sorted(labels.items())]
    attributes = {"format_version": FORMAT_VERSION, "markables": "gold" if complete else "completed", **about}
    doc.spans[MARKABLES] = SpanGroup(doc, name=MARKABLES, attrs=attributes, spans=spans)
    distinct = sorted(sorted(set(chain)) for chain in chains)
    for number, chain in enumerate((chain for chain in distinct if len(chain) > 1), 1):
        doc.spans[f"{CLUSTERS}{number}"] = [Span(doc, *mention) for mention in chain]
    return doc


def about(doc: Doc) -> dict[str, Any]:
    """What the corpus says of a Doc as a whole: its id, source, coverage and so on."""
    return doc.spans[MARKABLES].attrs if MARKABLES in doc.spans else {}


def clusters(doc: Doc) -> list[SpanGroup]:
    """The gold chains of a Doc."""
    return [group for key, group in doc.spans.items() if key.startswith(CLUSTERS)]


def raw_text(doc: Doc) -> tuple[str, list[int]]:
    """The text as a user would bring it, and each token's offset in it.

    Corpora of tokens have lost their line breaks. One is put back after each headline.
    """
    if about(doc).get("text") != "detokenized":
        return doc.text, [token.idx for token in doc]
    headline_ends = set(about(doc).get("headline_ends", ()))
    pieces, offsets, length = [], [], 0
    for token in doc:
        pieces.append(token.text + ("\n\n" if token.i in headline_ends else token.whitespace_))
        offsets.append(length)
        length += len(pieces[-1])
    return "".join(pieces), offsets


def token_offsets(doc: Doc, parsed: Doc) -> list[int]:
    """Where each token of a gold Doc starts in `parsed`, which has its text or its raw text."""
    return [token.idx for token in doc] if parsed.text == doc.text else raw_text(doc)[1]
