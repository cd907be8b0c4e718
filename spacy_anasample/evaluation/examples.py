"""Score the links that stand on spaCy's `Example.predicted`."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Span
from spacy.training import Example

from ..candidates.pairs import Pairs
from ..decoding.resolution import Resolution, Resolved
from ..grammar.markables import Markables
from ..grammar.phrases import given_phrase
from ..grammar.pronouns import KINDS, Kind
from ..learning.labels import Labels, row_of_phrase
from ..support.measures import precision_recall_f
from .outcomes import outcomes
from .report import HEADLINE


def score_examples(examples: Sequence[Example], span_key: str | None) -> dict[str, float | None]:
    """The entity measure of `anasample evaluate`; None where the examples have no gold links."""
    keys = ("anaphora_p", "anaphora_r", "anaphora_f")
    if not examples:
        return dict.fromkeys(keys)
    m = Markables([example.predicted for example in examples], span_key)

    def row(span: Span, offset: int) -> int:
        return row_of_phrase(m, given_phrase(m.clauses, offset + span.start, offset + span.end, False))

    links = []
    for doc, offset in zip(m.parse.docs, m.parse.offsets, strict=False):
        for link in doc._.anaphora:
            anaphor = m.simple_at.get(offset + link.pronoun.i, -1)
            antecedent, closest = row(link.antecedent, offset), row(link.closest, offset)
            if min(anaphor, antecedent, closest) >= 0:
                kind, score = Kind(KINDS.index(link.kind)), link.score
                links.append(
                    Resolved(anaphor, antecedent, antecedent, closest, score, [], kind, score, score)
                )
    labels, none = Labels(m, [example.reference for example in examples]), np.zeros(0, dtype=np.int64)
    no_pairs = Pairs(m, none, none)
    found = [
        o for o in outcomes(labels, Resolution(m, links, []), KINDS, no_pairs, no_pairs) if o.kind in HEADLINE
    ]
    if not (gold := sum(o.nearest is not None for o in found)):
        return dict.fromkeys(keys)
    right, made = sum(o.entity_right for o in found), sum(o.link is not None for o in found)
    return dict(zip(keys, precision_recall_f(right, made, gold).values(), strict=True))
