"""The word lists of `words.toml` and `first_names.toml`."""

import tomllib
from pathlib import Path

_LISTS = {
    name: words
    for file in ("words.toml", "first_names.toml")
    for name, words in tomllib.loads(Path(__file__).with_name(file).read_text(encoding="utf-8")).items()
}

WORDS: dict[str, frozenset[str]] = {name: frozenset(words.split()) for name, words in _LISTS.items()}


def word_list(name: str) -> list[str]:
    """One of the lists, in the order of the file."""
    words: list[str] = _LISTS[name].split()
    return words
