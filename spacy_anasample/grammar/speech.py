"""What grammar alone shows of who speaks a turn, and of who is addressed."""

from typing import NamedTuple, cast

import numpy as np

from ..support.arrays import Array, one_of
from .agreement import TITLES, is_plural_verb
from .clauses import Function
from .forms import Article, Form
from .markables import Markables
from .parse import MAX_CLIMB, tokens_where
from .persons import Person
from .pronouns import Kind
from .turns import Turn, TurnKind, verb_after
from .words import WORDS

_NEVER_SUBJECTS = frozenset("ihn ihm ihr ihnen mir mich dir dich uns euch sich".split())
MOST_PRESENT = 3
MOST_AFTER_VERB = 6  # so many markables after a reporting verb may be its subject
_LOUD_MARKS = frozenset({"!", "?", "...", "…", "–"})


class NamedSpeakers(NamedTuple):
    """For each turn, the markables that name its speaker, or -1."""

    named: Array  # by a label, or by `sagte Eva` after it
    before_colon: Array  # the subject of `Eva lachte:`


def _reporting_subject(m: Markables, verb: int) -> int:
    """The parser often gets the clause after a quotation wrong, so this goes by the order of words."""
    parse, first = m.parse, int(m.head.searchsorted(verb))
    options = []
    for row in range(first, min(first + MOST_AFTER_VERB, len(m))):
        phrase = m.phrases[row]
        if m.doc[row] != parse.doc_of[verb] or not {"$.", "$,"}.isdisjoint(parse.tags[verb : phrase.start]):
            break
        is_part = m.function[row] in (Function.GENITIVE, Function.DETERMINER) or m.kind[row] == Kind.ADVERB
        opening = parse.lower[phrase.start]
        is_oblique = parse.lower[phrase.head] in _NEVER_SUBJECTS or opening in ("dem", "den")
        is_governed = parse.tag_at(parse.before(phrase.start)).startswith("APPR")
        if not (is_part or is_oblique or is_governed) and m.turn[row] == m.turn_of_token[verb]:
            options.append(row)
    subjects = [row for row in options if m.function[row] == Function.SUBJECT]
    is_pronoun_first = bool(options) and parse.lower[m.head[options[0]]] in ("er", "ich")
    found = next(iter(options if is_pronoun_first else subjects or options), -1)
    return m.largest_at(m.phrases[found].head) if found >= 0 and is_plural_verb(parse.lower[verb]) else found


def _subject_before(m: Markables, colon: int) -> int:
    """The last subject of a main clause in the sentence that a colon ends."""
    end = int(m.head.searchsorted(colon))
    subjects = [
        row
        for row in range(end - 1, max(end - MAX_CLIMB, -1), -1)
        if m.sentence[row] == m.parse.sentences[colon]
        and m.turn[row] == m.turn_of_token[colon]
        and m.function[row] == Function.SUBJECT
    ]
    return min(subjects, key=lambda row: m.clauses.around(m.phrases[row].head).depth, default=-1)


def row_of_label(m: Markables, first: int) -> int:
    """The markable of the name that starts at a token of a label, or -1."""
    rows = (m.largest_at(token) for token in range(first, m.parse.label_names.get(first, first)))
    return next((row for row in rows if row >= 0), -1)


def named_speakers(m: Markables) -> NamedSpeakers:
    """Find the markables that name each turn's speaker, in its label or in the words around it."""

    def of_turn(turn: Turn) -> tuple[int, int]:
        if turn.kind != TurnKind.QUOTATION:
            return row_of_label(m, turn.speaker), -1
        verb, colon = verb_after(m.parse, turn.end), m.parse.before(turn.start)
        return (
            _reporting_subject(m, verb) if verb >= 0 else -1,
            _subject_before(m, colon) if m.parse.word_at(colon) == ":" else -1,
        )

    return NamedSpeakers(*np.array(list(map(of_turn, m.turns)), dtype=np.int64).reshape(-1, 2).T)


def in_directions(m: Markables) -> Array:
    """Each markable of a stage direction: in brackets, or in a sentence that runs on from a label."""
    parse = m.parse
    if not parse.labels:
        return np.zeros(len(m), dtype=bool)
    flags, opened = np.zeros(parse.size, dtype=bool), -1
    for token in tokens_where(parse.words, {"(", ")"}):
        if parse.words[token] == ")" and opened >= 0 and parse.paragraphs[opened] == parse.paragraphs[token]:
            flags[opened:token] = True
        opened = token if parse.words[token] == "(" else -1
    running_on = parse.sentences[[label.first for label in parse.labels if not label.mark]]
    is_marked = flags[m.head] | np.isin(m.sentence, running_on)
    return cast(Array, is_marked & (m.turn_kind == TurnKind.LABELLED))


def speakers_in_directions(m: Markables) -> dict[int, int]:
    """The label for each pronoun that opens a stage direction and agrees with it: `(Sie geht.)`"""
    rows = np.flatnonzero(m.shared(in_directions) & (m.form == Form.PERSONAL) & ~m.is_es).tolist()
    labels = m.shared(named_speakers).named[m.turn]
    return {
        row: int(labels[row])
        for row in rows
        if m.parse.words[m.head[row] - 1] == "("
        and labels[row] >= 0
        and m.likely[row] & m.likely[labels[row]]
    }


def in_loud_sentences(m: Markables) -> Array:
    """Each markable of a question, an exclamation or a sentence that breaks off."""
    return np.isin(m.sentence, m.parse.sentences[list(tokens_where(m.parse.words, _LOUD_MARKS))])


def _are_past(m: Markables, verbs: Array) -> Array:
    return np.array([m.parse.morphs[verb].tense == "Past" for verb in verbs.tolist()], dtype=bool)


def surely_spoken(m: Markables) -> Array:
    """Each markable of a turn's own words. In plays, only their wording marks some directions."""
    flags = m.turn_kind != TurnKind.NARRATION
    if (is_labelled := m.turn_kind == TurnKind.LABELLED).any():
        is_personal = np.isin(m.sentence, m.sentence[m.person != Person.THIRD])
        is_speech = (is_personal | in_loud_sentences(m) | _are_past(m, m.clause)) & ~m.shared(in_directions)
        flags &= ~is_labelled | is_speech
    return cast(Array, flags)


def vocatives(m: Markables) -> Array:
    """Each phrase with no article that commas set off, as in `Sie irren, Frau Roth.`"""
    parse = m.parse
    flags = m.is_noun_phrase & one_of(m.article, Article.NONE, Article.POSSESSIVE)
    flags &= ~one_of(m.function, Function.ADVERBIAL, Function.ATTRIBUTE, Function.GENITIVE)
    flags &= one_of(m.form, Form.NAME, Form.COORDINATION) | m.is_human
    flags &= ~np.isin(m.start, list(parse.label_names))

    def is_set_off(row: int) -> bool:
        before, after = parse.before(m.phrases[row].start), parse.after(m.phrases[row].end - 1)
        is_opened = before < 0 or parse.tags[before][:1] == "$" or parse.lower[before] in WORDS["greetings"]
        return is_opened and (
            parse.word_at(after) in (",", "!")
            or (parse.word_at(before) == "," and parse.tag_at(after) == "$.")
        )

    flags[flags] = list(map(is_set_off, np.flatnonzero(flags).tolist()))
    return cast(Array, flags)


def addresses_by_title(m: Markables) -> Array:
    """Each `Sie` or `Ihr` that opens a sentence with an address such as `Frau Roth` or `liebe Gäste`."""
    titles = TITLES | {"liebe", "lieber"}
    rows = [
        row for row in np.flatnonzero(m.shared(vocatives)).tolist() if m.parse.lower[m.start[row]] in titles
    ]
    # After a name or a noun, a title is an apposition: `Sie wählten die Chefin, Frau Roth.`
    rows = [row for row in rows if m.container[row] < 0 or not m.likely[m.container[row]] & m.likely[row]]
    is_quoted = m.turn_kind == TurnKind.QUOTATION
    in_quotation = np.isin(m.sentence, [m.sentence[row] for row in rows if is_quoted[row]])
    outside = np.isin(m.sentence, [m.sentence[row] for row in rows if not is_quoted[row]])
    return cast(Array, m.may_be_polite & np.where(is_quoted, in_quotation, outside))


def may_address(m: Markables) -> Array:
    """Each `Sie` or `Ihr` that opens a sentence where someone could be addressed politely."""
    flags = m.may_be_polite.copy()
    rows = np.flatnonzero(flags)
    if len(rows):
        says_sie, says_du = (
            np.isin(m.turn[rows], m.turn[m.person == person]) for person in (Person.POLITE, Person.ADDRESSEE)
        )
        is_narrated = (m.turn_kind[rows] == TurnKind.NARRATION) & _are_past(m, m.clause[rows])
        flags[rows] = says_sie | ~(says_du | is_narrated | m.shared(in_directions)[rows])
    return flags


def _acting_before(m: Markables, row: int) -> list[int]:
    """The subjects of the narration before a markable in its paragraph, of whom one probably speaks."""
    paragraphs = m.parse.paragraphs
    return [
        other
        for other in range(max(row - MAX_CLIMB, 0), row)
        if m.function[other] == Function.SUBJECT
        and m.turn_kind[other] == TurnKind.NARRATION
        and paragraphs[m.head[other]] == paragraphs[m.head[row]]
        and m.doc[other] == m.doc[row]
    ]


def never_meant(m: Markables) -> dict[int, list[int]]:
    """For whoever is talked of in a turn, those who speak or are addressed in it, and the other way round."""
    if (m.turn_kind == TurnKind.NARRATION).all():
        return {}
    is_talked_of = m.shared(surely_spoken) & (m.is_personal_or_possessive | m.is_noun_phrase)
    is_talked_of &= ~m.shared(vocatives) & (m.function != Function.PREDICATE)
    present = [
        [row for row in rows if row >= 0] for rows in np.column_stack(m.shared(named_speakers)).tolist()
    ]
    found: dict[int, list[int]] = {}
    for row in np.flatnonzero(m.shared(vocatives) & (m.turn_kind != TurnKind.NARRATION)).tolist():
        speaker = int(m.shared(named_speakers).named[m.turn[row]])
        found[row] = [speaker] if speaker >= 0 else _acting_before(m, row)
        if speaker > row and m.form[speaker] != Form.NAME:
            found.setdefault(speaker, []).append(row)
        present[m.turn[row]] = [*present[m.turn[row]][:MOST_PRESENT], row]
    for row, turn in zip(np.flatnonzero(is_talked_of).tolist(), m.turn[is_talked_of].tolist(), strict=True):
        if m.form[row] != Form.NAME:
            found[row] = present[turn]
        speaker = int(m.shared(named_speakers).named[turn])
        if speaker > row and m.form[speaker] != Form.NAME:
            found.setdefault(speaker, []).append(row)
    return found
