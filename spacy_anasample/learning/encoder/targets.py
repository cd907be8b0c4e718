"""What the network should say of a window, from corpora with whole chains or with pronoun links alone."""

from typing import NamedTuple

import numpy as np

from ...grammar.forms import Form
from ...grammar.persons import Person
from ...grammar.pronouns import Kind
from ...scoring.encoder.inputs import GROUP, NO_ANTECEDENT, SPECIAL_COLUMNS
from ...scoring.encoder.windows import Window
from ...support.arrays import Array, one_of
from ..labels import Labels, Status

# Pronouns are what most users come for, and are outnumbered by nouns.
PRONOUN_WEIGHT = 2.5


class Targets(NamedTuple):
    """The right answers for a window with a anaphors and m mentions."""

    weights: Array  # (a,), 0 where the answer is not known
    right: Array  # (a, 2 + m)
    judged: Array  # (a, 2 + m), false for a candidate that the corpus says nothing about
    members: list[tuple[int, Array]]  # an anaphor that is a group, and the mentions (m,) of one member


class TargetMaker:
    """Reads the targets of windows off the labels."""

    def __init__(self, labels: Labels) -> None:
        self._labels, m = labels, labels.markables
        self._is_pronoun = one_of(m.form, Form.PERSONAL, Form.POSSESSIVE)
        is_labelled = one_of(labels.status, Status.REFERS, Status.NON_REFERRING) & (m.kind != Kind.NONE)
        self._is_known = is_labelled & (m.person == Person.THIRD)
        is_unlabelled = (labels.status == Status.UNLABELLED) & (m.person == Person.THIRD)
        self._is_open = is_unlabelled & ~m.is_noun_phrase & (m.kind != Kind.NONE)

    def targets(self, window: Window) -> Targets:
        """The targets of a window. An anaphor whose antecedents all lie outside it is left out."""
        labels, m, rows = self._labels, self._labels.markables, window.rows
        own = rows[window.first_new :]
        precedes = m.head[rows] < m.head[own, None]
        corefer = labels.may_link(own[:, None], rows) & precedes
        is_first = ~corefer.any(axis=1)
        may_continue = labels.continues[own] | labels.is_partial[own] & (labels.status[own] == Status.REFERS)
        known = self._is_known[own] & ~(is_first & may_continue & ~labels.is_voiced[own])
        is_group = np.array([row in labels.groups for row in own.tolist()])
        special = np.zeros((len(own), len(SPECIAL_COLUMNS)), dtype=bool)
        special[:, NO_ANTECEDENT], special[:, GROUP] = is_first & ~is_group, is_first & is_group
        right = np.hstack([special, corefer])
        judged = right | np.concatenate([np.ones(len(SPECIAL_COLUMNS), dtype=bool), ~self._is_open[rows]])
        members = []
        for number in np.flatnonzero(is_group).tolist():
            for member in labels.groups[own[number]]:
                mentions = (labels.corefer(np.array(member), rows) | (rows == member)) & precedes[number]
                if mentions.any():
                    members.append((number, mentions))
        weights = np.where(self._is_pronoun[own], PRONOUN_WEIGHT, 1)
        return Targets(np.where(known, weights, 0), right, judged, members)
