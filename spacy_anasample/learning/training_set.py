"""What a trainer is given, and what it gives back."""

import hashlib
import zlib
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

# So many texts or links earn the full learning rate for a model that is trained further.
ENOUGH_TEXTS, ENOUGH_LINKS = 100, 1000


class Trained(NamedTuple):
    """What a trainer returns."""

    scorer: Scorer
    unseen: Ranking | None  # scores of pairs that were held out, to calibrate on
    summary: dict[str, Any]


@dataclass(frozen=True)
class TrainingSet:
    """What a trainer learns from: gold Docs, with the set-up to train in."""

    docs: Sequence[Doc]
    setup: Setup
    checkpoint: Path | None = None
    start: Scorer | None = None  # to go on from
    inputs: Sequence[Doc] | None = None  # for each gold Doc, the parse to learn from if not its own

    @property
    def seed(self) -> int:
        """The seed of the set-up."""
        return self.setup.training.seed

    @property
    def summary(self) -> dict[str, Any]:
        """The size of the data, and a checksum of its texts and labels."""
        digest = hashlib.sha256(self.labels.entity.tobytes() + self.labels.status.tobytes())
        for doc in self.docs:
            digest.update(doc.to_array("ORTH").tobytes())
        tokens = self.labels.markables.parse.size
        return {"documents": len(self.docs), "tokens": tokens, "sha256": digest.hexdigest()}

    @cached_property
    def labels(self) -> Labels:
        """The markables of all Docs, with what the corpus says of them."""
        if not self.docs:
            raise AnasampleError("The corpus has no documents.")
        span_key = gold.MARKABLES if self.setup.pairs.gold_markables else None
        return Labels(Markables(self.inputs or self.docs, span_key, full=self.setup.pairs.is_full), self.docs)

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

    def rate_share(self, pairs: Pairs) -> float:
        """The share of its learning rate that some pairs earn. A few texts would only shake a model up."""
        positive, known = self.labels.of_pairs(pairs, self.setup.pairs.labels)
        linked = np.unique(pairs.anaphor[positive & known & ~pairs.is_none])
        texts = len(np.unique(pairs.markables.doc[linked]))
        return min(max(texts / ENOUGH_TEXTS, len(linked) / ENOUGH_LINKS), 1) ** 2

    def held_out(self, parts: int) -> Array:
        """The markables of one part in so many, by a hash of their source."""
        sources = (str(gold.about(doc).get("source", number)) for number, doc in enumerate(self.docs))
        flags = np.array([is_held_out(source, parts) for source in sources])
        return np.asarray(flags[self.labels.markables.doc])

    def folds(self, count: int) -> Array:
        """Each markable's fold. A tiny corpus is divided by sentences."""
        m = self.labels.markables
        if len(self.docs) < 2 * count:
            return np.asarray(m.sentence % count)
        return np.asarray(folds_by_source(self.docs, count, self.setup.training.seed)[m.doc])


def is_held_out(source: str, parts: int) -> bool:
    """Whether a source falls into the first of so many parts."""
    return zlib.crc32(source.encode("utf-8", "replace")) % parts == 0


def folds_by_source(docs: Sequence[Doc], count: int, seed: int, fewest_sources: int | None = None) -> Array:
    """Each Doc's fold. Texts of one source stay together where there are enough sources."""
    sources = [gold.about(doc).get("source", str(number)) for number, doc in enumerate(docs)]
    distinct, numbers = np.unique(sources, return_inverse=True)
    if len(distinct) < (fewest_sources or 2 * count):
        numbers = np.arange(len(docs))
    folds: Array = np.random.default_rng(seed).permutation(numbers.max() + 1)[numbers] % count
    return folds
