"""What a trainer is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..candidates.pairs import Pairs, filtered_pairs
from ..candidates.ranking import Ranking
from ..corpora import gold
from ..errors import AnasampleError
from ..grammar.markables import Markables
from ..grammar.pronouns import KINDS, Kind
from ..model.config import Setup
from ..scoring.scorer import Scorer
from ..support.arrays import Array
from .labels import Labels


class Trained(NamedTuple):
    """The result of `spacy_anasample.trainer.NAME`."""

    scorer: Scorer
    unseen: Ranking | None  # scores of pairs that were held out, to calibrate on
    summary: dict[str, Any]


@dataclass(frozen=True)
class Lesson:
    """Gold Docs and a set-up."""

    docs: Sequence[Doc]
    setup: Setup
    checkpoint: Path | None = None

    @cached_property
    def labels(self) -> Labels:
        """The markables of all Docs, with what the corpus says of them."""
        if not self.docs:
            raise AnasampleError("The corpus has no documents.")
        span_key = gold.MARKABLES if self.setup.pairs.gold_markables else None
        return Labels(Markables(self.docs, span_key), self.docs)

    def pairs(self) -> Pairs:
        """The pairs that pass the filter, for the kinds of anaphor that each Doc labels."""
        m, settings = self.labels.markables, self.setup.pairs
        pairs = filtered_pairs(m, settings, with_none=self.setup.make_decoder().weighs_none)
        positive, known = self.labels.of_pairs(pairs, settings.labels)
        if not (positive & known & ~pairs.is_none).any():
            raise AnasampleError(
                f"The corpus has no link to learn from ({', '.join(settings.kinds)}). "
                "Check it with `anasample convert`."
            )
        is_labelled = np.zeros((len(self.docs), len(KINDS)), dtype=bool)
        doc, kind = m.doc[pairs.anaphor], m.kind[pairs.anaphor]
        is_labelled[doc[known], kind[known]] = True
        # An unlabelled pronoun is kept only where it can pass on what it stands for to a labelled one.
        passes_on = is_labelled[doc, Kind.PERSONAL] & m.is_personal_or_possessive[pairs.anaphor]
        return pairs.select(is_labelled[doc, kind] | passes_on)

    def folds(self, count: int) -> Array:
        """Each markable's fold. A tiny corpus is divided by sentences."""
        m = self.labels.markables
        if len(self.docs) < 2 * count:
            return np.asarray(m.sentence % count)
        return np.asarray(folds_by_source(self.docs, count, self.setup.training.seed)[m.doc])


def folds_by_source(docs: Sequence[Doc], count: int, seed: int) -> Array:
    """Each Doc's fold. Texts of one source stay together where there are enough sources."""
    sources = [gold.about(doc).get("source", str(number)) for number, doc in enumerate(docs)]
    distinct, numbers = np.unique(sources, return_inverse=True)
    if len(distinct) < 2 * count:
        numbers = np.arange(len(docs))
    folds: Array = np.random.default_rng(seed).permutation(numbers.max() + 1)[numbers] % count
    return folds
