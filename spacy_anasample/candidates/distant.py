"""Candidates beyond the window, for nouns, which reach further than a pronoun."""

import numpy as np

from ..grammar.forms import Form
from ..grammar.lexicon import lexicon
from ..grammar.markables import Markables
from ..grammar.pronouns import Kind
from ..grammar.sureness import sureness
from ..support.arrays import Array, RowsByKey, ranges


def base_nouns(m: Markables) -> Array:
    """A number for each noun phrase that it shares with the compounds of its noun. Else -1."""
    numbers: dict[str, int] = {}
    found, rows, base = np.full(len(m), -1), np.flatnonzero(m.is_noun_phrase), lexicon().base_noun
    found[rows] = [
        numbers.setdefault(base(m.parse.lemmas[head]), len(numbers)) for head in m.head[rows].tolist()
    ]
    return found


def _latest(m: Markables, index: RowsByKey, rows: Array, wanted: Array, count: int) -> tuple[Array, Array]:
    """Each of the rows, with the last `count` markables before it in its Doc that have its wanted key."""
    end = index.place(wanted, rows)
    in_doc = index.place(wanted, m.doc.searchsorted(m.doc[rows]))
    owner, places = ranges(np.maximum(end - count, in_doc), end)
    return rows[owner], index.rows[places]


def _sorts(m: Markables) -> Array:
    """0 for a thing, and 1 for a person."""
    return m.shared(sureness).is_person.astype(np.int64)


def _indexes(m: Markables) -> tuple[RowsByKey, RowsByKey, RowsByKey]:
    sorts_of_names = np.where(m.form == Form.NAME, _sorts(m), -1)
    return RowsByKey(m.wording), RowsByKey(m.shared(base_nouns)), RowsByKey(sorts_of_names)


def distant_candidates(m: Markables, nouns: Array, names: int) -> tuple[Array, Array]:
    """Pairs of each noun with its repetitions, and of a description with the latest names of its sort."""
    by_wording, by_base, by_sort = m.shared(_indexes)
    described = nouns[m.kind[nouns] == Kind.DEFINITE]
    found = [
        _latest(m, by_wording, nouns, m.wording[nouns], 2),
        _latest(m, by_base, nouns, m.shared(base_nouns)[nouns], 3),
        _latest(m, by_sort, described, _sorts(m)[described], names),
    ]
    anaphor, candidate = map(np.concatenate, zip(*found, strict=True))
    return anaphor, candidate
