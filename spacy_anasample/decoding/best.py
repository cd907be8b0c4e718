"""The decoder of Wunsch, Kübler and Cantrell (2009): each anaphor takes its best candidate."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..candidates.ranking import Option, Ranking
from ..candidates.settings import PairSettings
from ..grammar.persons import Person
from ..grammar.pronouns import Kind
from ..support.partition import disjoint_sets
from ..support.registry import register
from .assembly import Decisions
from .calibration import Calibration
from .decoder import DecoderSettings


def link_best(ranking: Ranking, calibration: Calibration, threshold: float) -> Decisions:
    """Give each anaphor its best candidate that reaches the threshold and closes no cycle."""
    m = ranking.pairs.markables
    is_reflexive = m.kind[ranking.pairs.anaphor] == Kind.REFLEXIVE
    ranking = ranking.select(is_reflexive | (m.person[ranking.pairs.candidate] == Person.THIRD))
    kinds, is_noun = m.kind.tolist(), m.is_noun_phrase.tolist()
    entities = disjoint_sets(m.same_by_grammar, range(len(m)))
    scores = map(calibration, m.kind[ranking.pairs.anaphor].tolist(), ranking.scores.tolist())
    ranked = Ranking(ranking.pairs, np.fromiter(scores, float)).best_first()
    chosen: dict[int, list[Option]] = {}
    # Reflexives come last: they are no surer than the link of a pronoun that binds them.
    for anaphor in sorted(ranked, key=lambda row: kinds[row] == Kind.REFLEXIVE):
        options = [
            option
            for option in ranked[anaphor]
            if is_noun[anaphor] or not entities.connected(anaphor, option.row)
        ]
        if options and options[0].score >= threshold:
            target = options[0].row
            if kinds[anaphor] == Kind.REFLEXIVE and target in chosen:
                options = [Option(row, min(score, chosen[target][0].score)) for row, score in options]
            entities.merge(anaphor, target)
            chosen[anaphor] = options
    return Decisions([sorted(rows) for rows in entities.subsets() if len(rows) > 1], chosen, ranked)


@register("decoder", "best")
@dataclass(frozen=True)
class Best:
    """A `Decoder` that goes by the scores of single pairs."""

    settings: DecoderSettings
    pairs: PairSettings
    weighs_none: ClassVar[bool] = False

    def decode(self, ranking: Ranking, calibration: Calibration, threshold: float) -> Decisions:
        """Link each anaphor to its best candidate."""
        return link_best(ranking, calibration, threshold)
