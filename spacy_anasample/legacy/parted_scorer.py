"""The feature scorer of model folders up to version 5: it has parts for nouns and plays, and two passes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..candidates.pairs import Pairs, filtered_pairs
from ..candidates.ranking import Ranking
from ..candidates.settings import PairSettings
from ..errors import AnasampleError
from ..scoring.feature_scorer import FeatureScorer, Refit
from ..scoring.scorer import Stored
from ..support.arrays import from_npz, to_npz, with_prefix
from ..support.registry import register
from .features.history import add_history
from .plays import in_play
from .shares import shortlist

NAME = "legacy.features"
MAIN, NOUNS = "weights", "nouns"  # the parts, by the names of their files
IN_PLAYS = "-in-plays"  # ends the name of a part that takes another's place in plays
# Behind the filter `sure`, the pronouns of plays get so many times the reach.
PLAY_STRETCH = 3


@dataclass(frozen=True)
class Part:
    """The scorers for some kinds of anaphor. A second sees only the entities that the first found likely."""

    passes: list[FeatureScorer]
    filter: str

    def score(self, pairs: Pairs) -> Ranking:
        """The scores of the last pass."""
        ranking = self.passes[0].score(pairs)
        for scorer in self.passes[1:]:
            likely, direct = shortlist(ranking, self.filter)
            table = scorer.features.table(likely.pairs)
            add_history(table, likely.pairs, likely.scores, direct)
            ranking = scorer.score_table(likely.pairs, table)
        return ranking

    def description(self) -> dict[str, Any]:
        """All that is stored but the weights."""
        return {"filter": self.filter, "passes": [scorer.description() for scorer in self.passes]}

    def file(self) -> bytes:
        """The weights, of which `0.2.bias` belongs to pass 0 and classifier 2."""
        return to_npz(
            {
                f"{number}.{key}": array
                for number, scorer in enumerate(self.passes)
                for key, array in scorer.arrays().items()
            }
        )

    @classmethod
    def restored(cls, description: dict[str, Any], file: bytes) -> Self:
        """The part that has this `description` and this `file`."""
        arrays = from_npz(file)
        passes = [
            FeatureScorer.of(described, with_prefix(arrays, f"{number}."))
            for number, described in enumerate(description["passes"])
        ]
        if not passes:
            raise ValueError("it has no classifier")
        return cls(passes, description["filter"])


def _joined(pairs: Pairs, rankings: Sequence[Ranking]) -> Ranking:
    if not rankings:
        return Ranking(pairs, np.zeros(len(pairs))).select(np.arange(0))
    columns = [(ranking.pairs.anaphor, ranking.pairs.candidate, ranking.scores) for ranking in rankings]
    anaphor, candidate, scores = map(np.concatenate, zip(*columns, strict=True))
    return Ranking(Pairs(pairs.markables, anaphor, candidate), scores).select(anaphor.argsort(kind="stable"))


@dataclass(frozen=True)
class PartedScorer:
    """A `Scorer` with a part for pronouns, and perhaps parts for the other kinds of mention and for plays."""

    parts: dict[str, Part]
    reach: dict[str, Any]  # the `window`, `max_candidates` and `filter` of its set-up

    def _divided(self, pairs: Pairs) -> list[tuple[str, Pairs]]:
        """The pairs for each part. A scorer with no parts for plays reads them as it does any text."""
        m = pairs.markables
        is_noun, is_play = (~m.is_pronoun & m.full)[pairs.anaphor], m.shared(in_play)[pairs.anaphor]
        divided = []
        for name, is_own in ((MAIN, ~is_noun), (NOUNS, is_noun)):
            if name + IN_PLAYS in self.parts:
                divided += [(name, is_own & ~is_play), (name + IN_PLAYS, is_own & is_play)]
            else:
                divided.append((name, is_own))
        return [(name, pairs.select(rows)) for name, rows in divided if name in self.parts and rows.any()]

    def _stretched(self, pairs: Pairs) -> Pairs:
        m = pairs.markables
        is_stretched = m.shared(in_play) & m.is_personal_or_possessive
        if self.reach["filter"] != "sure" or not is_stretched[pairs.anaphor].any():
            return pairs
        reach = {key: PLAY_STRETCH * self.reach[key] for key in ("window", "max_candidates")}
        rows = np.unique(pairs.anaphor[is_stretched[pairs.anaphor]])
        settings = PairSettings(filter="sure", **reach)
        return pairs.union(filtered_pairs(m, settings, rows, with_none=bool(pairs.is_none.any())))

    def score(self, pairs: Pairs) -> Ranking:
        """See `Scorer`."""
        divided = self._divided(self._stretched(pairs))
        return _joined(pairs, [self.parts[name].score(own) for name, own in divided])

    def refitted(self, pairs: Pairs, refit: Refit) -> Self:
        """See `Refittable`. The parts for plays stay as they are."""
        parts = dict(self.parts)
        for name, own in self._divided(pairs):
            if len(parts[name].passes) > 1:
                raise AnasampleError("A model with two passes cannot be trained further. Start from default.")
            if not name.endswith(IN_PLAYS):
                parts[name] = replace(parts[name], passes=[refit(parts[name].passes[0], own)])
        return replace(self, parts=parts)

    def stored(self) -> Stored:
        """See `Scorer`. Each part has a file."""
        described = {name: part.description() for name, part in self.parts.items()}
        files = {f"{name}.npz": part.file() for name, part in self.parts.items()}
        return Stored({"parts": described, "reach": self.reach}, files, NAME)


@register("scorer", NAME)
def restore_parts(stored: Stored) -> PartedScorer:
    """The scorer that a model folder holds."""
    described = stored.description["parts"].items()
    parts = {name: Part.restored(part, stored.files[f"{name}.npz"]) for name, part in described}
    return PartedScorer(parts, stored.description["reach"])
