"""The decoder `chains`: from left to right, each mention joins a whole entity that does not veto it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..candidates.filters import Reason
from ..candidates.ranking import Option, Ranking
from ..candidates.settings import PairSettings
from ..grammar.agreement import PLURAL
from ..grammar.clauses import Function
from ..grammar.pronouns import NOUN_KINDS, Kind
from ..grammar.sureness import sureness
from ..grammar.turns import spoken
from ..support.registry import register
from .assembly import Decisions, assemble
from .calibration import Calibration
from .decoder import DecoderSettings
from .doubts import Doubts
from .groups import members_by_rule, members_by_score
from .resolution import Resolution
from .vetoes import Entities, Growing

NEGLIGIBLE, HOPELESS = 0.008, 0.2
# The score of a link that grammar makes, such as that of a repeated name.
BY_GRAMMAR = 0.95
# Two people's names are joined for the rest of the text, so that takes more than the threshold.
TO_JOIN_NAMES = 0.8
# A vetoed share goes to the other candidates, but must not make a sure link of a hopeless one.
LEAST_LEFT = 0.03


@register("decoder", "chains")
@dataclass(frozen=True)
class Chains:
    """A `Decoder` that finds whole entities, and groups whose members were named apart."""

    settings: DecoderSettings
    pairs: PairSettings
    weighs_none: ClassVar[bool] = True

    def decode(self, ranking: Ranking, calibration: Calibration, threshold: float) -> Resolution:
        """See `Decoder`."""
        reading = _Reading(ranking, calibration, threshold, max(threshold, self.settings.noun_threshold))
        return assemble(ranking.pairs.markables, reading.decide())


class _Reading:
    """One pass through a batch."""

    def __init__(
        self, ranking: Ranking, calibration: Calibration, threshold: float, noun_threshold: float
    ) -> None:
        self._m = m = ranking.pairs.markables
        self._ranking, self._calibration = ranking, calibration
        self._threshold, self._noun_threshold = threshold, noun_threshold
        self._entities, self._decided = Entities(m), Decisions(weighed=ranking.weighed)
        self._kinds, self._identity = m.kind.tolist(), m.identity.tolist()
        self._is_noun, self._is_person = m.is_noun_phrase.tolist(), m.shared(sureness).is_person.tolist()
        self._spoken, self._doubts = spoken(m), Doubts(self._entities)
        # In prose it gains nothing sure.
        self._reconsiders = set(np.flatnonzero(m.is_pronoun & m.in_play).tolist()) - ranking.weighed
        self._is_empty = m.is_no_entity.tolist()  # grows by each `es` or `darin` that finds no antecedent

    def decide(self) -> Decisions:
        m, pairs = self._m, self._ranking.pairs
        ranked = self._ranking.select(self._ranking.scores > NEGLIGIBLE).best_first()
        is_repeat = (m.identity[pairs.anaphor] == m.identity[pairs.candidate]) & ~pairs.is_none
        # The scorer judges a repeated name that is no person's, since `Kalium` is tagged like `Berlin`.
        judged = set(pairs.anaphor[is_repeat & (self._ranking.scores > 0)].tolist())
        ranked |= {row: [Option(heading, BY_GRAMMAR)] for row, heading in self._spoken.by_self.items()}
        by_grammar = {
            row: first
            for row, first in m.same_by_grammar
            if row not in judged or self._is_person[row] or m.function[row] == Function.APPOSITION
        }
        for row, first in by_grammar.items():
            self._entities.join(self._entities[row], self._entities[first])
        anaphors = pairs.anaphor[pairs.starts].tolist()
        for row in anaphors:
            if self._kinds[row] != Kind.REFLEXIVE:
                self._resolve(row, ranked.get(row, []), row in by_grammar)
        for row in anaphors:
            if self._kinds[row] == Kind.REFLEXIVE and row in ranked:
                self._bind(row, ranked[row][0])
        if self._threshold <= BY_GRAMMAR and m.full:
            for row, first in by_grammar.items():
                if m.function[row] != Function.APPOSITION:
                    self._decided.chosen[row] = [Option(first, BY_GRAMMAR)]
        self._decided.sets = [entity.rows for entity in self._entities.all() if self._finish(entity)]
        return self._decided

    def _is_polite(self, row: int, entity: Growing) -> bool:
        """Whether a `Sie` that opens a sentence would address this entity."""
        m = self._m
        return bool(m.may_be_polite[row]) and entity.addressed_in == m.parse.voices[m.head[row]]

    def _options(self, row: int, candidates: list[Option]) -> list[Option]:
        """The strongest mention of each entity that is not vetoed, with the entity's calibrated share."""
        own, totals, strongest = self._entities[row], dict[Growing, float](), dict[Growing, int]()
        for candidate, share in candidates:
            entity = self._entities[candidate]
            if entity is not own and not self._is_empty[candidate]:
                totals[entity] = totals.get(entity, 0.0) + share
                strongest.setdefault(entity, candidate)
        lost = 0.0
        for entity, candidate in strongest.items():
            if reason := self._veto(row, own, entity):
                self._decided.vetoes[row, candidate] = reason
                lost += totals.pop(entity)
        ordered = sorted(totals, key=totals.__getitem__, reverse=True)
        if row in self._ranking.weighed:
            return [Option(strongest[e], round(min(totals[e], 1), 4)) for e in ordered]
        scale = 1 / max(1 - lost, LEAST_LEFT)
        return [
            Option(strongest[e], self._calibration(self._kinds[row], min(totals[e] * scale, 1)))
            for e in ordered
        ]

    def _reconsidered(self, row: int, candidates: list[Option], options: list[Option]) -> list[Option]:
        """A pronoun leaves the entity of an earlier one where the doubts of both favour another."""
        passed_on = candidates if self._kinds[row] == Kind.RELATIVE else self._doubts.passed_on(candidates)
        weighed = options if passed_on == candidates else self._options(row, passed_on) or options
        self._doubts.keep(row, weighed)
        is_other = self._entities[weighed[0].row] is not self._entities[options[0].row]
        return weighed if is_other and weighed[0].score >= self._threshold else options

    def _veto(self, row: int, own: Growing, entity: Growing) -> Reason:
        heading = None if row in self._ranking.weighed else self._spoken.of_others.get(row)
        if heading is not None and self._entities[heading] is entity:
            return Reason.SPEAKS
        reason = self._entities.veto(own, entity)
        if reason == Reason.AGREEMENT and self._is_polite(row, entity):
            return Reason.KEPT
        if reason == Reason.AGREEMENT and self._is_noun[row] and self._is_only_polite(entity):
            return Reason.KEPT if own.is_person else reason  # Sie wirken müde, Frau Roth.
        return reason

    def _is_only_polite(self, entity: Growing) -> bool:
        return not entity.has_noun and bool(self._m.may_be_polite[entity.rows[-4:]].all())

    def _resolve(self, row: int, candidates: list[Option], is_repeat: bool) -> None:
        if self._is_noun[row] and sum(share for _, share in candidates) < self._noun_threshold * HOPELESS:
            candidates = []  # as most nouns are new, this saves much time
            if row not in (self._ranking.groups or ()):
                return
        own = self._entities[row]
        options = self._options(row, candidates)
        if row in self._reconsiders and options and options[0].score >= self._threshold:
            options = self._reconsidered(row, candidates, options)
        self._decided.options[row] = options
        target, score = options[0] if options else (row, 0.0)
        entity = self._entities[target]
        needed = self._noun_threshold if self._kinds[row] in (*NOUN_KINDS, Kind.ADVERB) else self._threshold
        if own.person_named and entity.person_named and own.person_named is not entity.person_named:
            needed = 2.0 if is_repeat else max(needed, TO_JOIN_NAMES)
        if self._opens_group(row, score if score >= needed else 0.0):
            return
        if not options or score < needed:
            self._is_empty[row] |= self._kinds[row] == Kind.ADVERB
            return
        if self._is_polite(row, entity) or (self._m.may_be_polite[row] and self._is_only_polite(entity)):
            self._decided.polite.add(row)
            own.natural = entity.natural
        elif own.has_noun and not entity.has_noun and self._entities.disagree(own, entity):
            self._decided.polite.update(entity.rows)
        self._entities.join(own, entity)
        self._decided.chosen[row] = options

    def _opens_group(self, row: int, link_score: float) -> bool:
        m, entities, groups = self._m, self._entities, self._ranking.groups
        if m.likely[row] & PLURAL == 0 or m.is_coordination[row] or self._kinds[row] == Kind.RELATIVE:
            return False
        group, members = (groups or {}).get(row), []
        if group and group.score >= max(link_score, self._threshold):
            members = members_by_score(group, entities)
        is_open = not link_score and m.is_personal_or_possessive[row] and m.likely[row] == PLURAL
        if len(members) < 2 and is_open and self._threshold < 1 and (group or groups is None):
            members = members_by_rule(m, row, entities)
        members = [member for member in members if not entities.are_rivals(entities[row], entities[member])]
        if len(members) > 1:
            self._decided.groups[row] = sorted(members)
            entities[row].natural = PLURAL
        return len(members) > 1

    def _bind(self, row: int, binder: Option) -> None:
        """A reflexive is no surer than the link of a pronoun that binds it."""
        chosen, score = self._decided.chosen, self._calibration(Kind.REFLEXIVE, binder.score)
        if binder.row in chosen and not self._is_noun[binder.row]:
            score = min(score, chosen[binder.row][0].score)
        self._decided.options[row] = [Option(binder.row, score)]
        is_empty = self._m.is_es[binder.row] and len(self._entities[binder.row].rows) == 1
        if score >= self._threshold and not is_empty:
            self._entities.join(self._entities[row], self._entities[binder.row])
            chosen[row] = self._decided.options[row]

    def _finish(self, entity: Growing) -> bool:
        """Turn the link of an entity's first noun round, onto the cataphor. False for what is no entity."""
        m, chosen, rows = self._m, self._decided.chosen, np.sort(entity.rows)
        if len(nouns := rows[m.is_noun_phrase[rows]]):
            first = int(nouns[0])
            if taken := chosen.pop(first, None):
                for row in rows[rows < first].tolist():
                    chosen.setdefault(row, [Option(first, taken[0].score)])
            return True
        # An `es` or a plural `sie` that never meets a noun stands for a situation, or for people at large.
        is_vague = m.is_es[rows] | (m.is_personal_or_possessive[rows] & (m.likely[rows] == PLURAL))
        is_vague &= ~m.may_be_polite[rows]
        is_group = any(row in self._decided.groups for row in entity.rows)
        return is_group or not (is_vague[0] or (m.stands_alone[rows[0]] and m.kind[rows[0]] != Kind.NONE))
