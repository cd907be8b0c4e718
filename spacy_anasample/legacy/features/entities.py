"""Version 3 of the default features: signs of an addressee, of a group, and of a relative clause's noun."""

import numpy as np

from ...candidates.pairs import Pairs
from ...grammar.agreement import FEMININE, MASCULINE, PLURAL
from ...grammar.clauses import ClauseType, Function
from ...grammar.forms import Form
from ...grammar.persons import Person
from ...grammar.pronouns import Kind
from ...grammar.speech import vocatives
from ...grammar.sureness import sureness
from ...scoring.features.table import FeatureTable
from ...support.arrays import Array, run_sum
from ..plays import labels_above
from .mention import Mentions


def _count_near(keys: Array, flags: Array, rows: Array, back: int) -> Array:
    """For some rows, how many flagged markables have their key, or one up to `back` below it."""
    found = keys[flags]
    counts: Array = found.searchsorted(keys[rows], "right") - found.searchsorted(keys[rows] - back)
    return counts


def add_entity_features(table: FeatureTable, pairs: Pairs, mentions: Mentions) -> None:
    """Append the features of version 3 to a table of the pairs."""
    m, anaphor, candidate = pairs.markables, pairs.anaphor, pairs.candidate
    values, is_person = m.shared(sureness)
    is_polite, is_vocative = m.may_be_polite[anaphor], m.shared(vocatives)
    sentences = m.sentence + 100 * m.doc  # so that no count reaches into another Doc
    table.number("referring.vocative", is_polite * (_count_near(sentences, is_vocative, anaphor, 0) > 0))
    table.number(
        "referring.vocative_before", is_polite * (_count_near(sentences, is_vocative, anaphor, 3) > 0)
    )
    for name, person in (("polite", Person.POLITE), ("we", Person.SPEAKERS)):
        count = _count_near(sentences, m.person == person, anaphor, 2)
        table.number(f"referring.{name}_before", is_polite * (count > 0))
    people = _count_near(sentences, is_person & (m.likely & PLURAL == 0), anaphor, 1)
    table.number("referring.two_people", (m.likely[anaphor] == PLURAL) * (people > 1))
    table.number("referring.after_man", (m.binder[anaphor] >= 0) & m.is_no_entity[m.binder[anaphor]])
    table.number("form.vocative", is_vocative[candidate])

    turns = labels_above(m.parse)[m.head]
    is_label = (turns >= 0) & (m.start == turns)
    table.number("discourse.label", is_label[candidate])
    table.number("discourse.own_label", is_label[candidate] & (turns[anaphor] == turns[candidate]))
    table.number("agreement.person", is_person[candidate])
    table.number("agreement.sure", values[candidate] & ~values[anaphor] == 0)
    # Of two strange first names, the one in -a or -e is likelier the woman's.
    sounds = np.zeros(len(m), dtype=np.int64)
    unsure = np.flatnonzero(
        is_person & (values & MASCULINE > 0) & (values & FEMININE > 0) & (m.form == Form.NAME)
    )
    sounds[unsure] = [
        1 if m.bearers[row].words[0].endswith(("a", "e", "ah")) else -1 for row in unsure.tolist()
    ]
    wanted = np.where(values[anaphor] & FEMININE, 1, 0) - np.where(values[anaphor] & MASCULINE, 1, 0)
    table.number("agreement.sounds_like", sounds[candidate] * wanted)

    is_relative = (m.kind[anaphor] == Kind.RELATIVE) & ~pairs.is_none
    is_nearest = is_relative & (pairs.nearer(m.is_noun_phrase[candidate]) == 0)
    is_nearest &= m.is_noun_phrase[candidate]
    nearest = run_sum(np.where(is_nearest, candidate + 1, 0), pairs.starts).clip(0, len(m)) - 1
    table.number("syntax.holds_nearest", is_relative & (nearest >= 0) & (m.container[nearest] == candidate))
    is_note = (mentions.clause_type == ClauseType.VERBLESS) & (m.function == Function.FRAGMENT)
    table.number("syntax.heads_note", is_note[candidate])
    table.number("syntax.relative_person", is_relative & is_person[candidate] & ~is_person[nearest])
    table.number(
        "syntax.relative_speaks", is_relative & is_person[candidate] & (mentions.speech[anaphor] > 0)
    )
