"""What a linked pronoun may stand for besides, so that its mistake need not spoil the chain after it."""

from ..candidates.ranking import Option
from ..decoding.vetoes import Entities, PartialEntity
from ..grammar.agreement import PLURAL
from .shares import passed_on

# A pronoun that is taken up again mostly stands for a person, so a single thing counts for only this much.
WEIGHT_OF_THING = 0.4
MAX_ALTERNATIVES, LEAST_SHARE = 8, 0.002


def _weight(entity: PartialEntity) -> float:
    return 1.0 if entity.is_person or not entity.has_noun or entity.allowed & PLURAL else WEIGHT_OF_THING


class Alternatives:
    """For each linked pronoun, a mention of each of its likely entities, with shares that add up to 1."""

    def __init__(self, entities: Entities) -> None:
        self._entities, self._of = entities, dict[int, list[Option]]()

    def keep(self, pronoun: int, options: list[Option]) -> None:
        """Remember the best options of a pronoun."""
        weights = [(row, score * _weight(self._entities[row])) for row, score in options[:MAX_ALTERNATIVES]]
        least = LEAST_SHARE * sum(weight for _, weight in weights)
        weights = [(row, weight) for row, weight in weights if weight > least]
        if total := sum(weight for _, weight in weights):
            self._of[pronoun] = [Option(row, weight / total) for row, weight in weights]

    def replaced(self, candidates: list[Option]) -> list[Option]:
        """The candidates, best first, with each linked pronoun replaced by what it may stand for."""
        shares = passed_on(candidates, self._of)
        return [Option(row, shares[row]) for row in sorted(shares, key=shares.__getitem__, reverse=True)]
