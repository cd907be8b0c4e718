"""A resolved text as plain values and character offsets, free of any Doc."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

Extent = tuple[int, int]


class Phrase(NamedTuple):
    """A noun phrase, with its cleaned text."""

    extent: Extent
    head: Extent
    text: str


class PlainLink(NamedTuple):
    """A link. `chain` is its place in the result's chains."""

    pronoun: Extent
    antecedent: Phrase
    entity: Phrase
    kind: str
    score: float
    runners_up: list[tuple[str, float]]
    chain: int


class Word(NamedTuple):
    """A token. `head` counts from 1 in its sentence, and is 0 for the root."""

    extent: Extent
    form: str
    lemma: str
    pos: str
    tag: str
    morph: str
    head: int
    dep: str
    space_after: bool


@dataclass
class Result:
    """One text with its links and chains. Only CoNLL-U needs its sentences."""

    name: Any
    text: str
    fields: dict[str, Any] = field(default_factory=dict)
    links: list[PlainLink] = field(default_factory=list)
    chains: list[list[Extent]] = field(default_factory=list)
    sentences: list[list[Word]] = field(default_factory=list)

    def moved(self, move: Callable[[int, int], Extent]) -> "Result":
        """The same with all offsets mapped."""

        def phrase(old: Phrase) -> Phrase:
            return Phrase(move(*old.extent), move(*old.head), old.text)

        return replace(
            self,
            links=[
                link._replace(
                    pronoun=move(*link.pronoun),
                    antecedent=phrase(link.antecedent),
                    entity=phrase(link.entity),
                )
                for link in self.links
            ],
            chains=[[move(*extent) for extent in chain] for chain in self.chains],
            sentences=[
                [word._replace(extent=move(*word.extent)) for word in words] for words in self.sentences
            ],
        )

    def segments(self) -> Iterator[tuple[str, int | None, PlainLink | None]]:
        """The text in runs, each with the chain of the innermost mention over it, and its link if any."""
        links = {link.pronoun: link for link in self.links}
        opening: dict[int, list[tuple[int, int]]] = {}
        for number, chain in enumerate(self.chains):
            for start, end in chain:
                opening.setdefault(start, []).append((end, number))
        ends = (end for mentions in opening.values() for end, _ in mentions)
        cuts = {0, len(self.text), *opening, *ends, *(offset for extent in links for offset in extent)}
        around: list[tuple[int, int]] = []
        for start, end in pairwise(sorted(cuts)):
            around = [mention for mention in around if mention[0] > start] + sorted(
                opening.get(start, ()), reverse=True
            )
            link = links.get((start, end))
            yield self.text[start:end], link.chain if link else around[-1][1] if around else None, link
