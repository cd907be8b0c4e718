"""Where else a candidate turns up: in a predicate, behind another pronoun, or in the same words again."""

import numpy as np

from ...candidates.pairs import Pairs
from ...grammar.forms import Form
from ...grammar.lexicon import Trait, lexicon
from ...scoring.features.table import FeatureTable
from ...support.arrays import Array, RowsByKey
from .grammar import restated
from .mention import Mentions

AHEAD_WORDS = 80


def add_recurrences(table: FeatureTable, pairs: Pairs, mentions: Mentions) -> None:
    """Append the features of where else a candidate turns up to a table of the pairs."""
    _predicate(table, pairs)
    _stand_ins(table, pairs, mentions)
    _repetitions(table, pairs, mentions)


def _predicate(table: FeatureTable, pairs: Pairs) -> None:
    """`Er war ein Leuchtturm` looks for something like a tower."""
    m, candidate = pairs.markables, pairs.candidate
    predicate = m.predicate[pairs.anaphor]
    has_both = (predicate >= 0) & (predicate != candidate) & m.is_noun_phrase[candidate]
    likeness = np.zeros(len(pairs))
    vectors = (lexicon().vectors(m.word[rows[has_both]]) for rows in (predicate, candidate))
    likeness[has_both] = 2 * np.einsum("nd,nd->n", *vectors)
    table.number("meaning.like_predicate", likeness)
    table.number("agreement.predicate", has_both & (m.likely[predicate] & m.likely[candidate] > 0))
    table.number("meaning.restated", m.shared(restated)[pairs.anaphor] == candidate)
    table.number("syntax.own_predicate", predicate == candidate)


def _stand_ins(table: FeatureTable, pairs: Pairs, mentions: Mentions) -> None:
    """Relative and demonstrative pronouns are no candidates, so their nouns take their place."""
    m, anaphor = pairs.markables, pairs.anaphor
    by_noun, rows = np.full(len(m), -1), np.flatnonzero(mentions.noun_behind >= 0)
    by_noun[mentions.noun_behind[rows]] = rows
    stand_in = by_noun[pairs.candidate]
    is_before = (stand_in >= 0) & (stand_in < anaphor)
    in_clause = is_before & (m.clause[stand_in] == m.clause[anaphor])
    is_possessive = m.form[anaphor] == Form.POSSESSIVE
    table.number("syntax.stand_in", is_before)
    table.number("syntax.stand_in_subject", is_before & mentions.is_subject[stand_in])
    table.number("syntax.stand_in_demonstrative", is_before & (m.form[stand_in] == Form.DEMONSTRATIVE))
    table.number("syntax.stand_in_owner", in_clause & is_possessive)
    table.number("syntax.stand_in_co_argument", in_clause & ~is_possessive)
    binder = m.binder[anaphor]
    could_own = (
        (binder >= 0) & (mentions.noun_behind[binder] >= 0) & (m.likely[binder] & m.likely[anaphor] > 0)
    )
    table.number("syntax.other_stand_in_owner", could_own & is_possessive & ~in_clause)


def _occurs(pairs: Pairs, values: Array, size: int) -> Array:
    """Whether any markable has the candidate's wording and the anaphor's value, which is below `size`."""
    base = pairs.markables.wording * size  # leaves room to add a value
    known, wanted = np.sort(base + values), base[pairs.candidate] + values[pairs.anaphor]
    return np.asarray(known.take(known.searchsorted(wanted), mode="clip") == wanted)


def _repetitions(table: FeatureTable, pairs: Pairs, mentions: Mentions) -> None:
    m, anaphor, candidate = pairs.markables, pairs.anaphor, pairs.candidate
    wording, index = m.wording[candidate], RowsByKey(m.wording)
    ahead = np.minimum(m.position.searchsorted(m.position + AHEAD_WORDS), m.doc.searchsorted(m.doc, "right"))
    now, end = (index.place(wording, row) for row in (anaphor + 1, ahead[anaphor]))
    table.category("discourse.mentions_ahead", (end - now) * (candidate < anaphor), 3)
    in_clause = _occurs(pairs, m.clause, m.parse.size)
    table.number("discourse.again_in_clause", in_clause & (m.clause[candidate] != m.clause[anaphor]))
    selector, was_there = mentions.selector[anaphor], _occurs(pairs, mentions.selector, len(lexicon().traits))
    rarity = 2 * (1 - lexicon().traits[selector, Trait.FREQUENCY]) * (selector > 0)
    table.number("discourse.same_governor", was_there * m.is_noun_phrase[candidate] * rarity)
