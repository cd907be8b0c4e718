"""For each entity of a sentence: which of its mentions to replace, and by which words."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..doc.entities import NOUN_KINDS, Extent, Outline
from ..doc.links import record_of
from ..doc.store import LinkRecord, span_at
from ..grammar.agreement import ANY, NEUTER, PLURAL, SINGULAR, first_name_gender, values_of_form
from ..grammar.words import WORDS
from .context import context_of
from .descriptions import in_place_of_description
from .phrases import wording_of
from .slots import (
    Edit,
    allowed_by,
    finite_verb,
    in_place_of_possessive,
    in_place_of_pronoun,
    is_one_of_two,
    is_subject,
)
from .sureness import Way, is_surely_not_polite
from .wording import NounPhrase, Several, Wording

KINDS = ("personal", "possessive", "demonstrative")
# These say little alone: `ein Radfahrer` is better than `der Mann`.
_VAGUE_NOUNS = frozenset("Mann Frau Person Mensch Leute Ding Sache Tier".split())
_MAX_DEPTH, _MAX_LOOKED_AT = 2, 20
# In tokens. A pronoun that comes later no longer leans on a mention's gender.
_REACH_OF_AGREEMENT = 50


class Plan(NamedTuple):
    """New text for some characters that start at a mention."""

    start_char: int
    end_char: int
    text: str
    entity_id: int
    sentence: int  # its first character
    way: Way | None = None  # is not stored


class Choice(NamedTuple):
    """The words for a mention's entity, the noun phrase that they come from, and the way there."""

    wording: Wording
    source: Span
    way: Way


def has_name(outline: Outline) -> bool:
    """Whether an entity has a proper name."""
    return outline.name is not None and outline.kinds[outline.name] == "name"


def _is_possessive(pronoun: Token) -> bool:
    return pronoun.lower_.startswith(("sein", "dessen", "deren")) or (
        pronoun.lower_.startswith("ihr") and (pronoun.lower_ != "ihr" or pronoun.tag_ == "PPOSAT")
    )


def _link_of(mention: Span) -> tuple[LinkRecord, Span, Span] | None:
    """A mention's link, its antecedent, and the closest mention of its entity."""
    for token in mention:
        if record := record_of(token):
            antecedent = span_at(token.doc, token.idx, record.antecedent)
            if antecedent and span_at(token.doc, token.idx, record.mention) == mention:
                return record, antecedent, span_at(token.doc, token.idx, record.closest) or antecedent
    return None


def _best_place(mentions: list[Span]) -> Span:
    """The first mention, or the subject that it depends on: `Vor ihm malte er so` must not gain a painter."""
    first = mentions[0]
    if len(first) > 1 or is_subject(first[0]):
        return first
    above = set(first[0].ancestors)
    subjects = (later for later in mentions[1:_MAX_LOOKED_AT] if later.root.dep_ == "sb")
    return next((subject for subject in subjects if finite_verb(subject.root) in above), first)


class Planner:
    """Plans for one Doc."""

    def __init__(self, doc: Doc) -> None:
        self._doc, self._context = doc, context_of(doc)
        self._index = self._context.index

    def of_sentence(self, sentence: Span) -> Iterator[Plan]:
        """A plan for each entity that the sentence mentions and does not name, in text order."""
        mentions, named = defaultdict[int, list[Span]](list), set()
        for (start, end), number, kind in self._context.mentions_in(sentence):
            mention = self._doc[start:end]
            is_description = kind == "definite" and has_name(self._index.outlines[number])
            if kind in KINDS or (is_description and end <= sentence.end and _link_of(mention)):
                if not self._context.voices(self._doc).is_verbatim(mention[0]):
                    mentions[number].append(mention)
            elif kind in NOUN_KINDS:
                named.add(number)
        words, done = {token.text for token in sentence} if mentions else set(), 0
        places = {number: _best_place(found) for number, found in mentions.items()}
        for number, mention in sorted(places.items(), key=lambda item: item[1].start):
            outline = self._index.outlines[number]
            if mention.start < done or not named.isdisjoint([number, *outline.members]):
                continue
            for choice in self._choices(mention, outline, depth=0):
                if choice.source.root.text in words and choice.source.root.text != mention.root.text:
                    break  # the sentence names it, though the resolver has not seen that
                if edit := self._edit(mention, outline, choice):
                    text = edit.text[:1].upper() + edit.text[1:] if mention.text[0].isupper() else edit.text
                    done, end_char = edit.last.i + 1, edit.last.idx + len(edit.last)
                    yield Plan(mention.start_char, end_char, text, number, sentence.start_char, choice.way)
                    break

    def _edit(self, mention: Span, outline: Outline, choice: Choice) -> Edit | None:
        """Where a later pronoun agrees with a description, that stays before the name: `die Stadt Ulm`."""
        wording, pronoun = choice.wording, mention[0]
        gender = wording.gender or (outline.values if choice.source[-1].ent_type_ == "PER" else NEUTER)
        upsets_pronoun = self._upsets_pronoun(mention, gender)
        if outline.kinds[mention.start, mention.end] == "definite":
            return in_place_of_description(mention, wording, upsets_pronoun)
        _, antecedent, _ = _link_of(mention) or (None, choice.source, None)
        kind = outline.kinds.get((antecedent.start, antecedent.end))
        if upsets_pronoun and antecedent != choice.source and kind != "name":
            noun, name = wording_of(antecedent, False, ANY, lambda _: None), wording.as_apposition()
            if not (isinstance(noun, NounPhrase) and name and not noun.tail and not noun.possessive):
                return None
            wording = replace(noun, tail=f" {name}")
        if not pronoun.is_alpha or is_one_of_two(pronoun) or self._may_be_the_subjects(pronoun):
            return None
        return (in_place_of_possessive if _is_possessive(pronoun) else in_place_of_pronoun)(pronoun, wording)

    def _may_be_the_subjects(self, pronoun: Token) -> bool:
        """Whether a possessive fits its clause's subject too: `Seine Eltern hat Roth nie erwähnt`."""
        verb, own = finite_verb(pronoun), self._index.by_token.get(pronoun.i)
        if verb is None or not _is_possessive(pronoun) or pronoun.lower_.startswith("d"):
            return False
        # A name shows no case, so the parser may take a subject for an object.
        verbs = [verb, *(child for child in verb.children if child.dep_ == "oc" and "FIN" not in child.tag_)]
        arguments = (child for part in verbs for child in part.children)
        people = (c for c in arguments if c.ent_type_ == "PER" or (c.dep_ == "sb" and c.tag_ == "PPER"))
        allowed = allowed_by(pronoun, is_possessive=True)
        for person in people:
            number = self._index.by_token.get(person.i)
            if number is None:  # mentioned only here
                values = (first_name_gender(person.left_edge.text) or ANY) & values_of_form(person.lower_)
            else:
                values = self._index.outlines[number].values
            if number != own and values & allowed and person.lower_ not in WORDS["other_persons"]:
                return True
        return False

    def _upsets_pronoun(self, mention: Span, gender: int) -> bool:
        """Whether a pronoun follows, before the entity's next noun, that does not fit this gender."""
        own = self._index.by_mention[mention.start, mention.end]
        following = self._doc[mention.end : mention.end + _REACH_OF_AGREEMENT]
        for (start, _), number, kind in self._context.mentions_in(following):
            if number == own and kind in NOUN_KINDS:
                break
            if number == own and not allowed_by(self._doc[start], _is_possessive(self._doc[start])) & gender:
                return True
        return False

    def _choices(self, mention: Span, outline: Outline, depth: int) -> Iterator[Choice]:
        """The wordings for a mention that are sure enough, the best first."""
        voices = self._context.voices(self._doc)
        threshold = self._context.run_at(mention[0]).rewrite_threshold
        for choice in self._candidates(mention, outline, depth):
            sureness = choice.way.sureness()
            parts = choice.wording.parts if isinstance(choice.wording, Several) else [choice.wording]
            says_mine = any(isinstance(part, NounPhrase) and part.possessive for part in parts)
            if says_mine and not voices.share_speaker(choice.source[0], mention[0]):
                continue
            if sureness >= threshold and is_surely_not_polite(mention[0], choice.source, sureness, voices):
                yield choice

    def _candidates(self, mention: Span, outline: Outline, depth: int) -> Iterator[Choice]:
        """The entity's name, and for a pronoun also the nearest noun phrase, which may be surer."""
        link, kind = _link_of(mention), outline.kinds[mention.start, mention.end]
        if link is None:
            yield from self._of_group(outline, depth)
            return
        record, antecedent, closest = link
        allowed = allowed_by(mention[0], _is_possessive(mention[0])) if kind in KINDS else ANY
        form = {NEUTER: "es", PLURAL: "plural"}.get(allowed, kind)
        distance = self._context.voices(self._doc).distance(closest[0], mention[0])
        nearest = (antecedent.start, antecedent.end)
        products = {nearest: record.to_noun} if kind in KINDS else {}
        if outline.name and (outline.name != nearest or not products):
            products[outline.name] = record.to_name

        def unfitness(extent: Extent) -> tuple[bool, bool, int]:
            span, is_name = self._doc[slice(*extent)], outline.kinds[extent] == "name"
            return not is_name, span.root.lemma_ in _VAGUE_NOUNS, -len(span) if is_name else len(span.text)

        for extent in sorted((e for e in products if outline.kinds.get(e) in NOUN_KINDS), key=unfitness):
            # The pronoun shows the gender of the nearest noun, and only the number of others.
            hint = allowed if extent == nearest or allowed & PLURAL else SINGULAR
            if wording := self._read(extent, outline, hint, depth):
                product = products[extent]
                product = record.score if product is None else product  # Docs of version 1 have none
                way = Way(product, record.score, form, outline.kinds[extent] == "name", *distance)
                yield Choice(wording, self._doc[slice(*extent)], way)

    def _of_group(self, outline: Outline, depth: int) -> Iterator[Choice]:
        """A group that was named apart has no link, and so no score."""
        members = [self._index.outlines[number] for number in outline.members]
        extents = [member.name for member in members if member.name]
        if len(members) < 2 or len(extents) < len(members):
            return
        found = [
            self._read(extent, member, ANY, depth) for extent, member in zip(extents, members, strict=True)
        ]
        parts = [part for one in found if one for part in (one.parts if isinstance(one, Several) else [one])]
        if all(found):
            way = Way(0.5, 0.5, "group", all(map(has_name, members)))
            yield Choice(Several(list(dict.fromkeys(parts))), self._doc[slice(*min(extents))], way)

    def _read(self, extent: Extent, outline: Outline, hint: int, depth: int) -> Wording | None:
        def owner(possessive: Token) -> Wording | None:
            number = self._index.by_mention.get((possessive.i, possessive.i + 1))
            if number is None or depth >= _MAX_DEPTH:
                return None
            mention = self._doc[possessive.i : possessive.i + 1]
            choices = self._choices(mention, self._index.outlines[number], depth + 1)
            return next((choice.wording for choice in choices), None)

        span, is_name = self._doc[slice(*extent)], outline.kinds.get(extent) == "name"
        others = (self._doc[slice(*other)] for other in outline.nouns[:_MAX_LOOKED_AT])
        if is_name and span[0].tag_ == "ART" and span[-1].ent_type_ == "PER":
            # `der Maler Roth`, or by a slip of the parser `der Rat Roth`, where the text also says `Roth`
            span = next((other for other in others if other.text == span[-1].text), span)
        elif is_name and span[-1].ent_type_ != "PER":  # `die EM`, which a headline has without its article
            span = next(
                (other for other in others if other[0].tag_ == "ART" and other[1:].text == span.text), span
            )
        return wording_of(span, is_name, hint, owner)
