"""Cut a long text at paragraphs, and join the results so that chains carry over the cuts."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..doc.attributes import Link
from .formats.result import Extent, Phrase, PlainLink, Result, Word

# The parser needs about 10 kB a character, so pieces stay well under spaCy's own limit.
PIECE_CHARACTERS = 50_000
CONTEXT_CHARACTERS = 3_000


class Piece(NamedTuple):
    context: int  # from here to `start` the previous piece is read again
    start: int
    end: int


def _last_break(text: str, low: int, high: int) -> int:
    for mark in ("\n\n", ". ", " "):
        if (found := text.rfind(mark, low, high)) >= 0:
            return found + len(mark)
    return high


def cut(text: str, size: int = PIECE_CHARACTERS) -> Iterator[Piece]:
    overlap, start = min(CONTEXT_CHARACTERS, size // 4), 0
    while True:
        context = _last_break(text, max(start - overlap, 0), start - overlap // 2) if start else 0
        is_last = len(text) - context <= size
        end = len(text) if is_last else _last_break(text, start + overlap, context + size)
        yield Piece(context, start, end)
        if is_last:
            return
        start = end


@dataclass
class _Chain:
    number: int
    entity: Phrase
    name: tuple[str, ...]
    mentions: set[Extent] = field(default_factory=set)
    nouns: list[Phrase] = field(default_factory=list)


def _name(span: Span) -> tuple[str, ...]:
    """The name that heads a phrase, not that of a genitive in it."""
    parts = [t for t in span if t.tag_ == "NE" and (t == span.root or t.dep_ in ("pnc", "nk"))]
    return tuple(token.text for token in parts if token == span.root or token.head.dep_ != "ag")


def _is_noun_phrase(span: Span) -> bool:
    return len(span) > 1 or not span[0].tag_.startswith(("P", "ART"))


class Joiner:
    """Takes the resolved Docs of one text's pieces, in order."""

    def __init__(self, result: Result, with_words: bool) -> None:
        self._result, self._with_words = result, with_words
        self._chains: list[_Chain] = []
        self._by_mention: dict[Extent, _Chain] = {}
        self._by_name: dict[tuple[str, ...], _Chain] = {}
        self._links: list[tuple[PlainLink, _Chain]] = []
        self._offset = 0

    def _extent(self, span: Span) -> Extent:
        return span.start_char + self._offset, span.end_char + self._offset

    def _phrase(self, span: Span) -> Phrase:
        head = span.root.idx + self._offset
        return Phrase(self._extent(span), (head, head + len(span.root)), span.text)

    def _continued(self, spans: list[Span], entity: Span, start: int) -> _Chain:
        """The chain of an earlier piece that shares a mention or the name, or else a new one."""
        name = _name(entity)
        seen = (self._by_mention.get(self._extent(s)) for s in reversed(spans) if self._extent(s)[0] < start)
        chain = next(filter(None, seen), self._by_name.get(name))
        if chain is None:
            chain = _Chain(len(self._chains), self._phrase(entity), name)
            self._chains.append(chain)
        elif len(name) > len(chain.name) or (not chain.nouns and _is_noun_phrase(entity)):
            chain.entity, chain.name = self._phrase(entity), name
        return chain

    def add(self, doc: Doc, piece: Piece) -> None:
        self._offset = piece.context
        chains = doc._.anaphora_chains
        chain_at = {(span.start, span.end): number for number, spans in enumerate(chains) for span in spans}
        links: dict[int, list[Link]] = {}
        for link in doc._.anaphora:
            if link.pronoun.idx + piece.context >= piece.start:
                links.setdefault(chain_at[link.antecedent.start, link.antecedent.end], []).append(link)
        found = [
            (self._continued(chains[n], own[0].entity, piece.start), chains[n], own)
            for n, own in links.items()
        ]
        for chain, spans, own in found:
            known = bisect_left(chain.nouns, ((piece.start,),))
            carried = chain.nouns[known - 1] if known else None
            for link in own:
                self._links.append((self._plain(link, carried, piece.start), chain))
            for span in spans:
                if self._extent(span)[0] >= piece.start or (
                    not carried and self._extent(span) not in self._by_mention
                ):
                    chain.mentions.add(self._extent(span))
                    self._by_mention[self._extent(span)] = chain
                    chain.nouns += [self._phrase(span)] if _is_noun_phrase(span) else []
            if chain.name:
                self._by_name |= dict.fromkeys([chain.name, chain.name[:1], chain.name[-1:]], chain)
        if self._with_words:
            self._add_words(doc, piece)

    def _plain(self, link: Link, carried: Phrase | None, start: int) -> PlainLink:
        pronoun = self._extent(link.pronoun.doc[link.pronoun.i : link.pronoun.i + 1])
        head = link.head.idx + self._offset
        antecedent = Phrase(
            self._extent(link.antecedent), (head, head + len(link.head)), link.antecedent.text
        )
        if carried and antecedent.extent[0] < start:  # the earlier piece saw more of what came before
            antecedent = carried
        others = [(span.text, score) for span, score in link.candidates[1:]]
        return PlainLink(pronoun, antecedent, antecedent, link.kind, link.score, others, 0)

    def _add_words(self, doc: Doc, piece: Piece) -> None:
        for sentence in doc.sents:
            tokens = [t for t in sentence if not t.is_space and t.idx + piece.context >= piece.start]
            numbers = {token.i: number for number, token in enumerate(tokens, 1)}
            words = [
                Word(
                    self._extent(doc[t.i : t.i + 1]),
                    t.text,
                    t.lemma_,
                    t.pos_,
                    t.tag_,
                    str(t.morph),
                    numbers.get(t.head.i, 0) if t.head != t else 0,
                    t.dep_,
                    bool(t.whitespace_) or t.i + 1 == len(doc) or t.nbor().is_space,
                )
                for t in tokens
            ]
            self._result.sentences += [words] if words else []

    def finish(self) -> Result:
        links = (link._replace(entity=chain.entity, chain=chain.number) for link, chain in self._links)
        self._result.links = sorted(links)
        self._result.chains = [sorted(chain.mentions) for chain in self._chains]
        return self._result
