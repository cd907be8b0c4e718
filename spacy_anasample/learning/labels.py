"""Gold annotation laid over a table of markables, and the labels of pairs that follow from it."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..candidates.pairs import Pairs
from ..corpora import gold
from ..grammar.agreement import PLURAL
from ..grammar.markables import Markables
from ..grammar.persons import Person
from ..grammar.phrases import Phrase, given_phrase
from ..grammar.pronouns import FORMS, FURTHER_KINDS, KINDS, KINDS_BY_TAG, PRONOUN_KINDS, Kind
from ..grammar.speech import in_directions, vocatives
from ..grammar.turns import TurnKind
from ..support.arrays import Array, one_of, run_sum


class Status(IntEnum):
    """What a corpus says of a markable."""

    UNLABELLED = 0
    REFERS = 1
    NON_REFERRING = 2
    INHERENT_REFLEXIVE = 3


_STATUS_OF_LABEL = {
    gold.UNRESOLVED: Status.UNLABELLED,
    gold.NON_REFERRING: Status.NON_REFERRING,
    gold.INHERENT_REFLEXIVE: Status.INHERENT_REFLEXIVE,
}


class GoldMention(NamedTuple):
    """A mention of a gold chain, by the token of its head."""

    token: int
    row: int  # -1 where no markable was found for it
    kind: Kind
    is_noun_phrase: bool
    extent: tuple[int, int]


def row_of_phrase(m: Markables, phrase: Phrase) -> int:
    """The markable that has the same head as a phrase, or -1."""
    return (m.coordination_at if phrase.conjuncts else m.simple_at).get(phrase.head, -1)


class Labels:
    """What a corpus says of each markable.

    The markables may come from the gold Docs themselves, or from a parse of their raw text.
    """

    def __init__(self, markables: Markables, gold_docs: Sequence[Doc]) -> None:
        self.markables = m = markables
        self.entity = np.full(len(m), -1)
        self.status = np.full(len(m), Status.UNLABELLED)
        self.chains: list[list[GoldMention]] = []
        self.singletons: list[GoldMention] = []
        self.groups: dict[int, list[int]] = {}  # a group's first mention, and one mention of each member
        # By opening mark, the speaker, or none for a title.
        self.quotations: dict[int, GoldMention | None] = {}
        self._by_extent = {(phrase.start, phrase.end): row for row, phrase in enumerate(m.phrases)}
        partial = [gold.about(doc).get("coverage") == "partial" for doc in gold_docs]
        self.is_partial = np.array(partial, dtype=bool)[m.doc]
        # Where chains are complete, an `es` or `Sie` outside them is expletive or polite, and a noun is new.
        capitalised = [m.parse.words[p.head].startswith(("Sie", "Ihr", "Ihnen")) for p in m.phrases]
        may_not_refer = (m.is_es | np.array(capitalised, dtype=bool)) & (m.kind != Kind.NONE)
        is_noun = one_of(m.kind, *FURTHER_KINDS)
        self.status[(may_not_refer | is_noun) & ~self.is_partial] = Status.NON_REFERRING
        for number, doc in enumerate(gold_docs):
            self._add_doc(doc, number)
            if (kinds := gold.about(doc).get("kinds")) is not None:
                others = ~np.isin(m.kind, [KINDS.index(kind) for kind in kinds])
                self.status[(m.doc == number) & others] = Status.UNLABELLED
        # Where not all is labelled, a noun that opens its chain may still continue another.
        self.status[self.is_partial & is_noun & ~self.continues] = Status.UNLABELLED
        self.is_open = (
            self.is_partial & (self.status == Status.UNLABELLED) & ~m.is_noun_phrase & (m.kind != Kind.NONE)
        )

    def _locator(self, doc: Doc, number: int) -> Callable[[Span], GoldMention]:
        m = self.markables
        parsed, offset = m.parse.docs[number], m.parse.offsets[number]
        characters = None if parsed is doc else gold.token_offsets(doc, parsed)

        def locate(span: Span) -> GoldMention:
            found: Span | None = span
            if characters:
                last = characters[span.end - 1] + len(span[-1])
                found = parsed.char_span(characters[span.start], last, alignment_mode="expand")
            assert found is not None
            extent = (offset + found.start, offset + max(found.end, found.start + 1))
            row = self._by_extent.get(extent, -1)
            phrase = m.phrases[row] if row >= 0 else given_phrase(m.clauses, *extent, False)
            if row < 0:
                row = row_of_phrase(m, phrase)
            if span.label_ == gold.COORDINATION and row >= 0 and not m.is_coordination[row]:
                row = -1
            kind = Kind(m.kind[row]) if row >= 0 else Kind.NONE
            if kind == Kind.NONE and len(span) == 1 and span[0].lower_ in FORMS - {"das"}:
                kind = KINDS_BY_TAG.get(span[0].tag_, Kind.NONE)
            is_pronoun = kind in PRONOUN_KINDS or m.parse.tags[phrase.head].startswith(("P", "ART"))
            return GoldMention(phrase.head, row, kind, bool(phrase.conjuncts) or not is_pronoun, extent)

        return locate

    def _add_doc(self, doc: Doc, number: int) -> None:
        locate = self._locator(doc, number)
        for cluster in gold.clusters(doc):
            spans = [span for span in cluster if len(span)]
            mentions = [locate(span) for span in spans if span.label_ not in (gold.CLAUSE, gold.SPLIT)]
            rows = [mention.row for mention in mentions if mention.row >= 0]
            if len(mentions) < max(len(spans), 1):  # no noun phrase can be the right answer
                self.status[rows] = Status.UNLABELLED
                continue
            self.entity[rows], self.status[rows] = len(self.chains), Status.REFERS
            self.chains.append(sorted(set(mentions)))
        for extents in gold.about(doc).get("groups", ()):
            group, *members = (locate(doc[start:end]).row for start, end in extents)
            if group >= 0:
                self.groups[group] = [member for member in members if member >= 0]
        for opening, *extent in gold.about(doc).get("quotations", ()):
            speaker = locate(doc[slice(*extent)]) if extent else None
            self.quotations[locate(doc[opening : opening + 1]).token] = speaker
        in_chains = {(span.start, span.end) for cluster in gold.clusters(doc) for span in cluster}
        for span in doc.spans.get(gold.MARKABLES, []):
            if not span.label_ and len(span) and (span.start, span.end) not in in_chains:
                self.singletons.append(locate(span))
            row = locate(span).row if span.label_ in _STATUS_OF_LABEL else -1
            # An unresolved mention may also stand in a chain.
            if row >= 0 and (self.entity[row] < 0 or span.label_ == gold.UNRESOLVED):
                self.status[row] = _STATUS_OF_LABEL[span.label_]

    @cached_property
    def _wide_entity(self) -> Array:
        """A number for each markable's entity.

        Partial labels link no two noun phrases, so there equal wording counts as the same entity.
        """
        m = self.markables
        # Three ranges of numbers: for the chains, for the wordings, and for the markables in no chain.
        first_wording, first_single = len(self.chains), len(self.chains) + len(m)
        own = np.where(self.entity >= 0, self.entity, first_single + np.arange(len(m)))
        renamed = np.arange(first_single + len(m))
        nouns = np.flatnonzero(self.is_partial & m.is_noun_phrase)
        renamed[own[nouns]] = first_wording + m.wording[nouns]
        entities: Array = renamed[own]
        return entities

    @cached_property
    def continues(self) -> Array:
        """Each markable whose chain has an earlier mention, even one that is no markable."""
        flags = np.zeros(len(self.markables), dtype=bool)
        flags[[mention.row for chain in self.chains for mention in chain[1:] if mention.row >= 0]] = True
        return flags

    def corefer(self, one: Array, other: Array) -> Array:
        """For two arrays of rows, which are different mentions of one entity."""
        same: Array = (self._wide_entity[one] == self._wide_entity[other]) & (one != other)
        return same

    @cached_property
    def is_voiced(self) -> Array:
        """Each first or second person, with each `Sie` that opens a sentence and is polite by its chain."""
        m, entity = self.markables, self._wide_entity
        is_sure, is_called = m.person != Person.THIRD, m.shared(vocatives)
        is_third = ~is_sure & ~m.may_be_polite & (m.kind != Kind.REFLEXIVE)

        def shares_entity(flags: Array) -> Array:
            return np.isin(entity, entity[flags])

        def shares_entity_in_turn(flags: Array, turns: Array) -> Array:
            flagged = set(zip(entity[flags].tolist(), m.turn[flags].tolist(), strict=True))
            wanted = zip(entity.tolist(), turns.tolist(), strict=True)
            return np.array([key in flagged for key in wanted], dtype=bool)

        is_spoken = (m.turn_kind != TurnKind.NARRATION) & ~m.shared(in_directions)
        is_beside = shares_entity_in_turn(is_sure, m.turn - 1) | shares_entity_in_turn(is_sure, m.turn + 1)
        is_one = ~shares_entity(is_third & (m.possible & PLURAL > 0)) & (m.likely == PLURAL)
        is_polite = shares_entity_in_turn(is_sure | is_called, m.turn) | (is_beside & is_spoken)
        is_polite |= is_one | ~shares_entity(is_third)
        return np.asarray(is_sure | (m.may_be_polite & is_polite & (self.entity >= 0)))

    def may_link(self, anaphor: Array, candidate: Array) -> Array:
        """Which pairs a scorer should link. Voices are not its task, except as what binds a reflexive."""
        are_third = ~self.is_voiced[anaphor] & ~self.is_voiced[candidate]
        is_reflexive = self.markables.kind[anaphor] == Kind.REFLEXIVE
        return np.asarray(self.corefer(anaphor, candidate) & (are_third | is_reflexive))

    @cached_property
    def closest(self) -> Array:
        """For each markable, the coreferent one before it, or for a cataphor the one after it."""
        closest = np.full(len(self.markables), -1)
        for chain in self.chains:
            rows = sorted({mention.row for mention in chain if mention.row >= 0})
            if len(rows) > 1:
                closest[rows] = [rows[1], *rows[:-1]]
        return closest

    def of_pairs(self, pairs: Pairs, scheme: str) -> tuple[Array, Array]:
        """Which pairs are positive, and which are labelled at all."""
        anaphor, candidate = pairs.anaphor, pairs.candidate
        known = np.isin(self.status[anaphor], [Status.REFERS, Status.NON_REFERRING])
        if scheme == "closest":
            positive = self.closest[anaphor] == candidate
        elif scheme == "cotraining":  # pairs beyond the closest antecedent are left out
            closest = np.where(self.closest[anaphor] < anaphor, self.closest[anaphor], -1)
            positive, known = closest == candidate, known & (candidate >= closest)
        else:
            positive = self.may_link(anaphor, candidate)
            known &= ~self.is_open[candidate]
        if len(pairs):
            positive |= pairs.is_none & (run_sum(positive.astype(int), pairs.starts) == 0)
        return positive, known

    def intervenes(self, pairs: Pairs) -> Array:
        """Which candidates stand between their anaphor and its closest antecedent."""
        closest = self.closest[pairs.anaphor]
        first, last = np.minimum(closest, pairs.anaphor), np.maximum(closest, pairs.anaphor)
        return np.asarray((closest >= 0) & (first < pairs.candidate) & (pairs.candidate < last))
