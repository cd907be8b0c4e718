"""The reader's forward pass. It runs in NumPy to resolve, and in PyTorch to be trained.

Shapes: b blocks of `BLOCK` mentions, s mentions that a block sees, h attention heads.
"""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count, takewhile
from typing import Any, NamedTuple

import numpy as np

from .mentions import BLOCK, OWN_GAP, RELATION_SIZES, RELATIONS, Mentions, PairInputs
from .words import Words

HEADS = 4
MATCH_WIDTH, PAIR_WIDTH = 48, 32
IMPOSSIBLE = -1e4
# An array of either library.
Tensor = Any


class Backend:
    """What the forward pass needs beyond the array API, here for NumPy."""

    xp: Any = np

    def take(self, table: Tensor, rows: Tensor) -> Tensor:
        """The rows of a table."""
        return table.take(rows, axis=0)

    def softmax(self, logits: Tensor) -> Tensor:
        """Shares along the last axis."""
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        return odds / np.einsum("...s->...", odds)[..., None]

    def dropout(self, values: Tensor) -> Tensor:
        """Only training drops values."""
        return values

    def in_parts(self, size: int, function: Callable[..., Tensor], *arrays: Tensor) -> Tensor:
        """A function of rows, applied to so many at a time that its work stays in the processor's cache."""
        starts = range(0, len(arrays[0]), size)
        return np.concatenate([function(*(array[at : at + size] for array in arrays)) for at in starts])


class Reading(NamedTuple):
    """What the reader makes of a batch's mentions."""

    states: Tensor  # (mentions, width)
    links: list[Tensor]  # (b, BLOCK, s) for each layer: its guess at each mention's antecedent


def hiding() -> Tensor:
    """(first relation's values, h + 1): added to the bias, it hides what an attention head must not see.

    The last head looks for antecedents, so it sees no later mention. Its own stands for "none".
    """
    gaps = np.arange(RELATION_SIZES[0]) // RELATIONS[0][1]
    is_hidden = np.column_stack([*[gaps == 0] * HEADS, gaps < OWN_GAP])
    return np.where(is_hidden, IMPOSSIBLE, 0).astype(np.float32)


class Network:
    """`weights` holds all that was learnt, and the fixed tables `lexicon` and `hiding`."""

    def __init__(self, weights: Mapping[str, Tensor], backend: Backend) -> None:
        self._weights, self._backend, self._xp = weights, backend, backend.xp

    def _layers(self, name: str) -> list[str]:
        names = (f"{name}.{number}" for number in count())
        return list(takewhile(lambda layer: f"{layer}.narrow.weight" in self._weights, names))

    def _linear(self, name: str, values: Tensor) -> Tensor:
        return values @ self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]

    def _gated(self, name: str, values: Tensor) -> Tensor:
        value, gate = self._linear(f"{name}.value", values), self._linear(f"{name}.gate", values)
        return self._backend.dropout(self._linear(f"{name}.narrow", value * self._xp.clip(gate, 0, None)))

    def _normal(self, values: Tensor) -> Tensor:
        squares = self._xp.einsum("nd,nd->n", values, values)[:, None]
        return values * (squares / values.shape[1] + 1e-5) ** -0.5

    def _sum_of_rows(self, table: Tensor, rows: Tensor) -> Tensor:
        first, *others = (self._backend.take(table, rows[:, column]) for column in range(rows.shape[1]))
        return sum(others, first)

    def _embed(self, entries: Tensor, lexicon_rows: Tensor) -> Tensor:
        known = self._backend.take(self._weights["lexicon"], lexicon_rows).reshape(len(entries), -1)
        embedded = self._sum_of_rows(self._weights["entries"], entries)
        return self._backend.dropout(embedded + self._linear("known", known))

    def _read_neighbours(self, layer: str, states: Tensor, own: Tensor, neighbours: Tensor) -> Tensor:
        around = self._backend.take(states, neighbours[:, :3]).reshape(len(own), -1)
        dependents = self._sum_of_rows(states, neighbours[:, 3:]) / 2
        return self._gated(layer, self._xp.concat([own, around, dependents], axis=1))

    def _words(self, words: Words) -> Tensor:
        """(words, width): each word reads the words beside it, its head and its dependents."""
        states = self._backend.in_parts(512, self._embed, words.entries, words.lexicon_rows)
        for layer in self._layers("words"):
            normal = self._normal(states)
            read = partial(self._read_neighbours, layer, normal)
            states = states + self._backend.in_parts(512, read, normal, words.neighbours)
        return self._normal(states)

    def _attend(self, layer: str, offers: Tensor, seeks: Tensor, seen: Tensor, relations: Tensor) -> Tensor:
        """(b, BLOCK, width), from keys and values (mentions, 2 * width) and queries (b, BLOCK, width)."""
        blocks, take = len(seen), self._backend.take
        offered = take(offers, seen).reshape(blocks, -1, 2 * HEADS, seeks.shape[2] // HEADS).swapaxes(1, 2)
        queries = seeks.reshape(blocks, BLOCK, HEADS, -1).swapaxes(1, 2)  # (b, h, BLOCK, width / h)
        logits = queries @ offered[:, :HEADS].swapaxes(2, 3) * queries.shape[3] ** -0.5
        bias = self._bias(f"{layer}.attention", relations, self._weights["hiding"][:, :HEADS])
        shares = self._backend.softmax(logits + self._xp.moveaxis(bias, 3, 1))  # (b, h, BLOCK, s)
        return (shares @ offered[:, HEADS:]).swapaxes(1, 2).reshape(seeks.shape)

    def _bias(self, name: str, relations: Tensor, hidden: Tensor) -> Tensor:
        """(b, BLOCK, s, heads): how much each head looks at a mention, for its relations alone."""
        tables = [4 * self._weights[f"{name}.relations.{number}"] for number in range(len(RELATIONS))]
        bias = self._backend.take(tables[0] + hidden, relations[:, 0])
        for number, table in enumerate(tables[1:], 1):
            bias = bias + self._backend.take(table, relations[:, number])
        return bias

    def _link(self, layer: str, offers: Tensor, seeks: Tensor, seen: Tensor, relations: Tensor) -> Tensor:
        logits = seeks @ self._backend.take(offers, seen).swapaxes(1, 2) * MATCH_WIDTH**-0.5
        bias = self._bias(f"{layer}.link", relations, self._weights["hiding"][:, HEADS:])
        return self._backend.softmax(logits + bias[..., 0])

    def _followed(self, states: Tensor, links: Tensor, seen: Tensor) -> Tensor:
        """For each mention, the mean state of what it probably refers to."""

        def follow(links: Tensor, seen: Tensor) -> Tensor:
            return links @ self._backend.take(states, seen)

        return self._backend.in_parts(16, follow, links, seen).reshape(states.shape)

    def _read_mentions(self, layer: str, states: Tensor, mentions: Mentions) -> tuple[Tensor, Tensor]:
        """Each mention reads those around it, guesses its antecedent, and takes in that chain."""
        in_parts, blocks, pairing = (
            self._backend.in_parts,
            len(mentions.seen),
            (mentions.seen, mentions.relations),
        )
        normal = self._normal(states)
        attend = partial(self._attend, layer, self._linear(f"{layer}.attention.offers", normal))
        seeks = self._linear(f"{layer}.attention.seeks", normal).reshape(blocks, BLOCK, -1)
        attended = in_parts(8, attend, seeks, *pairing).reshape(states.shape)
        states = states + self._backend.dropout(self._linear(f"{layer}.attention.mix", attended))
        normal = self._normal(states)
        link = partial(self._link, layer, self._linear(f"{layer}.link.offers", normal))
        seeks = self._linear(f"{layer}.link.seeks", normal).reshape(blocks, BLOCK, -1)
        links = in_parts(32, link, seeks, *pairing)
        earlier = self._followed(normal, links, mentions.seen)
        second = self._followed(earlier, links, mentions.seen)
        chain = (second + self._followed(second, links, mentions.seen)) / 2
        return states + self._gated(layer, self._xp.concat([normal, earlier, chain], axis=1)), links

    def read(self, words: Words, mentions: Mentions) -> Reading:
        """The states of all mentions, after the words and then the mentions have read each other."""
        take = self._backend.take
        own_words = take(self._words(words), mentions.words).reshape(len(mentions.words), -1)
        meaning = take(self._weights["lexicon"], words.lexicon_rows[mentions.words[:, 0], 1])
        states = self._linear("mention", self._xp.concat([own_words, meaning], axis=1))
        states = self._backend.dropout(
            states + self._sum_of_rows(self._weights["categories"], mentions.categories)
        )
        all_links = []
        for layer in self._layers("mentions"):
            states, links = self._read_mentions(layer, states, mentions)
            all_links.append(links)
        return Reading(self._normal(states), all_links)

    def score(self, states: Tensor, pairs: PairInputs) -> Tensor:
        """(pairs, 1 + PAIR_WIDTH): the log odds of each pair, and the vector behind them."""
        xp, take = self._xp, self._backend.take
        seeks, offers, as_anaphor, as_candidate = (
            self._linear(f"pair.{name}", states) for name in ("seeks", "offers", "anaphor", "candidate")
        )

        def score_some(anaphor: Tensor, candidate: Tensor, relations: Tensor) -> Tensor:
            vectors = take(as_anaphor, anaphor) + take(as_candidate, candidate)
            for number in range(len(RELATION_SIZES)):
                vectors = vectors + take(self._weights[f"pair.relations.{number}"], relations[:, number])
            vectors = xp.clip(vectors, 0, None)
            match = xp.einsum("pd,pd->p", take(seeks, anaphor), take(offers, candidate)) * MATCH_WIDTH**-0.5
            return xp.concat([match[:, None] + 3 * self._linear("pair.score", vectors), vectors], axis=1)

        return self._backend.in_parts(2048, score_some, *pairs)
