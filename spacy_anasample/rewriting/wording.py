"""The words for an entity, ready to be put into any case."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ..grammar.agreement import MASCULINE, NEUTER, PLURAL
from .declension import ARTICLES, STRONG, WEAK, Case, inflected_noun, name_in_genitive


class Wording(Protocol):
    """A name, a noun phrase or several of them."""

    @property
    def gender(self) -> int:
        """One gender, or the plural. 0 for a name, which needs none."""

    def in_case(self, case: Case) -> str:
        """The words in a case. Use `after_noun` for the genitive."""

    def before_noun(self) -> str | None:
        """As an owner in the place of an article (`Pauls`), if it can stand there."""

    def after_noun(self) -> str:
        """As an owner after what is owned: `des Arztes`, `von Paul`."""

    def as_apposition(self) -> str | None:
        """As a name after another noun (`Rheintal AG`), if it can stand there."""


@dataclass(frozen=True)
class Attribute:
    """A word before a noun. An adjective is given by its stem."""

    text: str
    inflects: bool

    def with_ending(self, ending: str) -> str:
        """The word as it stands in a phrase."""
        return self.text + ending if self.inflects else self.text


@dataclass(frozen=True)
class Name:
    """A `Wording` with no article."""

    words: tuple[str, ...]
    gender: int = 0
    is_proper: bool = True

    def in_case(self, case: Case) -> str:
        """See `Wording`."""
        title, *rest = self.words
        if rest and title in ("Herr", "Kollege", "Genosse") and case != Case.NOMINATIVE:
            title += "n"
        return " ".join([title, *rest])

    def before_noun(self) -> str | None:
        """See `Wording`."""
        is_plain = self.is_proper and self.words[-1][-1].islower() and len(self.words) <= 3
        return name_in_genitive(self.in_case(Case.GENITIVE)) if is_plain else None

    def after_noun(self) -> str:
        """See `Wording`."""
        return f"von {self.in_case(Case.DATIVE)}"

    def as_apposition(self) -> str | None:
        """See `Wording`."""
        is_addressed = self.words[0] in ("Herr", "Frau")
        return " ".join(self.words) if self.is_proper and not is_addressed else None


@dataclass(frozen=True)
class NounPhrase:
    """A `Wording` with the definite article, or an owner in its place."""

    gender: int
    attributes: tuple[Attribute, ...]
    noun: str  # the nominative, or the stem of a noun made of an adjective
    is_adjectival: bool = False
    tail: str = ""  # a name, a genitive or a preposition after the noun, with its space
    owner: str = ""  # `Annas`
    possessive: str = ""  # `mein`

    def in_case(self, case: Case) -> str:
        """See `Wording`."""
        gender, strong = self.gender, STRONG[self.gender][case]
        opening, ending = ARTICLES[gender][case], WEAK[gender][case]
        if self.owner:
            opening, ending = self.owner, strong
        elif self.possessive and ending == "e" and gender in (MASCULINE, NEUTER):  # mein alter Hund
            opening, ending = self.possessive, strong
        elif self.possessive:
            opening = self.possessive.replace("euer", "eur") + strong
        noun = self.noun + ending if self.is_adjectival else inflected_noun(self.noun, gender, case)
        return " ".join([opening, *(word.with_ending(ending) for word in self.attributes), noun]) + self.tail

    def before_noun(self) -> None:
        """See `Wording`."""

    def after_noun(self) -> str:
        """See `Wording`."""
        return f"von {self.in_case(Case.DATIVE)}" if self.owner else self.in_case(Case.GENITIVE)

    def as_apposition(self) -> str | None:
        """See `Wording`."""
        is_bare = not (self.attributes or self.is_adjectival or self.owner or self.possessive)
        return self.noun + self.tail if is_bare else None

    def owned_by(self, owner: Wording) -> "NounPhrase | None":
        """`Annas Hund` or `der Hund der Ärztin`. None where a second genitive would follow the first."""
        if before := owner.before_noun():
            return replace(self, owner=before)
        return None if self.tail else replace(self, tail=f" {owner.after_noun()}")


@dataclass(frozen=True)
class Several:
    """A `Wording` of conjuncts."""

    parts: Sequence[Wording]
    gender: int = PLURAL

    def in_case(self, case: Case) -> str:
        """See `Wording`."""
        *first, last = (part.in_case(case) for part in self.parts)
        return f"{', '.join(first)} und {last}"

    def before_noun(self) -> None:
        """See `Wording`."""

    def after_noun(self) -> str:
        """See `Wording`."""
        has_genitive = not any(part.after_noun().startswith("von ") for part in self.parts)
        return self.in_case(Case.GENITIVE) if has_genitive else f"von {self.in_case(Case.DATIVE)}"

    def as_apposition(self) -> None:
        """See `Wording`."""
