"""The decoder `chains`: from left to right, each third person joins a whole entity that does not veto it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..candidates.filters import Reason
from ..candidates.ranking import Option, Ranking
from ..candidates.settings import PairSettings
from ..grammar.agreement import PLURAL
from ..grammar.clauses import Function
from ..grammar.persons import Person
from ..grammar.pronouns import NOUN_KINDS, Kind
from ..grammar.rivals import is_main_subject
from ..grammar.speech import may_address, never_meant, speakers_in_directions
from ..grammar.sureness import sureness
from ..grammar.turns import TurnKind
from ..support.registry import register
from .assembly import Decisions
from .calibration import Calibration
from .decoder import DecoderSettings
from .groups import members_by_rule, members_by_score
from .vetoes import Entities, PartialEntity

# A candidate with a smaller share is not looked at.
NEGLIGIBLE = 0.008
# A noun is new if all of its candidates together get less than this part of the threshold.
HOPELESS = 0.2
# The score of a link that grammar makes, such as that of a repeated name.
BY_GRAMMAR = 0.95
# A first name and a surname are joined for the rest of the text, so that takes more than the threshold.
TO_JOIN_NAMES = 0.8
# A vetoed share goes to the other candidates, but must not make a sure link of a hopeless one.
LEAST_LEFT = 0.03
# Whoever is talked of in a turn is seldom its speaker or addressee, who keep only so much of their share.
IF_PRESENT = 0.1
# A `Sie` that opens a sentence is polite where all third persons together get less than this.
POLITE_BELOW = 0.5


@register("decoder", "chains")
@dataclass(frozen=True)
class Chains:
    """A `Decoder` that finds whole entities, and groups whose members were named apart."""

    settings: DecoderSettings
    pairs: PairSettings
    weighs_none: ClassVar[bool] = True

    def decode(self, ranking: Ranking, calibration: Calibration, threshold: float) -> Decisions:
        """Build the entities of a batch from left to right."""
        return ChainsPass(ranking, calibration, threshold, self.settings).decide()


class ChainsPass:
    """One pass of the decoder through a batch."""

    def __init__(
        self, ranking: Ranking, calibration: Calibration, threshold: float, settings: DecoderSettings
    ) -> None:
        self.m = m = ranking.pairs.markables
        self.threshold, self._noun_threshold = threshold, max(threshold, settings.noun_threshold)
        self.entities, self.decided = Entities(m), Decisions()
        self._ranking, self._calibration = ranking, calibration
        self._kinds, self._is_noun = m.kind.tolist(), m.is_noun_phrase.tolist()
        self._may_address, self._never_meant = may_address(m).tolist(), never_meant(m)
        # These two grow: by each `es` or `darin` that finds no antecedent, and by each polite `Sie`.
        self._is_empty, self._is_third = m.is_no_entity.tolist(), (m.person == Person.THIRD).tolist()

    def decide(self) -> Decisions:
        """Link all anaphors of the ranking. Reflexives come last, since they follow what binds them."""
        m, pairs = self.m, self._ranking.pairs
        ranked = self._ranking.select(self._ranking.scores > NEGLIGIBLE).best_first()
        ranked |= {row: [Option(label, BY_GRAMMAR)] for row, label in speakers_in_directions(m).items()}
        by_grammar = self._joined_by_grammar()
        anaphors = pairs.anaphor[pairs.starts].tolist()
        for row in anaphors:
            if self._kinds[row] != Kind.REFLEXIVE:
                self._resolve(row, ranked.get(row, []), row in by_grammar)
        for row in anaphors:
            if self._kinds[row] == Kind.REFLEXIVE and row in ranked:
                self._bind(row, ranked[row][0])
        if self.threshold <= BY_GRAMMAR and m.full:
            for row, first in by_grammar.items():
                if m.function[row] != Function.APPOSITION:
                    self.decided.chosen[row] = [Option(first, BY_GRAMMAR)]
        self.decided.sets = [entity.rows for entity in self.entities.all() if self._finish(entity)]
        return self.decided

    def _joined_by_grammar(self) -> dict[int, int]:
        """Join repeated names and appositions, and give the first mention for each."""
        m, pairs, is_person = self.m, self._ranking.pairs, self.m.shared(sureness).is_person
        is_repeat = (m.identity[pairs.anaphor] == m.identity[pairs.candidate]) & ~pairs.is_none
        # The scorer judges a repeated name that is no person's, since `Kalium` is tagged like `Berlin`.
        judged = set(pairs.anaphor[is_repeat & (self._ranking.scores > 0)].tolist())
        joined = {
            row: first
            for row, first in m.same_by_grammar
            if row not in judged or is_person[row] or m.function[row] == Function.APPOSITION
        }
        for row, first in joined.items():
            self.entities.join(self.entities[row], self.entities[first])
        return joined

    def veto(self, row: int, entity: PartialEntity) -> Reason:
        """Why an anaphor cannot join an entity, or `Reason.KEPT`."""
        if self.entities.is_among_subjects(row, entity):
            return Reason.CO_ARGUMENT
        return self.entities.veto(self.entities[row], entity)

    def present_at(self, row: int) -> list[PartialEntity]:
        """The people whom an anaphor hardly means, since one of the two speaks or listens."""
        return [
            entity for other in self._never_meant.get(row, ()) if (entity := self.entities[other]).is_person
        ]

    def shares_by_entity(self, row: int, candidates: list[Option]) -> tuple[list[Option], float]:
        """The strongest mention of each entity with the entity's share, best first, and what vetoes took."""
        own, totals, strongest = self.entities[row], dict[PartialEntity, float](), dict[PartialEntity, int]()
        lost = 0.0
        for candidate, share in candidates:
            if not self._is_third[candidate]:
                self.decided.vetoes[row, candidate] = Reason.PERSON
                lost += share
            elif candidate > row and is_main_subject(self.m, row):
                self.decided.vetoes[row, candidate] = Reason.POSITION
            elif (entity := self.entities[candidate]) is not own and not self._is_empty[candidate]:
                totals[entity] = totals.get(entity, 0.0) + share
                strongest.setdefault(entity, candidate)
        present = self.present_at(row)
        for entity, candidate in strongest.items():
            if reason := self.veto(row, entity):
                self.decided.vetoes[row, candidate] = reason
                lost += totals.pop(entity)
            elif entity in present:
                lost += (1 - IF_PRESENT) * totals[entity]
                totals[entity] *= IF_PRESENT
        ordered = sorted(totals, key=totals.__getitem__, reverse=True)
        return [Option(strongest[entity], totals[entity]) for entity in ordered], lost

    def options(self, row: int, candidates: list[Option]) -> list[Option]:
        """The entities that an anaphor may join, with their calibrated scores."""
        shares, lost = self.shares_by_entity(row, candidates)
        scale, kind = 1 / max(1 - lost, LEAST_LEFT), self._kinds[row]
        return [Option(other, self._calibration(kind, min(share * scale, 1))) for other, share in shares]

    def _is_polite(self, row: int, candidates: list[Option]) -> bool:
        if not self._may_address[row]:
            return False
        group = (self._ranking.groups or {}).get(row)
        shares, _ = self.shares_by_entity(row, candidates)
        return sum(share for _, share in shares) + (group.score if group else 0) < POLITE_BELOW

    def _needed(self, row: int, entity: PartialEntity) -> float:
        needed = self._noun_threshold if self._kinds[row] in (*NOUN_KINDS, Kind.ADVERB) else self.threshold
        return max(needed, TO_JOIN_NAMES) if self.entities[row].is_named_apart_from(entity) else needed

    def _resolve(self, row: int, candidates: list[Option], is_repeat: bool) -> None:
        if self._is_noun[row] and sum(share for _, share in candidates) < self._noun_threshold * HOPELESS:
            candidates = []  # as most nouns are new, this saves much time
            if row not in (self._ranking.groups or ()):
                return
        is_polite = self._is_polite(row, candidates)
        options = self.decided.options[row] = [] if is_polite else self.options(row, candidates)
        target, score = options[0] if options else (row, 0.0)
        own, entity = self.entities[row], self.entities[target]
        is_linked = bool(options) and score >= self._needed(row, entity)
        if is_repeat and own.is_named_apart_from(entity):
            is_linked = False  # the first mention of the name has decided that
        if self._opens_group(row, score if is_linked else 0.0, is_polite):
            return
        if is_polite:
            self.decided.polite.add(row)
            self._is_third[row] = False
        elif is_linked:
            self.entities.join(own, entity)
            self.decided.chosen[row] = options
        elif self._kinds[row] == Kind.ADVERB:
            self._is_empty[row] = True

    def _opens_group(self, row: int, link_score: float, is_polite: bool) -> bool:
        m, entities, groups = self.m, self.entities, self._ranking.groups
        if m.likely[row] & PLURAL == 0 or m.is_coordination[row] or self._kinds[row] == Kind.RELATIVE:
            return False
        if is_polite and m.turn_kind[row] != TurnKind.NARRATION:
            return False
        group, members = (groups or {}).get(row), []
        if group and group.score >= max(link_score, self.threshold):
            members = members_by_score(group, entities)
        is_open = not link_score and m.is_personal_or_possessive[row] and m.likely[row] == PLURAL
        if len(members) < 2 and is_open and self.threshold < 1 and (group or groups is None):
            members = members_by_rule(m, row, entities)
        members = [member for member in members if not entities.are_rivals(entities[row], entities[member])]
        if len(members) > 1:
            self.decided.groups[row] = sorted(members)
            entities[row].natural, entities[row].members = PLURAL, tuple(members)
        return len(members) > 1

    def _bind(self, row: int, binder: Option) -> None:
        """A reflexive is no surer than the link of a pronoun that binds it."""
        chosen, score = self.decided.chosen, self._calibration(Kind.REFLEXIVE, binder.score)
        if binder.row in chosen and not self._is_noun[binder.row]:
            score = min(score, chosen[binder.row][0].score)
        self.decided.options[row] = [Option(binder.row, score)]
        is_empty = self.m.is_es[binder.row] and len(self.entities[binder.row].rows) == 1
        if score >= self.threshold and not is_empty:
            self.entities.join(self.entities[row], self.entities[binder.row])
            chosen[row] = self.decided.options[row]

    def _finish(self, entity: PartialEntity) -> bool:
        """Turn the link of an entity's first noun round, onto the cataphor. False for what is no entity."""
        m, chosen, rows = self.m, self.decided.chosen, np.sort(entity.rows)
        if len(nouns := rows[m.is_noun_phrase[rows]]):
            first = int(nouns[0])
            if taken := chosen.pop(first, None):
                for row in rows[rows < first].tolist():
                    chosen.setdefault(row, [Option(first, taken[0].score)])
            return True
        # An `es` or a plural `sie` that never meets a noun stands for a situation, or for people at large.
        is_vague = m.is_es[rows] | (m.is_personal_or_possessive[rows] & (m.likely[rows] == PLURAL))
        is_vague &= ~m.may_be_polite[rows]
        is_group = any(row in self.decided.groups for row in entity.rows)
        return is_group or not (is_vague[0] or (m.stands_alone[rows[0]] and m.kind[rows[0]] != Kind.NONE))
