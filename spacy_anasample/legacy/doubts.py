"""What a linked pronoun may stand for besides, so that its mistake need not spoil the chain after it."""

from ..candidates.ranking import Option
from ..decoding.vetoes import Entities, PartialEntity
from ..grammar.agreement import PLURAL

# Talk stays with people. That a pronoun is taken up again makes one thing so much less likely.
THING_GOES_ON = 0.4
MAX_DOUBTS, LEAST_SHARE = 8, 0.002


def _goes_on(entity: PartialEntity) -> float:
    return 1.0 if entity.is_person or not entity.has_noun or entity.allowed & PLURAL else THING_GOES_ON


class Doubts:
    """For each linked pronoun, a mention of each of its likely entities, with shares that add up to 1."""

    def __init__(self, entities: Entities) -> None:
        self._entities, self._of = entities, dict[int, list[Option]]()

    def keep(self, pronoun: int, options: list[Option]) -> None:
        """Remember the best options of a pronoun."""
        weights = [(row, score * _goes_on(self._entities[row])) for row, score in options[:MAX_DOUBTS]]
        least = LEAST_SHARE * sum(weight for _, weight in weights)
        weights = [(row, weight) for row, weight in weights if weight > least]
        if total := sum(weight for _, weight in weights):
            self._of[pronoun] = [Option(row, weight / total) for row, weight in weights]

    def passed_on(self, candidates: list[Option]) -> list[Option]:
        """The candidates, best first, with each linked pronoun replaced by what it may stand for.

        If `er` is 0.6 `Hut` and 0.4 `Paul`, the candidates 0.7 `er` and 0.3 `Paul` give 0.58 to `Paul`.
        """
        shares: dict[int, float] = {}
        for candidate, share in candidates:
            for row, part in self._of.get(candidate, ((candidate, 1.0),)):
                shares[row] = shares.get(row, 0.0) + share * part
        return [Option(row, shares[row]) for row in sorted(shares, key=shares.__getitem__, reverse=True)]
