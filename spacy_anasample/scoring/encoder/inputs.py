"""The arrays that the network takes for a window: the text, and what grammar knows of each pair."""

from typing import NamedTuple

import numpy as np

from ...grammar.copulas import is_same_noun
from ...grammar.markables import Markables
from ...support.arrays import Array, first_true
from .windows import Window

FORMS = 10
_GAPS = [2, 3, 4, 5, 6, 8, 11, 15, 21, 30, 44, 64]
# The categories of distance in mentions and in sentences, wording, quotations, agreement and binding.
_LEVELS = (len(_GAPS) + 1, 5, 5, 5, 3, 2)
RELATIONS = sum(_LEVELS)
# The first two columns of the network's shares; the window's mentions follow.
NO_ANTECEDENT, GROUP = SPECIAL_COLUMNS = (0, 1)


class Inputs(NamedTuple):
    """The network's inputs for a window with m mentions, of which the last a are anaphors to score."""

    subwords: Array  # (subwords,)
    places: Array  # (3, m)
    forms: Array  # (m,)
    anaphors: Array  # (a,), their numbers among the mentions
    relations: Array  # (a, m, RELATIONS), one-hot
    precedes: Array  # (a, m), whether the mention can be the anaphor's antecedent


def _wording(m: Markables, rows: Array, first_new: int) -> Array:
    """(a, m): 0 for unlike words, then a compound, the same lemma, the same noun phrase, the same name."""
    lemmas = [m.parse.lemmas[m.phrases[row].core[-1]].lower() for row in rows.tolist()]
    distinct, numbers = np.unique(lemmas, return_inverse=True)
    by_ending: dict[str, list[tuple[int, str]]] = {}
    for number, lemma in enumerate(distinct.tolist()):
        by_ending.setdefault(lemma[-4:], []).append((number, lemma))
    alike = 2 * np.eye(len(distinct), dtype=np.int64)
    for similar in by_ending.values():
        for one, lemma in similar:
            alike[one, [other for other, word in similar if other != one and is_same_noun(lemma, word)]] = 1
    found = alike[numbers[first_new:, None], numbers]
    found[m.wording[rows[first_new:], None] == m.wording[rows]] = 3
    found[m.identity[rows[first_new:], None] == m.identity[rows]] = 4
    return found


def inputs_of(m: Markables, window: Window) -> Inputs:
    """Describe a window to the network."""
    rows, numbers = window.rows, np.arange(len(window.rows))
    anaphors = numbers[window.first_new :]
    own = rows[anaphors, None]
    quoted, other = np.broadcast_arrays(m.parse.quotations[m.head[own]], m.parse.quotations[m.head[rows]])
    inside, other_inside = quoted.ravel() > 0, other.ravel() > 0
    quotations = {1: inside & (quoted == other).ravel(), 2: inside & other_inside, 3: inside, 4: other_inside}
    categories = (
        np.digitize(anaphors[:, None] - numbers, _GAPS),
        (m.sentence[own] - m.sentence[rows]).clip(0, 4),
        _wording(m, rows, window.first_new),
        first_true(quotations).reshape(quoted.shape),
        np.count_nonzero([m.possible[own] & m.possible[rows], m.likely[own] & m.likely[rows]], axis=0),
        m.binder[own] == rows,
    )
    relations = np.zeros((len(anaphors), len(rows), RELATIONS), dtype=bool)
    columns = np.stack(categories, axis=2) + np.cumsum([0, *_LEVELS[:-1]])
    np.put_along_axis(relations, columns, True, axis=2)
    return Inputs(
        window.subwords, window.places, m.form[rows], anaphors, relations, m.head[rows] < m.head[own]
    )
