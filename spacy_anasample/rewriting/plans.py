"""For each pronoun of a sentence: whether to replace it, and by which words."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..doc.entities import Extent, Outline, index_of
from ..doc.links import record_of
from ..doc.store import RESOLVED, RunRecord, read, span_at
from ..grammar.agreement import ANY
from ..grammar.words import WORDS
from .phrases import wording_of
from .slots import allowed_by, in_place_of_possessive, in_place_of_pronoun
from .wording import NounPhrase, Several, Wording

KINDS = ("personal", "possessive", "demonstrative")
# These say little alone: `ein Radfahrer` is better than `der Mann`.
_VAGUE_NOUNS = frozenset("Mann Frau Person Mensch Leute Ding Sache Tier".split())
_MAX_DEPTH, _MAX_LOOKED_AT = 2, 20


class Plan(NamedTuple):
    """New text for some characters that start at a pronoun. An empty text leaves the pronoun."""

    start_char: int
    end_char: int
    text: str
    entity_id: int
    sentence: int  # its first character


class Planner:
    """Plans for one Doc."""

    def __init__(self, doc: Doc) -> None:
        self._doc, self._index = doc, index_of(doc)
        self._threshold = RunRecord(*read(doc, RESOLVED, 0)).rewrite_threshold

    def _read(self, extent: Extent, outline: Outline, hint: int, depth: int) -> Wording | None:
        def owner(possessive: Token) -> Wording | None:
            return self._wording(possessive, True, depth + 1) if depth < _MAX_DEPTH else None

        span, is_name = self._doc[slice(*extent)], outline.kinds.get(extent) == "name"
        if is_name and span[0].tag_ == "ART" and span[-1].ent_type_ == "PER":
            # `der Maler Roth`, or by a slip of the parser `der Rat Roth`, where the text also says `Roth`
            others = (self._doc[slice(*other)] for other in outline.nouns[:_MAX_LOOKED_AT])
            span = next((other for other in others if other.text == span[-1].text), span)
        return wording_of(span, is_name, hint, owner)

    def _of_group(self, outline: Outline, depth: int) -> Wording | None:
        members = [self._index.outlines[number] for number in outline.members]
        found = [self._read(member.name, member, ANY, depth) if member.name else None for member in members]
        known = [wording for wording in found if wording]
        return Several(known) if len(known) == len(found) > 1 else None

    def _wording(self, pronoun: Token, is_possessive: bool, depth: int = 0) -> Wording | None:
        """The entity's name if the way to it is sure, else the shortest telling phrase that is."""
        number = self._index.by_mention.get((pronoun.i, pronoun.i + 1))
        if number is None:
            return None
        outline, record = self._index.outlines[number], record_of(pronoun)
        if outline.members and record is None:
            return self._of_group(outline, depth)
        antecedent = record and span_at(self._doc, pronoun.idx, record.antecedent)
        if not record or not antecedent:
            return None
        ways = {outline.name: record.to_name, (antecedent.start, antecedent.end): record.to_noun}
        sure = [
            extent
            for extent, way in ways.items()
            if extent in outline.nouns and (record.score if way is None else way) >= self._threshold
        ]

        def unfitness(extent: Extent) -> tuple[bool, bool, int]:
            span = self._doc[slice(*extent)]
            is_name = outline.kinds[extent] == "name"
            return not is_name, span.root.lemma_ in _VAGUE_NOUNS, -len(span) if is_name else len(span.text)

        for extent in sorted(sure, key=unfitness):
            wording = self._read(extent, outline, allowed_by(pronoun, is_possessive), depth)
            if wording and not self._changes_speaker(wording, extent, pronoun):
                return wording
        return None

    def _changes_speaker(self, wording: Wording, extent: Extent, pronoun: Token) -> bool:
        """`mein Hund` means another dog on the other side of a quotation mark."""
        if not (isinstance(wording, NounPhrase) and wording.possessive):
            return False
        first, last = sorted((min(extent), pronoun.i))
        return any(token.text in WORDS["quotes"] or token.is_space for token in self._doc[first:last])

    def _is_named(self, outline: Outline, sentence: Span) -> bool:
        nouns = outline.nouns
        place = bisect_left(nouns, (sentence.start, 0))
        members = (self._index.outlines[number] for number in outline.members)
        is_named = place < len(nouns) and min(nouns[place]) < sentence.end
        return is_named or any(not member.members and self._is_named(member, sentence) for member in members)

    def of_sentence(self, sentence: Span) -> Iterator[Plan]:
        """A plan for the first pronoun of each entity that the sentence does not name."""
        seen, done = set(), 0
        for token in sentence:
            number = self._index.by_mention.get((token.i, token.i + 1))
            if number is None or number in seen:
                continue
            outline = self._index.outlines[number]
            kind = outline.kinds[token.i, token.i + 1]
            if kind not in KINDS or self._is_named(outline, sentence):
                continue
            seen.add(number)
            is_possessive = kind == "possessive" or token.lower_ in ("dessen", "deren")
            wording = self._wording(token, is_possessive) if token.i >= done and token.is_alpha else None
            edit = wording and (in_place_of_possessive if is_possessive else in_place_of_pronoun)(
                token, wording
            )
            last, text = edit or (token, "")
            if token.text[0].isupper():
                text = text[:1].upper() + text[1:]
            done = last.i + 1
            yield Plan(token.idx, last.idx + len(last), text, number, sentence.start_char)
