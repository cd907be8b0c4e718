"""What a reader is given, and where it notes what it could not use."""

from collections import Counter
from dataclasses import dataclass, field

from spacy.language import Language

from ..pipelines import DEFAULT_PIPELINE, parser


@dataclass
class Conversion:
    pipeline: str = DEFAULT_PIPELINE
    predict_syntax: bool = False
    formats: Counter[str] = field(default_factory=Counter)
    relations: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)

    @property
    def nlp(self) -> Language:
        return parser(self.pipeline)
