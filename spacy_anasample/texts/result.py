"""A resolved text as plain values and character offsets, free of any Doc."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..doc.cleaning import CleanText, one_line
from ..doc.entities import get_entities, index_of
from ..doc.links import get_links, unlinked_words
from ..doc.quotations import get_quotations
from ..rewriting.replacements import Replacement, get_replacements
from .items import Extent, Sentence, Text, Word

# From characters of a Doc to those of the text as the user gave it.
Move = Callable[[int, int], Extent]


class PlainLink(NamedTuple):
    """A link with no Doc behind it: the fields of `Link.to_dict()`, and its candidates' words."""

    pronoun: Extent
    antecedent: Extent
    head: Extent
    entity: str
    entity_id: int
    kind: str
    score: float
    candidates: list[tuple[str, float]]


class PlainQuotation(NamedTuple):
    """A quotation with no Doc behind it: the fields of `Quotation.to_dict()`."""

    span: Extent
    speaker: int | None
    addressee: int | None
    score: float


@dataclass
class PlainEntity:
    """An entity, with the kind of each of its mentions."""

    id: int
    name: str | None
    label: str | None = None
    type: str = "other"
    mentions: dict[Extent, str] = field(default_factory=dict)
    gender: str | None = None
    number: str | None = None
    members: list[int] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """The JSON form, which is that of `Entity.to_dict()`."""
        return vars(self) | {"mentions": list(self.mentions)}


@dataclass
class Result:
    """One text with what the resolver found. Only some formats need its sentences or replacements."""

    source: Text
    links: list[PlainLink] = field(default_factory=list)
    entities: list[PlainEntity] = field(default_factory=list)
    quotations: list[PlainQuotation] = field(default_factory=list)
    unlinked: list[Extent] = field(default_factory=list)
    replacements: list[Replacement] | None = None
    sentences: list[Sentence] = field(default_factory=list)

    def add(self, doc: Doc, move: Move, rewrite: bool = False) -> None:
        """Take in the resolved Doc of the text, or of its next part."""
        ids = self._add_entities(doc, move)
        for link in get_links(doc):
            fields = link.to_dict()
            if fields["entity_id"] is not None:
                fields |= {key: move(*fields[key]) for key in ("pronoun", "antecedent", "head")}
                fields["entity_id"] = ids[fields["entity_id"]]
                candidates = [(one_line(span.text), score) for span, score in link.candidates]
                self.links.append(PlainLink(**fields, candidates=candidates))
        for quotation in get_quotations(doc):
            speaker, addressee = (ids[e.id] if e else None for e in (quotation.speaker, quotation.addressee))
            extent = move(quotation.span.start_char, quotation.span.end_char)
            self.quotations.append(PlainQuotation(extent, speaker, addressee, quotation.score))
        self.unlinked += [move(word.start_char, word.end_char) for word in unlinked_words(doc)]
        if rewrite:
            self.replacements = (self.replacements or []) + [
                Replacement(*move(start, end), text, ids[entity])
                for start, end, text, entity in get_replacements(doc)
            ]

    def _add_entities(self, doc: Doc, move: Move) -> list[int]:
        """The id of each of the Doc's entities. A name from an earlier part keeps its id."""
        earlier = {entity.label: entity for entity in self.entities if "name" in entity.mentions.values()}
        found = []
        for entity, outline in zip(get_entities(doc), index_of(doc).outlines, strict=True):
            plain = earlier.get(entity.label) if "name" in outline.kinds.values() else None
            if plain is None:
                fields = entity.to_dict()
                fields.update(id=len(self.entities), mentions={}, members=[])
                plain = PlainEntity(**fields)
                self.entities.append(plain)
            extents = (move(span.start_char, span.end_char) for span in entity.mentions)
            plain.mentions.update(zip(extents, outline.kinds.values(), strict=True))
            found.append((plain, entity.members))
        ids = [plain.id for plain, _ in found]
        for plain, members in found:
            plain.members += [ids[member] for member in members]
        return ids

    def add_sentences(self, doc: Doc, move: Move) -> None:
        """Take in the Doc's parse, as rows of CoNLL-U."""
        self.sentences += [Sentence([], words) for span in doc.sents if (words := _words(span, move))]

    def paragraphs(self) -> list[Extent]:
        """The paragraphs of the text, as the resolver sees them."""
        clean = CleanText(self.source.text)
        return [clean.original_extent(*match.span()) for match in re.finditer(".+", clean.text)]

    def segments(
        self, cuts: Iterable[int] = ()
    ) -> Iterator[tuple[str, PlainEntity | None, PlainLink | None]]:
        """The text in runs, each with the entity of the innermost mention over it, and its link if any.

        A run also ends at each of the `cuts`.
        """
        text, links = self.source.text, {link.pronoun: link for link in self.links}
        opening: dict[int, list[tuple[int, int]]] = {}
        for entity in self.entities:
            for start, end in entity.mentions:
                opening.setdefault(start, []).append((end, entity.id))
        ends = (end for mentions in opening.values() for end, _ in mentions)
        cuts = {0, len(text), *cuts, *opening, *ends, *(offset for extent in links for offset in extent)}
        around: list[tuple[int, int]] = []
        for start, stop in pairwise(sorted(cuts)):
            around = [(end, entity) for end, entity in around if end > start]
            around += sorted(opening.get(start, ()), reverse=True)
            _, innermost = around[-1] if around else (0, None)
            link = links.get((start, stop))
            number = link.entity_id if link else innermost
            yield text[start:stop], None if number is None else self.entities[number], link


def _words(sentence: Span, move: Move) -> list[Word]:
    tokens, words = [token for token in sentence if not token.is_space], []
    numbers = {token.i: number for number, token in enumerate(tokens, 1)}
    for token in tokens:
        head = 0 if token.head == token else numbers.get(token.head.i, 0)
        extent = move(token.idx, token.idx + len(token))
        misc = "TokenRange={}:{}".format(*extent)
        if not token.whitespace_ and token.i + 1 < len(token.doc) and not token.nbor().is_space:
            misc = f"SpaceAfter=No|{misc}"
        tagging = (token.lemma_, token.pos_, token.tag_, token.morph)
        cells = (numbers[token.i], token.text, *tagging, head, token.dep_ if head else "root", "", misc)
        words.append(Word([" ".join(str(cell).split()) or "_" for cell in cells], extent))
    return words


def unmoved(start: int, end: int) -> Extent:
    """The `Move` for a Doc that is the text as given."""
    return start, end
