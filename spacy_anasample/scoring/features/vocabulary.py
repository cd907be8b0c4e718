"""The word lists that give the feature columns their meaning. Each model keeps its own."""

from dataclasses import dataclass, fields

from ...grammar.words import word_list


@dataclass(frozen=True)
class Vocabulary:
    """The word lists that a feature set may use. In the first two, a word's place is its category."""

    prepositions: list[str]
    verbs_of_es: list[str]
    speech_verbs: list[str]
    first_person: list[str]

    @classmethod
    def current(cls) -> "Vocabulary":
        """The lists of `words.toml`, for a new model."""
        return cls(*(word_list(field.name) for field in fields(cls)))
