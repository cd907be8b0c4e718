"""The word lists of `words.toml`."""

import tomllib
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

WORDS: dict[str, frozenset[str]] = {name: frozenset(words.split()) for name, words in _LISTS.items()}


def word_list(name: str) -> list[str]:
    """One of the lists, in the order of the file."""
    words: list[str] = _LISTS[name].split()
    return words
