"""The `[pairs]` section of a config."""

from dataclasses import field
from typing import Annotated, Literal

from pydantic import Field
from pydantic.dataclasses import dataclass

from ..errors import unknown_choice
from ..support.settings import STRICT


@dataclass(frozen=True, config=STRICT)
class PairSettings:
    """Which anaphors are resolved, and which candidates each is paired with."""

    kinds: list[str] = field(default_factory=lambda: ["personal", "possessive", "reflexive"])
    window: Annotated[int, Field(ge=0, le=10**6)] = 3
    max_candidates: Annotated[int, Field(ge=1, le=10_000)] = 400
    distant_names: Annotated[int, Field(ge=0, le=100)] = 2
    filter: str = "strict"
    labels: Literal["closest", "entity", "cotraining"] = "closest"
    gold_markables: bool = False

    @property
    def is_full(self) -> bool:
        """Whether this is a set-up for full coreference, which has more markables."""
        return not {"speaker", "adverb"}.isdisjoint(self.kinds)


def check_kinds(kinds: list[str], known: list[str]) -> None:
    """Refuse a kind of anaphor that is not among the known ones."""
    for kind in kinds:
        if kind not in known:
            raise unknown_choice("kind of pronoun", kind, known)
