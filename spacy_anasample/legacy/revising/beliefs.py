"""Which entity each pronoun of a play stands for, going by a ranking of single mentions."""

from dataclasses import dataclass

import numpy as np

from ...candidates.ranking import Option, Ranking
from ...grammar.agreement import PLURAL
from ...grammar.markables import Markables
from ...grammar.sureness import sureness
from ...support.arrays import Array
from ..plays import in_play, spoken
from ..shares import Shares, passed_on

NEGLIGIBLE = 0.001


@dataclass
class Belief:
    """The shares of one pronoun's candidates, added up by entity."""

    total: Shares
    by_nouns: Shares
    by_speaker: Shares  # through an `ich`
    by_like_pronouns: Shares  # through those that agree with it
    no_antecedent: float
    group: float
    # The shares that lead to no noun, such as that of a polite `Ihnen` or of a pronoun for a group.
    nameless: list[Option]

    @property
    def unnamed(self) -> float:
        """How likely the pronoun leads to no noun."""
        return self.no_antecedent + self.group + sum(share for _, share in self.nameless)


def entities_of(m: Markables) -> Array:
    """For each noun and each spoken `ich`, the first mention that is surely the same. Otherwise -1."""
    entities, by_self = np.where(m.is_noun_phrase, m.identity, -1), spoken(m).by_self
    entities[list(by_self)] = entities[list(by_self.values())]
    return entities


def can_only_address(m: Markables, pronoun: int, noun: int) -> bool:
    """Whether a `Sie` that opens a sentence would have to be polite to stand for a noun."""
    values = m.shared(sureness).values
    return bool(m.may_be_polite[pronoun] and not values[noun] & (values[pronoun] | PLURAL))


def beliefs_of(ranking: Ranking, entities: list[int]) -> dict[int, Belief]:
    """The belief of each pronoun of a play, in text order.

    If `er` is 0.9 `Paul`, and `ihn` is 0.5 `er` and 0.2 `Paul`, then `ihn` is 0.65 `Paul`, 0.2 by nouns.
    """
    m = ranking.pairs.markables
    ranking = ranking.select((m.is_pronoun & m.shared(in_play))[ranking.pairs.anaphor])
    groups, nones = ranking.groups or {}, ranking.select(ranking.pairs.is_none)
    candidates, beliefs = ranking.select(ranking.scores > NEGLIGIBLE / 2).best_first(), dict[int, Belief]()

    def meaning(candidate: int, pronoun: int) -> list[tuple[int, float]]:
        onward = beliefs[candidate].total if candidate in beliefs else {entities[candidate]: 1.0}
        return [
            (entity, part)
            for entity, part in onward.items()
            if entity >= 0 and part > NEGLIGIBLE and not can_only_address(m, pronoun, entity)
        ]

    for row, no_antecedent in zip(nones.pairs.anaphor.tolist(), nones.scores.tolist(), strict=True):
        own = candidates.get(row, [])
        meanings = {c.row: meaning(c.row, row) for c in own}
        named = {candidate: sum(part for _, part in meant) for candidate, meant in meanings.items()}
        pronouns, others = [c for c in own if c.row in beliefs], [c for c in own if c.row not in beliefs]
        beliefs[row] = Belief(
            total=passed_on(own, meanings),
            by_nouns=passed_on((c for c in others if m.is_noun_phrase[c.row]), meanings),
            by_speaker=passed_on((c for c in others if not m.is_noun_phrase[c.row]), meanings),
            by_like_pronouns=passed_on((c for c in pronouns if m.likely[c.row] & m.likely[row]), meanings),
            no_antecedent=no_antecedent,
            group=groups[row].score if row in groups else 0.0,
            nameless=[Option(candidate, share * max(1 - named[candidate], 0)) for candidate, share in own],
        )
    return beliefs
