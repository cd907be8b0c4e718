"""What only the hand-made features read from the grammar and the lexicon."""

from functools import cache

import numpy as np

from ...grammar.copulas import is_same_noun, predicate_noun
from ...grammar.forms import Form
from ...grammar.lexicon import PATH, Trait
from ...grammar.markables import Markables
from ...grammar.parse import MAX_CLIMB
from ...support.arrays import Array

AGREEMENT_TRAITS = slice(Trait.MASCULINE, Trait.PLURAL + 1)
MEANING_TRAITS = slice(Trait.HUMAN, Trait.FEMALE_NAME + 1)


@cache
def preferences() -> Array:
    """For each `Slot`, a matrix from a word's vector to the direction of the nouns that it likes there."""
    with np.load(PATH, allow_pickle=False) as stored:
        matrices: Array = stored["preferences"].astype(np.float32)
    return matrices


def restated(m: Markables) -> Array:
    """For the `es` of `ein Turm ... es war ein Leuchtturm`, the noun that its predicate repeats."""
    rows, lemmas = np.full(len(m), -1), m.parse.lemmas
    for row in np.flatnonzero(m.is_es).tolist():
        noun = predicate_noun(m.clauses, m.phrases[row].head)
        if noun < 0:
            continue
        for other in range(row - 1, max(row - MAX_CLIMB, -1), -1):
            if m.doc[other] != m.doc[row] or m.sentence[other] < m.sentence[row] - 2:
                break
            is_apart = m.clause[other] != m.clause[row] and m.form[other] == Form.COMMON
            if is_apart and is_same_noun(lemmas[noun], lemmas[m.phrases[other].head]):
                rows[row] = other
                break
    return rows
