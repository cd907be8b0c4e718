"""What a reader of a play remembers at each pronoun: who spoke, who was named, and who was meant."""

from collections import defaultdict, deque
from collections.abc import Iterable
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from ...grammar.markables import Markables
from ...grammar.speech import vocatives
from ...grammar.sureness import sureness
from ..fading import fading
from ..plays import turns_of
from ..shares import Shares
from .beliefs import NEGLIGIBLE, Belief

# An earlier pronoun counts for less by a factor of e after this many words.
SHORT_MEMORY, LONG_MEMORY = 25, 300
PRONOUNS_KEPT, PEOPLE_KEPT = 60, 30
# So many entities are recalled by each way, and may lie far outside the encoder's window.
RECALLED = 3


class PronounCounts(NamedTuple):
    """Fading counts of the earlier pronouns for each entity. All but the last agree with the present one."""

    recent: Shares
    older: Shares
    in_same_manner: Shares  # by the same speaker, and likewise in speech, in a direction or as an address
    disagreeing: Shares


class Memory:
    """Remembers the nouns and pronouns of one Doc, which it is given in text order."""

    def __init__(self, m: Markables, entities: list[int]) -> None:
        self._m, self._entities, self._turns = m, entities, m.shared(turns_of)
        # For each entity its latest noun, and its latest of three sorts. The newest entry comes last.
        self.named, self.speaking, self.addressed, self.spoken_of = (dict[int, int]() for _ in range(4))
        self._pronouns = deque[tuple[int, int, object, list[tuple[int, float]]]](maxlen=PRONOUNS_KEPT)

    def note_noun(self, row: int) -> None:
        """Remember a noun phrase."""
        m, entity = self._m, self._entities[row]
        self.named[entity] = row
        if self._turns.is_heading[row]:
            latest = self.speaking
        elif m.shared(vocatives)[row]:
            latest = self.addressed
        elif m.shared(sureness).is_person[row] or m.is_human[row]:
            latest = self.spoken_of
        else:
            return
        latest.pop(entity, None)
        latest[entity] = row

    def note_pronoun(self, row: int, belief: Belief) -> None:
        """Remember what a pronoun may stand for."""
        shares = [(entity, share) for entity, share in belief.total.items() if share > 2 * NEGLIGIBLE]
        self._pronouns.append(
            (int(self._m.position[row]), int(self._m.likely[row]), self._manner(row), shares)
        )

    def _manner(self, row: int) -> object:
        turns = self._turns
        speaker = self._entities[turns.heading[row]] if turns.heading[row] >= 0 else -1
        return speaker, bool(turns.in_direction[row]), bool(turns.has_odd_capital[row])

    def counts_at(self, row: int) -> PronounCounts:
        """The fading counts of the earlier pronouns, as seen from this one."""
        counts = PronounCounts(*(defaultdict(float) for _ in PronounCounts._fields))
        own_manner = self._manner(row)
        own_position, own_values = int(self._m.position[row]), int(self._m.likely[row])
        for position, values, manner, shares in self._pronouns:
            fast, slow = fading(own_position - position, SHORT_MEMORY, LONG_MEMORY)
            for entity, share in shares:
                if values & own_values:
                    counts.recent[entity] += share * fast
                    counts.older[entity] += share * slow
                    counts.in_same_manner[entity] += share * slow if manner == own_manner else 0
                else:
                    counts.disagreeing[entity] += share * slow
        return counts

    def recalled(self, row: int, counts: PronounCounts) -> Iterable[int]:
        """The entities most talked of, the last speakers, and the last people named who agree."""
        likely = self._m.likely
        people = islice(reversed(self.spoken_of.items()), PEOPLE_KEPT)
        yield from nlargest(RECALLED, counts.older, key=counts.older.__getitem__)
        yield from islice(reversed(self.speaking), RECALLED + 1)
        yield from islice((entity for entity, noun in people if likely[noun] & likely[row]), RECALLED)
