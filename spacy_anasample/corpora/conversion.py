"""What a reader is given, and where it notes what it could not use."""

from collections import Counter
from dataclasses import dataclass, field

from spacy.language import Language

from ..pipelines import DEFAULT_PIPELINE, parser


@dataclass
class Conversion:
    """The settings of one reading of corpora, and its counts."""

    pipeline: str = DEFAULT_PIPELINE
    predict_syntax: bool = False
    level: str | None = None  # of MMAX2
    formats: Counter[str] = field(default_factory=Counter)
    relations: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)

    @property
    def nlp(self) -> Language:
        """The pipeline, loaded on first use."""
        return parser(self.pipeline)
