"""The 16 features of Müller, Rapp and Strube (2002)."""

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from ...candidates.pairs import Pairs
from ...grammar.agreement import ANY
from ...grammar.clauses import Function
from ...grammar.forms import Form
from ...grammar.pronouns import Kind
from ...grammar.semantics import SemanticClass, semantic_classes
from ...support.registry import register
from .table import FeatureTable
from .vocabulary import Vocabulary

_OBJECTS = [Function.ACCUSATIVE, Function.DATIVE, Function.PREPOSITIONAL_OBJECT]


@register("features", "cotraining")
def cotraining_features(pairs: Pairs, vocabulary: Vocabulary) -> FeatureTable:
    """The co-training paper's features of the pairs, under its names."""
    m, table = pairs.markables, FeatureTable()
    function = np.select([m.function == Function.SUBJECT, np.isin(m.function, _OBJECTS)], [1, 2])
    forms = [
        m.kind == Kind.DEFINITE,
        m.form == Form.NAME,
        m.form == Form.POSSESSIVE,
        np.isin(m.form, [Form.DEMONSTRATIVE, Form.RELATIVE]),
        np.isin(m.form, [Form.PERSONAL, Form.REFLEXIVE]),
    ]
    form = np.select(forms, [1, 2, 3, 4, 5])  # 0 is indefinite
    for prefix, rows in (("ante", pairs.candidate), ("ana", pairs.anaphor)):
        table.category(f"{prefix}_gram_func", function[rows], 3)
        table.category(f"{prefix}_npform", form[rows], 6)
        table.category(f"{prefix}_agree", m.tagged[rows], ANY + 1)
        table.category(f"{prefix}_semanticclass", m.shared(semantic_classes)[rows], len(SemanticClass))
    table.number("wdist", pairs.word_distance)
    table.category("ddist", pairs.sentence_distance, 3)
    table.number("mdist", pairs.anaphor - pairs.candidate)
    own = function[pairs.anaphor]
    table.category("syn_par", (own > 0) & (own == function[pairs.candidate]), 2)

    strings = [" ".join(" ".join(m.parse.lower[p.start : p.end]).split()) for p in m.phrases]
    first, second = ([strings[row] for row in rows.tolist()] for rows in (pairs.candidate, pairs.anaphor))
    edits = cpdist(first, second, scorer=Levenshtein.distance).astype(np.int64)
    contained = [f" {a} " in f" {b} " or f" {b} " in f" {a} " for a, b in zip(first, second, strict=True)]
    table.category("string_ident", edits == 0, 2)
    table.category("substring_match", np.array(contained, dtype=np.int64), 2)
    lengths = np.maximum([len(string) for string in strings], 1)
    for prefix, rows in (("ante", pairs.candidate), ("ana", pairs.anaphor)):
        table.number(f"{prefix}_med", np.round(100 * (lengths[rows] - edits) / lengths[rows]))
    return table
