"""The spoken turns of a batch, each with the entities near it and what the text shows of them.

Shapes: t turns, c candidates of a turn, w mentions in the window around it.
"""

import numpy as np

from ..grammar.clauses import Function
from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.persons import Person
from ..grammar.speech import in_directions, named_speakers, vocatives
from ..grammar.turns import TurnKind
from ..support.arrays import Array, one_of, run_starts, spread
from .cast import NOBODY, Cast

CANDIDATES = 7  # beside nobody
# The window holds so many mentions of people before a turn, and from its start on.
BEFORE, AFTER = 28, 10
# So many paragraphs of speech on either side are asked who speaks in them.
REACH = 8


def _parents(m: Markables) -> Array:
    """For each turn, the turn that it stands in. Narration stands in itself."""
    parents, around = [], list[int]()
    for number, turn in enumerate(m.turns):
        while around and m.turns[around[-1]].end <= turn.start:
            around.pop()
        parents.append(around[-1] if around else number)
        around.append(number)
    return np.array(parents, dtype=np.int64)


def _is_on_stage(cast: Cast) -> Array:
    """Each mention that shows someone to be present: in narration, in a label, or called by name."""
    m = cast.m
    flags = (m.turn_kind == TurnKind.NARRATION) | m.shared(vocatives) | m.shared(in_directions)
    flags &= one_of(m.person, Person.THIRD, Person.SPEAKER) & (m.form != Form.REFLEXIVE)
    flags |= np.isin(np.arange(len(m)), m.shared(named_speakers)) | np.isin(
        m.start, list(m.parse.label_names)
    )
    return np.asarray(flags & cast.may_speak[cast.entity])


def _first(flags: Array) -> Array:
    return np.asarray(flags & (flags.cumsum(axis=1) == 1))


def _last(flags: Array) -> Array:
    return _first(flags[:, ::-1])[:, ::-1]


class Conversation:
    """The turns are in text order, those inside another apart. A speech is the turns of one paragraph."""

    def __init__(self, cast: Cast) -> None:
        self.cast, m = cast, cast.m
        spoken = np.flatnonzero(cast.kinds != TurnKind.NARRATION)
        parents = _parents(m)[spoken]
        order = parents.argsort(kind="stable")
        self.turns, self._parent = spoken[order], parents[order]  # (t,)
        self._start, self._end = np.array([m.turns[turn][:2] for turn in self.turns.tolist()]).T
        self._first_paragraph = m.parse.paragraphs[self._start]
        self._last_paragraph = m.parse.paragraphs[self._end - 1]
        self._find_neighbours()
        self._find_candidates()

    def _find_neighbours(self) -> None:
        """`neighbours` (t, 2 + 2 * REACH): the turns next to each in its speech, then one of each other."""
        own, count = np.arange(len(self.turns)), len(self.turns)
        goes_on = np.append(False, self._parent[1:] == self._parent[:-1])
        gap = np.where(goes_on, self._first_paragraph - np.roll(self._last_paragraph, 1), 99)
        self._speech = np.cumsum(gap > 0) - 1
        firsts = run_starts(self._speech)
        lasts = np.append(firsts[1:], count) - 1
        steps = np.arange(1, REACH + 1)
        wanted = self._speech[:, None] + np.concatenate([-steps, steps])  # (t, 2 * REACH)
        speeches = wanted.clip(0, len(firsts) - 1)
        others = np.hstack([lasts[speeches[:, :REACH]], firsts[speeches[:, REACH:]]])
        is_there = (wanted == speeches) & (self._parent[others] == self._parent[:, None])
        within = [np.where(gap == 0, own - 1, -1), np.where(np.append(gap[1:], 1) == 0, own + 1, -1)]
        self.neighbours = np.column_stack([*within, np.where(is_there, others, -1)])
        # The paragraphs of narration between a turn's speech and each of those.
        narrated = spread(np.cumsum(gap[firsts] - 1), firsts, count)
        self.pauses = np.where(is_there, np.abs(narrated[others] - narrated[:, None]), 99)  # (t, 2 * REACH)

    def _find_candidates(self) -> None:
        """`candidates` (t, c) starts with nobody, and goes on with the entities of the nearest mentions."""
        cast, m = self.cast, self.cast.m
        on_stage = np.append(np.flatnonzero(_is_on_stage(cast)), 0)  # the last only keeps it from being empty
        places = m.head[on_stage[:-1]].searchsorted(self._start)[:, None] + np.arange(-BEFORE, AFTER)
        self._rows = on_stage[places.clip(0, len(on_stage) - 1)]  # (t, w)
        is_real = (places >= 0) & (places < len(on_stage) - 1)
        is_real &= m.doc[self._rows] == m.parse.doc_of[self._start, None]
        entities, heads = np.where(is_real, cast.entity[self._rows], NOBODY), m.head[self._rows]
        self._distance = np.maximum(self._start[:, None] - heads, 2 * (heads - self._end[:, None])).clip(0)
        nearest_first = np.where(is_real, self._distance, m.parse.size * 2).argsort(axis=1, kind="stable")
        ordered = np.take_along_axis(entities, nearest_first, axis=1)
        is_repeat = np.tril(ordered[:, :, None] == ordered[:, None], -1).any(axis=2)
        chosen = is_repeat.argsort(axis=1, kind="stable")[:, :CANDIDATES]
        found = np.take_along_axis(np.where(is_repeat, NOBODY, ordered), chosen, axis=1)
        self.candidates = np.column_stack([np.full(len(found), NOBODY), found])
        self.is_real = (self.candidates != NOBODY) | (np.arange(1 + CANDIDATES) == 0)
        # The mention of each candidate that is nearest to the turn.
        rows = np.take_along_axis(np.take_along_axis(self._rows, nearest_first, axis=1), chosen, axis=1)
        self.nearest = np.where(self.candidates != NOBODY, np.column_stack([rows[:, 0], rows]), -1)
        self._is_of = (self.candidates[:, :, None] == entities[:, None]) & is_real[:, None]  # (t, c, w)

    def _of_mentions(self) -> Array:
        """(t, w, features): how each mention of the window stands to the turn."""
        m, rows = self.cast.m, self._rows
        heads, is_called = m.head[rows], m.shared(vocatives)[rows]
        is_told = ~is_called & (m.turn[rows] == self._parent[:, None]) & self._is_of.any(axis=1)
        is_before, is_after = heads < self._start[:, None], heads >= self._end[:, None]
        paragraph = m.parse.paragraphs[heads]
        is_near = (paragraph >= self._first_paragraph[:, None]) & (paragraph <= self._last_paragraph[:, None])
        is_subject = is_told & (m.function[rows] == Function.SUBJECT)
        is_owner = is_told & one_of(m.function, Function.DETERMINER, Function.GENITIVE)[rows]
        is_object = is_told & ~is_subject & ~is_owner
        is_main = is_subject & (np.array(m.parse.deps, dtype=object)[m.clause] == "ROOT")[rows]
        ahead, behind = is_near & is_before, is_near & is_after
        is_just_before = paragraph == self._first_paragraph[:, None] - 1
        is_just_after = paragraph == self._last_paragraph[:, None] + 1
        named, before_colon = (column[self.turns, None] for column in m.shared(named_speakers))
        is_adjacent = np.where(is_before, self._distance <= 8, self._distance <= 16) & is_near
        speech_of_turn = np.full(len(m.turns), -99)
        speech_of_turn[self.turns] = self._speech
        speeches_later = speech_of_turn[m.turn[rows]] - self._speech[:, None]
        flags = [
            rows == named,
            rows == before_colon,
            *(
                choose(role & place)
                for role in (is_subject, is_main, is_told)
                for choose, place in ((_last, ahead), (_first, ahead), (_first, behind), (_last, is_before))
            ),
            _first(is_subject & is_after),
            _last(is_subject & is_just_before),
            _first(is_subject & is_just_before),
            _first(is_subject & is_just_after),
            *(role & place for role in (is_subject, is_object, is_owner) for place in (ahead, behind)),
            is_object & is_adjacent,
            is_called & ~is_before & ~is_after,
            *(is_called & (speeches_later == step) for step in range(-3, 4)),
        ]
        fading = [
            np.exp(-self._distance / reach) * role for reach in (30, 300) for role in (is_subject, is_told)
        ]
        reported = np.isin(rows, m.shared(named_speakers).named) * np.exp(-self._distance / 400)
        return np.stack([*flags, *fading, reported], axis=2, dtype=np.float32)

    def _of_candidates(self) -> list[Array]:
        cast, m, candidates = self.cast, self.cast.m, self.candidates
        is_talked_of = (m.person == Person.THIRD) & ~m.shared(vocatives) & (m.function != Function.PREDICATE)
        talked_of = m.turn[is_talked_of] * cast.size + cast.entity[is_talked_of]
        is_narrator = candidates >= len(m)
        columns = (cast.has_name, cast.is_nameless, cast.is_plural, cast.is_organisation, cast.is_only_called)
        return [
            candidates == NOBODY,
            is_narrator,
            *(column[candidates] & (candidates != NOBODY) for column in columns),
            np.isin(self.turns[:, None] * cast.size + candidates, talked_of),
            np.log1p(np.where(candidates == NOBODY, 0, self._is_of.sum(axis=2))),
        ]

    def _of_turns(self) -> list[Array]:
        m, parse = self.cast.m, self.cast.m.parse
        named, before_colon = (column[self.turns] for column in m.shared(named_speakers))
        last_words = [parse.words[max(end - 3, 0) : end] for end in self._end.tolist()]
        asks = np.array(["?" in words for words in last_words])
        return [
            self.cast.speaker[self.turns] != NOBODY,
            named >= 0,
            before_colon >= 0,
            self.cast.kinds[self.turns] == TurnKind.QUOTATION,
            np.array([parse.opens_paragraph(start) for start in self._start.tolist()]),
            *(
                np.isin(self.turns, m.turn[m.person == person])
                for person in (Person.SPEAKER, Person.SPEAKERS)
            ),
            np.log1p(self._end - self._start) / 3,
            asks,
            np.append(asks, False)[self.neighbours[:, 2]],
            *(self.neighbours[:, :2] >= 0).T,
            *(1 / (1 + self.pauses[:, [0, 1, REACH]])).T,
        ]

    def features(self) -> Array:
        """(t, c, features): all that does not depend on who speaks in other turns."""
        shape = self.candidates.shape
        of_turns = [np.broadcast_to(column[:, None], shape) for column in self._of_turns()]
        of_mentions = np.minimum(self._is_of.astype(np.float32) @ self._of_mentions(), 2)
        return np.concatenate(
            [of_mentions, np.stack([*self._of_candidates(), *of_turns], axis=2)], axis=2, dtype=np.float32
        )
