"""Version 4 of the default features: who speaks and who listens in a play or an interview."""

from enum import IntEnum

import numpy as np

from ...candidates.pairs import Pairs
from ...grammar.agreement import PLURAL
from ...grammar.forms import Form
from ...grammar.parse import tokens_where
from ...grammar.persons import Person
from ...grammar.speech import vocatives
from ...grammar.sureness import sureness
from ...scoring.features.table import FeatureTable
from ...support.arrays import Array, RowsByKey, first_true
from ..plays import Turns, turns_of
from .mention import Mentions

NEAR_WORDS = 300
# Speech has these more often than a stage direction, or for the last less often.
_SPEECH_TAGS = {
    "modal": {"VMFIN"},
    "auxiliary": {"VAFIN"},
    "negation": {"PTKNEG"},
    "subordination": {"KOUS", "PWS", "PWAV"},
    "adverb": {"ADV"},
    "particle": {"PTKVZ"},
}


class Manner(IntEnum):
    """What kind of text a markable stands in."""

    NO_TURN = 0
    DIRECTION = 1  # HANNE (reicht *ihr* den Krug).
    ADDRESS = 2  # Was will *Er* hier?
    LIKE_DIRECTION = 3  # *Sie* geht ab.
    SPEECH = 4


class Role(IntEnum):
    """Whose name a candidate bears, seen from the turn of the anaphor."""

    OTHER = 0
    SPEAKER = 1
    SPEAKER_BEFORE = 2
    SPEAKER_AFTER = 3


def _manners(turns: Turns, mentions: Mentions) -> Array:
    is_plain = (mentions.past == 0) & (mentions.copula == 0) & (mentions.subjunctive == 0)
    manners = {
        Manner.DIRECTION: turns.in_direction,
        Manner.ADDRESS: turns.has_odd_capital,
        Manner.LIKE_DIRECTION: is_plain & ~turns.in_personal_sentence & ~turns.in_loud_sentence,
        Manner.SPEECH: turns.heading >= 0,
    }
    return np.where(turns.heading >= 0, first_true(manners), Manner.NO_TURN)


def _roles(pairs: Pairs, turns: Turns) -> Array:
    wording, word, candidate = pairs.markables.wording, turns.word, pairs.candidate

    def names(headings: Array) -> Array:
        row = headings[pairs.anaphor]
        is_same = (wording[row] == wording[candidate]) | (word[row] == word[candidate])
        return np.asarray((row >= 0) & is_same & ~pairs.is_none)

    return first_true(
        {
            Role.SPEAKER: names(turns.heading),
            Role.SPEAKER_BEFORE: names(turns.heading_before),
            Role.SPEAKER_AFTER: names(turns.heading_after),
        }
    )


def _rows_near(pairs: Pairs, words: int) -> tuple[Array, Array]:
    """For each pair, the stretch of rows within so many words of its anaphor."""
    position = pairs.markables.position
    first, end = (position.searchsorted(position + step)[pairs.anaphor] for step in (-words, words))
    return first, end


def _log_count(keys: Array, flags: Array, rows: Array, stretch: tuple[Array, Array]) -> Array:
    """For some rows, the logarithm of how many flagged markables in a stretch of rows have their key."""
    index, (first, end) = RowsByKey(keys, flags), stretch
    return np.asarray(np.log1p(index.place(keys[rows], end) - index.place(keys[rows], first)))


def _add_counts(table: FeatureTable, pairs: Pairs, turns: Turns) -> None:
    """Keys belong to one Doc, so no count reaches into another."""
    m, anaphor, candidate, is_real = pairs.markables, pairs.anaphor, pairs.candidate, ~pairs.is_none
    near, anywhere = _rows_near(pairs, NEAR_WORDS), (np.zeros_like(anaphor), np.full_like(anaphor, len(m)))
    is_spoken_of = m.is_noun_phrase & ~turns.is_heading
    counts = {
        "on_stage": _log_count(turns.word, turns.is_heading, candidate, near),
        "in_cast": _log_count(turns.word, turns.is_heading, candidate, anywhere) > 0,
        "spoken_of": _log_count(m.wording, is_spoken_of, candidate, anywhere) * is_spoken_of[candidate] / 2,
        "spoken_of_near": _log_count(m.wording, is_spoken_of, candidate, near) * is_spoken_of[candidate],
    }
    for name, values in counts.items():
        table.number(f"discourse.{name}", values * is_real)
    table.number("form.odd_capitals_near", _log_count(turns.word, turns.has_odd_capital, anaphor, near))


def _add_address(table: FeatureTable, pairs: Pairs, turns: Turns) -> None:
    """In old spelling a polite `sie` has no capital, and only the forms around it tell."""
    m, anaphor = pairs.markables, pairs.anaphor
    near, may_be_plural = _rows_near(pairs, 2 * NEAR_WORDS), m.likely[anaphor] & PLURAL > 0
    signs: dict[str, Array] = {
        f"{person.name.lower()}_near": _log_count(m.doc, m.person == person, anaphor, near) / 2
        for person in (Person.ADDRESSEE, Person.ADDRESSEES, Person.POLITE)
    }
    signs["plurals_near"] = _log_count(turns.word, (m.likely == PLURAL) & m.is_pronoun, anaphor, near) / 2
    signs["addresses"] = np.isin(m.sentence, m.sentence[m.shared(vocatives) & ~turns.is_heading])[anaphor]
    for name, values in signs.items():
        table.number(f"referring.{name}", values * may_be_plural)


def _add_sentence(table: FeatureTable, pairs: Pairs, turns: Turns, roles: Array) -> None:
    """What tells speech from a direction, in which a pronoun may stand for the speaker."""
    m, anaphor, parse = pairs.markables, pairs.anaphor, pairs.markables.parse
    signs = {
        name: np.isin(m.sentence, parse.sentences[list(tokens_where(parse.tags, tags))])
        for name, tags in _SPEECH_TAGS.items()
    }
    signs["last"] = turns.in_last_sentence
    signs["first"] = (turns.heading >= 0) & (m.sentence == m.sentence[turns.heading])
    for name, flags in signs.items():
        table.number(f"syntax.sentence_{name}", flags[anaphor])
        table.number(f"syntax.speaker_and_{name}", flags[anaphor] & (roles == Role.SPEAKER))
    table.number("syntax.sentence_length", np.log1p(np.bincount(parse.sentences))[m.sentence[anaphor]] / 2)
    for name, flags in (("personal", turns.in_personal_sentence), ("loud", turns.in_loud_sentence)):
        table.number(f"syntax.sentence_{name}", flags[anaphor])
        table.number(f"syntax.candidate_sentence_{name}", flags[pairs.candidate] & ~pairs.is_none)


def _add_nearness(table: FeatureTable, pairs: Pairs, turns: Turns, roles: Array) -> None:
    """Headings are so many that they hide how near the people are who are only spoken of."""
    m, candidate = pairs.markables, pairs.candidate
    agrees = (m.likely[pairs.anaphor] & m.likely[candidate] > 0) & ~pairs.is_none
    is_person = (m.shared(sureness).is_person | m.is_human) & m.is_noun_phrase & ~m.shared(vocatives)
    is_absent = (is_person & ~turns.is_heading)[candidate] & (roles == Role.OTHER) & agrees
    for name, flags in {
        "absent": is_absent,
        "absent_name": is_absent & (m.form[candidate] == Form.NAME),
        "heading": turns.is_heading[candidate] & agrees,
    }.items():
        table.category(f"position.place_of_{name}", (1 + pairs.nearer(flags)) * flags, 5)
    table.category("position.nearer_absent", pairs.nearer(is_absent), 4)
    table.number("position.far", np.maximum(pairs.sentence_distance - 5, 0) / 10)


def _add_turns(table: FeatureTable, pairs: Pairs, turns: Turns, roles: Array, manners: Array) -> None:
    m = pairs.markables
    anaphor, candidate, is_real = pairs.anaphor, pairs.candidate, ~pairs.is_none
    own, other, count = manners[anaphor], manners[candidate] * is_real, len(Manner)
    table.category("discourse.manner", own, count)
    table.category("discourse.candidate_manner", other, count)
    table.category("discourse.role", (roles * count + own) * (roles > 0), len(Role) * count)
    table.category("discourse.heading", own * turns.is_heading[candidate], count)
    table.category("discourse.manners", (own * count + other) * m.is_pronoun[candidate] * is_real, count**2)
    are_in_turns = (turns.heading[anaphor] >= 0) & (turns.heading[candidate] >= 0) & is_real
    apart = np.abs(turns.number[anaphor] - turns.number[candidate])
    table.category("discourse.turns", (1 + apart) * are_in_turns, 6)
    speaker = m.wording[turns.heading]
    table.number("discourse.same_speaker", (speaker[anaphor] == speaker[candidate]) & are_in_turns)
    table.number("form.odd_capital", turns.has_odd_capital[anaphor])
    table.number("form.candidate_odd_capital", turns.has_odd_capital[candidate] & is_real)


def add_dialogue_features(table: FeatureTable, pairs: Pairs, mentions: Mentions) -> None:
    """Append the features of version 4 to a table of the pairs."""
    turns = pairs.markables.shared(turns_of)
    roles = _roles(pairs, turns)
    _add_turns(table, pairs, turns, roles, _manners(turns, mentions))
    _add_counts(table, pairs, turns)
    _add_address(table, pairs, turns)
    _add_sentence(table, pairs, turns, roles)
    _add_nearness(table, pairs, turns, roles)
