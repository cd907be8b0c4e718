"""Which entity each pronoun of a play stands for, going by a ranking of single mentions."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ...candidates.ranking import Option, Ranking
from ...grammar.agreement import PLURAL
from ...grammar.markables import Markables
from ...grammar.sureness import sureness
from ...support.arrays import Array
from ..plays import in_play, spoken

NEGLIGIBLE = 0.001
Shares = defaultdict[int, float]  # by entity


def _shares() -> Shares:
    return defaultdict(float)


@dataclass
class Belief:
    """The shares of one pronoun's candidates, added up by entity."""

    total: Shares = field(default_factory=_shares)
    by_nouns: Shares = field(default_factory=_shares)
    by_speaker: Shares = field(default_factory=_shares)  # through an `ich`
    by_like_pronouns: Shares = field(default_factory=_shares)  # through those that agree with it
    no_antecedent: float = 0.0
    group: float = 0.0
    # The shares that lead to no noun, such as that of a polite `Ihnen` or of a pronoun for a group.
    nameless: list[Option] = field(default_factory=list)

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
    """For the pronouns of plays, in text order.

    If `er` is 0.9 `Paul`, and `ihn` is 0.5 `er` and 0.2 `Paul`, then `ihn` is 0.65 `Paul`, 0.2 by nouns.
    """
    m = ranking.pairs.markables
    ranking = ranking.select((m.is_pronoun & m.shared(in_play))[ranking.pairs.anaphor])
    groups, nones = ranking.groups or {}, ranking.select(ranking.pairs.is_none)
    candidates, beliefs = ranking.select(ranking.scores > NEGLIGIBLE / 2).best_first(), dict[int, Belief]()
    for row, no_antecedent in zip(nones.pairs.anaphor.tolist(), nones.scores.tolist(), strict=True):
        belief = Belief(no_antecedent=no_antecedent, group=groups[row].score if row in groups else 0.0)
        for candidate, share in candidates.get(row, ()):
            if candidate in beliefs:
                onward: Mapping[int, float] = beliefs[candidate].total
                way = belief.by_like_pronouns if m.likely[candidate] & m.likely[row] else _shares()
            else:
                onward = {entities[candidate]: 1.0} if entities[candidate] >= 0 else {}
                way = belief.by_nouns if m.is_noun_phrase[candidate] else belief.by_speaker
            named = 0.0
            for entity, part in onward.items():
                if part > NEGLIGIBLE and not can_only_address(m, row, entity):
                    named += part
                    belief.total[entity] += share * part
                    way[entity] += share * part
            belief.nameless.append(Option(candidate, share * max(1 - named, 0)))
        beliefs[row] = belief
    return beliefs
