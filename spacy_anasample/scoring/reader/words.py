"""The words of a batch as the reader takes them: numbers in its vocabulary, and their places in the parse.

White space is left out. Word 0 stands for no word, as before the first of a Doc.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ...grammar.lexicon import lexicon
from ...grammar.markables import Markables
from ...grammar.parse import Parse
from ...grammar.turns import TurnKind
from ...support.arrays import Array, run_starts, spread

DEPENDENTS = 4
LONGEST_HEADING = 10
# Whether a word opens a sentence or a paragraph, the sort of its paragraph, and the kind of its turn.
LAYOUTS = 3 * 3 * 3


class Words(NamedTuple):
    """Each array has a row for each word."""

    entries: Array  # (words, 7), rows of the table of embeddings
    lexicon_rows: Array  # (words, 2), of the form and of the lemma
    neighbours: Array  # (words, 3 + DEPENDENTS): the word before, the word after, the head, some dependents


def symbols(parse: Parse) -> dict[str, Sequence[object]]:
    """What each token shows, by the name of the vocabulary that numbers it."""
    return {
        "forms": parse.lower,
        "endings": parse.words,
        "tags": parse.tags,
        "labels": parse.deps,
        "morphology": parse.morphs,
        "entities": parse.entities,
    }


def spelt(name: str, symbol: object) -> str:
    """A symbol as its vocabulary lists it. An ending also tells whether its word has a capital."""
    if isinstance(symbol, tuple):
        return "|".join(symbol)
    text = str(symbol)
    return ("^" if text[0].isupper() else "") + text[-3:].lower() if name == "endings" else text


class Numbering:
    """Gives symbols their rows in one table of embeddings. Each vocabulary has one for the unknown."""

    def __init__(self, vocabularies: Mapping[str, Iterable[str]]) -> None:
        self.unknown, self._rows, self.size = dict[str, int](), dict[str, dict[str, int]](), LAYOUTS
        for name, listed in vocabularies.items():
            self.unknown[name] = self.size
            self._rows[name] = {symbol: row for row, symbol in enumerate(listed, self.size + 1)}
            self.size += 1 + len(self._rows[name])

    def rows(self, name: str, column: Sequence[object]) -> Array:
        """The row of each symbol of a column."""
        known, unknown = self._rows[name], self.unknown[name]
        if name in ("endings", "morphology"):
            known = {symbol: known.get(spelt(name, symbol), unknown) for symbol in set(column)}  # type: ignore[misc]
        return np.fromiter(map(known.get, column, repeat(unknown)), np.int32, len(column))  # type: ignore[arg-type]


def paragraphs_of(m: Markables) -> Array:
    """The number of each token's paragraph. Cleaning leaves a line break only where it parts two."""
    opens = np.diff(m.parse.paragraphs, prepend=-1) > 0
    in_label = {label.speech + step for label in m.parse.labels for step in (0, 1)}
    opens[[first for first, _ in m.parse.lines if first not in in_label]] = True
    return np.asarray(opens.cumsum())


def _layouts(m: Markables, tokens: Array) -> Array:
    parse, paragraphs = m.parse, m.shared(paragraphs_of)[tokens]
    firsts = run_starts(paragraphs)
    opening = np.diff(parse.sentences[tokens], prepend=-1).clip(max=1)
    opening[firsts] = 2
    sizes = np.diff(firsts, append=len(tokens))
    is_open = np.array([parse.tags[last][0] != "$" for last in tokens[firsts + sizes - 1].tolist()])
    sorts = spread(np.where(is_open & (sizes <= LONGEST_HEADING), 1, 0), firsts, len(tokens))
    labelled = [token for label in parse.labels for token in range(label.opening, label.end)]
    sorts[np.isin(tokens, labelled)] = 2
    kinds = np.array([min(turn.kind, TurnKind.LABELLED) for turn in m.turns])[m.turn_of_token[tokens]]
    return np.ravel_multi_index((opening, sorts, kinds), (3, 3, 3))


@lru_cache(maxsize=100_000)
def _lexicon_row(word: str, tag: str) -> int:
    """The end of a compound tells what it is, but the end of a name does not."""
    return lexicon().exact_row(word) if tag == "NE" else lexicon().row(word) or lexicon().row(word.lower())


def _neighbours(parse: Parse, tokens: Array) -> Array:
    own = np.arange(1, len(tokens) + 1)
    goes_on = np.append(False, np.diff(parse.doc_of[tokens]) == 0)
    head_tokens = np.array(parse.heads)[tokens]
    heads = np.where(np.isin(head_tokens, tokens) & (head_tokens != tokens), parse.positions[head_tokens], 0)
    found = np.zeros((1 + len(tokens), 3 + DEPENDENTS), dtype=np.int32)
    found[1:, :3] = np.column_stack([(own - 1) * goes_on, (own + 1) * np.roll(goes_on, -1), heads])
    is_word = np.array([dep != "punct" for dep in parse.deps])[tokens]
    dependents = own[(heads > 0) & is_word]
    dependents = dependents[heads[dependents - 1].argsort(kind="stable")]
    starts = run_starts(heads[dependents - 1])
    place = np.arange(len(dependents)) - spread(starts, starts, len(dependents))
    dependents, place = dependents[place < DEPENDENTS], place[place < DEPENDENTS]
    found[heads[dependents - 1], 3 + place] = dependents
    return found


def words_of(m: Markables, numbering: Numbering) -> Words:
    """The word of a token is `parse.positions[token]`."""
    parse = m.parse
    tokens = np.flatnonzero(np.diff(parse.positions, prepend=0))
    columns = [numbering.rows(name, column)[tokens] for name, column in symbols(parse).items()]
    rows = [
        np.fromiter(map(_lexicon_row, column, parse.tags), np.int32, parse.size)[tokens]
        for column in (parse.words, parse.lemmas)
    ]
    entries, lexicon_rows = np.zeros((1 + len(tokens), 7), np.int32), np.zeros((1 + len(tokens), 2), np.int32)
    entries[1:], lexicon_rows[1:] = np.column_stack([*columns, _layouts(m, tokens)]), np.column_stack(rows)
    return Words(entries, lexicon_rows, _neighbours(parse, tokens))
