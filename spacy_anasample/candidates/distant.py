"""Candidates beyond the window, for anaphors that reach further than a pronoun."""

import numpy as np

from ..grammar import quotations
from ..grammar.forms import Form
from ..grammar.lexicon import lexicon
from ..grammar.markables import Markables
from ..grammar.pronouns import Kind
from ..grammar.sureness import sureness
from ..support.arrays import Array, ranges


def base_nouns(m: Markables) -> Array:
    """A number for each noun phrase that it shares with the compounds of its noun. Else -1."""
    numbers: dict[str, int] = {}
    found, rows, base = np.full(len(m), -1), np.flatnonzero(m.is_noun_phrase), lexicon().base_noun
    found[rows] = [
        numbers.setdefault(base(m.parse.lemmas[head]), len(numbers)) for head in m.head[rows].tolist()
    ]
    return found


def _indexes(m: Markables) -> dict[str, Array]:
    """For some keys, `key * len(m) + row` in order. A long Doc asks for them many times."""
    names = np.where(m.form == Form.NAME, 1 + m.shared(sureness).is_person, 0)
    keys = {"wording": m.wording, "base": m.shared(base_nouns), "name": names, "person": m.person}
    return {name: np.sort(column * len(m) + np.arange(len(m))) for name, column in keys.items()}


def _latest(m: Markables, rows: Array, wanted: Array, key: str, count: int) -> tuple[Array, Array]:
    """Each of the rows, with the last `count` markables before it in its Doc whose key is the wanted one."""
    ordered = m.shared(_indexes)[key]
    end = ordered.searchsorted(wanted * len(m) + rows)
    in_doc = ordered.searchsorted(wanted * len(m) + m.doc.searchsorted(m.doc[rows]))
    owner, places = ranges(np.maximum(end - count, in_doc), end)
    return rows[owner], ordered[places] % len(m)


def distant_candidates(m: Markables, rows: Array) -> tuple[Array, Array]:
    """Pairs of a noun with its repetitions and the latest names, and of `ich` with the latest persons."""
    nouns, speakers = rows[m.is_noun_phrase[rows]], rows[m.kind[rows] == Kind.SPEAKER]
    is_person, bases = m.shared(sureness).is_person, m.shared(base_nouns)
    speakers_of = m.shared(quotations.speakers)[speakers]
    described = nouns[m.kind[nouns] == Kind.DEFINITE]
    found = [
        _latest(m, nouns, m.wording[nouns], "wording", 2),
        _latest(m, nouns, bases[nouns], "base", 3),
        _latest(m, described, 1 + is_person[described], "name", 2),
        (speakers[speakers_of >= 0], speakers_of[speakers_of >= 0]),
        _latest(m, speakers, m.person[speakers], "person", 3),
        _latest(m, speakers, np.full(len(speakers), 2), "name", 2),
    ]
    anaphor, candidate = map(np.concatenate, zip(*found, strict=True))
    return anaphor, candidate
