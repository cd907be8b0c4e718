"""What every scorer offers."""

from typing import Any, NamedTuple, Protocol

from ..candidates.pairs import Pairs
from ..candidates.ranking import Ranking


class Stored(NamedTuple):
    """A scorer as it lies in a model folder. `spacy_anasample.scorer.NAME` is the function that reads it."""

    description: dict[str, Any]  # goes into `model.json`
    files: dict[str, bytes]
    name: str = ""  # where it is not that of the set-up's scorer


class Scorer(Protocol):
    """Gives each candidate pair a score from 0 to 1."""

    def score(self, pairs: Pairs) -> Ranking:
        """The pairs with their scores. A scorer may leave out those that it finds hopeless."""

    def stored(self) -> Stored:
        """All that is needed to make this scorer again."""
