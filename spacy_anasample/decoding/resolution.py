"""The one result of resolving: attributes, output formats and measures all start from it."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..candidates.ranking import Option
from ..grammar.clauses import Function
from ..grammar.markables import Markables
from ..grammar.pronouns import KINDS, Kind

MAX_CANDIDATES = 8


class Resolved(NamedTuple):
    """A link, in rows of the table of markables."""

    anaphor: int
    antecedent: int
    entity: int
    closest: int
    score: float
    candidates: list[Option]


@dataclass(frozen=True)
class Resolution:
    """The markables of a batch of Docs, their links in text order, and the chains that these form."""

    markables: Markables
    links: list[Resolved]
    chains: list[list[int]]
    options: dict[int, list[Option]] = field(default_factory=dict)  # of each anaphor, linked or not

    def narrowed(self, kinds: Collection[str]) -> "Resolution":
        """Only the links of some kinds, and what is left of the chains."""
        m = self.markables
        links = [link for link in self.links if KINDS[m.kind[link.anaphor]] in kinds]
        linked = {row for link in links for row in (link.anaphor, link.antecedent)}
        chains = [
            [row for row in chain if row in linked or m.is_noun_phrase[row]]
            for chain in self.chains
            if not linked.isdisjoint(chain)
        ]
        return replace(self, links=links, chains=chains)


def assemble(
    m: Markables, sets: Iterable[list[int]], chosen: dict[int, list[Option]], options: dict[int, list[Option]]
) -> Resolution:
    """From a decoder's sets of coreferent markables, and the options of each anaphor that it linked."""
    chains = sorted(sorted(rows) for rows in sets if any(row in chosen for row in rows))
    links = [link for chain in chains for link in _links_of_chain(m, chain, chosen)]
    return Resolution(m, sorted(links), chains, options)


def _links_of_chain(m: Markables, chain: list[int], chosen: dict[int, list[Option]]) -> Iterator[Resolved]:
    nouns = [row for row in chain if m.is_noun_phrase[row]]
    entity = _fullest_mention(m, nouns or chain)
    nouns = [row for row in nouns if m.roles[row].function != Function.APPOSITION] or nouns
    for place, anaphor in enumerate(chain):
        if anaphor not in chosen:
            continue
        (target, score), *others = chosen[anaphor]
        antecedent = _nearest_noun_phrase(m, anaphor, target, nouns)
        closest = chain[place - 1] if place and target < anaphor else chain[min(place + 1, len(chain) - 1)]
        runners_up = [option for option in others[: MAX_CANDIDATES - 1] if option.row != antecedent]
        yield Resolved(anaphor, antecedent, entity, closest, score, [Option(antecedent, score), *runners_up])


def _nearest_noun_phrase(m: Markables, anaphor: int, target: int, nouns: list[int]) -> int:
    is_fixed_by_grammar = target > anaphor or m.phrases[anaphor].kind in (Kind.REFLEXIVE, Kind.RELATIVE)
    if m.is_noun_phrase[target] and is_fixed_by_grammar:
        return target
    place = bisect_left(nouns, anaphor)
    for noun in nouns[max(place - 3, 0) : place][::-1] + nouns[place : place + 3]:
        if not m.phrases[noun].start <= m.phrases[anaphor].head < m.phrases[noun].end:
            return noun
    return target


def _fullest_mention(m: Markables, mentions: list[int]) -> int:
    def fullness(row: int) -> tuple[int, bool]:
        if row not in m.bearers:
            return 0, False
        return m.name_lengths[row], m.roles[row].function != Function.GENITIVE

    return max(mentions, key=fullness)
