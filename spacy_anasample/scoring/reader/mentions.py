"""The mentions of a batch as the reader takes them: their words, their grammar, and their relations.

A mention reads the `BEFORE` mentions before it and the `AFTER` after it. So that this is a product of
matrices, `BLOCK` mentions at a time look at all that any of them reads, and a relation hides the rest.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...candidates.distant import base_nouns
from ...candidates.pairs import Pairs
from ...grammar.agreement import ANY
from ...grammar.clauses import Function
from ...grammar.markables import Markables
from ...grammar.speech import in_directions, named_speakers, vocatives
from ...grammar.sureness import sureness
from ...grammar.turns import TurnKind
from ...support.arrays import Array, run_starts, spread
from .words import paragraphs_of

BLOCK, BEFORE, AFTER = 16, 64, 8
# The number of values of each of a mention's categories.
CATEGORIES = (10, 10, 15, 9, 16, 16, 16, 6, 5, 32, 6, 4, 5, 6)

_GAP_LIMITS = [-AFTER, -4, -2, -1, 0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 30, 44, BEFORE + 1]
# The class of each distance in mentions, from the farthest ahead. 0 is for a mention that is not read.
_GAPS = np.digitize(np.arange(-AFTER - 1, BEFORE + 2), _GAP_LIMITS).astype(np.int16) % len(_GAP_LIMITS)
OWN_GAP = int(_GAPS[AFTER + 1])
# Each relation joins a few categories, so that one look-up serves them all. Pairs have one more.
RELATIONS = ((len(_GAP_LIMITS), 7), (6, 4, 3, 3), (7, 6, 3), (5, 8, 4))
PAIR_RELATIONS = (*RELATIONS, (5, 4, 4))
RELATION_SIZES = [math.prod(sizes) for sizes in PAIR_RELATIONS]


class Mentions(NamedTuple):
    """The mentions are filled up to whole blocks with copies of the last."""

    words: Array  # (mentions, 4): the head, the end of the name or coordination, the governor, the first
    categories: Array  # (mentions, len(CATEGORIES)), rows of the table of embeddings
    seen: Array  # (blocks, BEFORE + BLOCK + AFTER), the mentions that a block looks at
    relations: Array  # (blocks, len(RELATIONS), BLOCK, BEFORE + BLOCK + AFTER)


class PairInputs(NamedTuple):
    """The pairs to score."""

    anaphor: Array  # (pairs,)
    candidate: Array  # (pairs,)
    relations: Array  # (pairs, len(PAIR_RELATIONS))


class _Columns(NamedTuple):
    """What relations compare. Where a markable lacks something, it has a number that no other has."""

    row: Array
    doc: Array
    sentence: Array
    paragraph: Array
    speech: Array  # counts the paragraphs that have spoken words
    turn: Array  # -1 in narration
    speaker: Array  # the name that the text gives the speaker of its turn, or -1
    identity: Array
    wording: Array
    lemma: Array
    base: Array
    modifier: Array  # the adjective before its head, or -1
    possible: Array
    likely: Array
    tagged: Array
    function: Array
    selector: Array
    binder: Array
    container: Array
    head: Array
    clause: Array


def _numbered(strings: Sequence[str]) -> Array:
    numbers = {string: number for number, string in enumerate(dict.fromkeys(strings))}
    return np.fromiter(map(numbers.__getitem__, strings), np.int32, len(strings))


def _speakers(m: Markables) -> Array:
    named, before_colon = m.shared(named_speakers)
    return np.asarray(np.where(named >= 0, named, before_colon))


def _columns(m: Markables) -> Array:
    """(fields of _Columns, markables)"""
    parse, rows, heads = m.parse, np.arange(len(m)), m.head.tolist()
    paragraph, is_spoken = m.shared(paragraphs_of)[m.head], m.turn_kind != TurnKind.NARRATION
    openings = [turn.start for turn in m.turns if turn.kind != TurnKind.NARRATION]
    speaker, bases = m.shared(_speakers)[m.turn], m.shared(base_nouns)
    adjectives = [parse.lemmas[head - 1] if parse.tags[head - 1] == "ADJA" else "" for head in heads]
    columns = _Columns(
        row=rows,
        doc=m.doc,
        sentence=m.sentence,
        paragraph=paragraph,
        speech=np.unique(m.shared(paragraphs_of)[openings]).searchsorted(paragraph, "right"),
        turn=np.where(is_spoken, m.turn, -1),
        speaker=np.where(speaker >= 0, m.wording[speaker], -1),
        identity=m.identity,
        wording=m.wording,
        lemma=_numbered([parse.lemmas[phrase.core[-1]].lower() for phrase in m.phrases]),
        base=np.where(bases >= 0, bases, -1 - rows),
        modifier=np.where(m.start < m.head, _numbered(["", *adjectives])[1:] - 1, -1),
        possible=m.possible,
        likely=m.likely,
        tagged=m.tagged,
        function=m.function,
        selector=_numbered([role.selector for role in m.roles]),
        binder=m.binder,
        container=m.container,
        head=m.head,
        clause=m.clause,
    )
    return np.stack(columns, dtype=np.int32, casting="unsafe")


def _last_true(*tests: Array) -> Array:
    """The number of the last test that holds, from 1, or 0."""
    found: Array = tests[0].view(np.int8)
    for number, holds in enumerate(tests[1:], 2):
        found = np.maximum(found, holds.view(np.int8) * np.int8(number))
    return found


def _joined(categories: Sequence[Array], sizes: Sequence[int]) -> Array:
    found = categories[0].astype(np.int16)
    for category, size in zip(categories[1:], sizes[1:], strict=True):
        found = found * np.int16(size) + category.astype(np.int16)
    return found


def _relations(own: _Columns, other: _Columns, gap: Array) -> list[Array]:
    """How each mention stands to another, in the order of `RELATIONS`."""
    is_spoken, is_other_spoken = own.turn >= 0, other.turn >= 0
    have_speakers = (own.speaker >= 0) & (other.speaker >= 0)
    distance = gap, (own.sentence - other.sentence).clip(-1, 5) + 1
    likeness = (
        _last_true(
            own.likely == other.likely,
            own.base == other.base,
            own.lemma == other.lemma,
            own.wording == other.wording,
            own.identity == other.identity,
        ),
        _last_true(
            own.possible & other.possible > 0, own.tagged & other.tagged > 0, own.likely & other.likely > 0
        ),
        _last_true(own.function == other.function, own.selector == other.selector),
        _last_true(
            (own.modifier >= 0) & (other.modifier >= 0),
            (own.modifier >= 0) & (own.modifier == other.modifier),
        ),
    )
    structure = (
        _last_true(
            own.clause == other.clause,
            own.head == other.head,
            other.binder == own.row,
            other.container == own.row,
            own.container == other.row,
            own.binder == other.row,
        ),
        (own.paragraph - other.paragraph).clip(-1, 4) + 1,
        _last_true(other.speaker == own.wording, own.speaker == other.wording),
    )
    voices = (
        _last_true(
            is_spoken & ~is_other_spoken,
            ~is_spoken & is_other_spoken,
            is_spoken & is_other_spoken,
            is_spoken & (own.turn == other.turn),
        ),
        (own.speech - other.speech).clip(-2, 5) + 2,
        _last_true(
            have_speakers, have_speakers & (own.speaker == other.speaker), own.binder == other.wording
        ),
    )
    groups = distance, likeness, structure, voices
    return [_joined(categories, sizes) for categories, sizes in zip(groups, RELATIONS, strict=True)]


def _earlier_mentions(m: Markables) -> Array:
    """How often each markable's wording has come before."""
    order = m.wording.argsort(kind="stable")
    starts, counts = run_starts(m.wording[order]), np.zeros(len(m), dtype=np.int64)
    counts[order] = np.arange(len(m)) - spread(starts, starts, len(m))
    return counts


def _categories(m: Markables) -> Array:
    values, is_person = m.shared(sureness)
    genders = np.zeros(len(m), dtype=np.int64)
    genders[list(m.bearers)] = [4 if bearer.is_firm else 1 + bearer.gender for bearer in m.bearers.values()]
    flags = [m.is_es, m.may_be_polite, m.is_impersonal, m.is_coordination, is_person]
    is_speaker = np.isin(np.arange(len(m)), m.shared(_speakers))
    columns = [
        m.form,
        m.kind + 1,
        m.function,
        m.article,
        m.likely,
        values,
        m.tagged,
        m.person,
        genders,
        sum(flag.astype(np.int64) << bit for bit, flag in enumerate(flags)),
        [m.clauses.around(head).type for head in m.head.tolist()],
        _last_true(m.shared(in_directions), m.shared(vocatives), is_speaker),
        np.digitize(_earlier_mentions(m), [1, 2, 4, 8]),
        np.digitize(m.sentence - m.parse.sentences[np.array(m.parse.offsets)[m.doc]], [1, 2, 3, 5, 9]),
    ]
    return np.asarray(np.column_stack(columns) + np.cumsum([0, *CATEGORIES[:-1]]), dtype=np.int32)


def mentions_of(m: Markables) -> Mentions:
    """Describe all markables of a batch."""
    blocks = -(-len(m) // BLOCK)
    rows = np.arange(blocks * BLOCK).clip(max=len(m) - 1)
    lasts = [(phrase.conjuncts or phrase.core)[-1] for phrase in m.phrases]
    tokens = np.column_stack([m.head, lasts, [role.governor for role in m.roles], m.start])
    places = np.arange(-BEFORE, BLOCK + AFTER)
    unclipped = BLOCK * np.arange(blocks)[:, None] + places
    seen, columns = unclipped.clip(0, len(m) - 1), m.shared(_columns)
    own, other = (
        _Columns(*columns[:, rows].reshape(-1, blocks, BLOCK, 1)),
        _Columns(*columns[:, seen[:, None]]),
    )
    gaps = _GAPS[(np.arange(BLOCK)[:, None] - places).clip(-AFTER - 1, BEFORE + 1) + AFTER + 1]
    gaps = gaps * (((own.doc == other.doc) & (unclipped == seen)[:, None]) | (gaps == OWN_GAP))
    relations = np.stack(_relations(own, other, gaps), axis=1)
    return Mentions(m.parse.positions[tokens[rows]], _categories(m)[rows], seen, relations)


def _agreeing_between(pairs: Pairs, flags: Array) -> Array:
    """How many flagged markables stand between the two of a pair, and agree with the anaphor."""
    likely = pairs.markables.likely
    counts = ((np.arange(ANY + 1)[:, None] & likely > 0) & flags).cumsum(axis=1, dtype=np.int32)
    wanted = likely[pairs.anaphor]
    return np.asarray(
        (counts[wanted, np.maximum(pairs.anaphor - 1, 0)] - counts[wanted, pairs.candidate]).clip(0)
    )


def pair_inputs_of(pairs: Pairs) -> PairInputs:
    """Describe some pairs, however far apart."""
    m, columns = pairs.markables, pairs.markables.shared(_columns)
    own, other = (_Columns(*columns.take(rows, axis=1)) for rows in (pairs.anaphor, pairs.candidate))
    gaps = _GAPS[(own.row - other.row).clip(-AFTER, BEFORE + 1) + AFTER + 1]
    rivals = (
        _agreeing_between(pairs, m.is_noun_phrase).clip(max=4),
        _agreeing_between(pairs, m.function == Function.SUBJECT).clip(max=3),
        _agreeing_between(pairs, m.shared(sureness).is_person).clip(max=3),
    )
    relations = [*_relations(own, other, gaps), _joined(rivals, PAIR_RELATIONS[-1])]
    return PairInputs(pairs.anaphor, pairs.candidate, np.column_stack(relations))
