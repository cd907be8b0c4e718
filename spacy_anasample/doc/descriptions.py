"""Give each entity of a batch its label and its type."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..decoding.resolution import Cluster
from ..grammar.agreement import PLURAL
from ..grammar.forms import Article
from ..grammar.lexicon import Trait
from ..grammar.markables import Markables
from ..grammar.persons import Person
from ..grammar.words import WORDS
from .labels import label_of, noun_label

_BY_ENTITY = {"PER": "person", "ORG": "organisation", "LOC": "place"}
_BY_TRAIT = {Trait.HUMAN: "person", Trait.GROUP: "organisation", Trait.PLACE: "place"}
# A name says more of what something is than a noun that was linked to it.
WEIGHT_OF_A_NAME = 3


class Description(NamedTuple):
    """How an entity is shown to users, as `Entity.label` and `Entity.type`."""

    label: str | None
    type: str


def _type_of_mention(m: Markables, row: int) -> str:
    parse, phrase, traits = m.parse, m.phrases[row], m.traits[row].tolist()
    entity = parse.entities[phrase.core[-1]]
    by_noun = next((name for trait, name in _BY_TRAIT.items() if traits[trait] > 0.5), "other")
    if parse.lemmas[phrase.head].lower() in WORDS["loose_groups"]:
        return "other"
    if row not in m.bearers:
        # The tagger is often wrong about a single noun, and seldom about `Deutsche Bank`.
        is_named = phrase.start < phrase.head and parse.entities[phrase.head - 1] == entity
        if is_named and entity in ("ORG", "LOC") and by_noun != "person":
            return _BY_ENTITY[entity]
        return by_noun
    if m.bearers[row].is_firm:
        return "organisation"
    if m.article[row] == Article.INDEFINITE:  # ein Rembrandt
        return by_noun
    if m.bearers[row].gender or (by_noun == "person" and len(phrase.core) > 1):
        return "person"
    return _BY_ENTITY.get(entity, by_noun)


def _type_of(m: Markables, entity: Cluster, nouns: list[int]) -> str:
    """The nouns vote, so `other` where there is none. A name that says `ich` is a person."""
    votes = Counter[str]()
    for row in nouns:
        votes[_type_of_mention(m, row)] += WEIGHT_OF_A_NAME if row in m.bearers else 1
    if any(row in m.bearers for row in nouns):
        in_conversation = (Person.SPEAKER, Person.ADDRESSEE, Person.POLITE)
        votes.update("person" for row in entity.mentions if m.person[row] in in_conversation)
    return max(votes, key=votes.__getitem__, default="other")


def _of_one(m: Markables, entity: Cluster) -> Description:
    nouns = [row for row in entity.mentions if m.is_noun_phrase[row]]
    kind = _type_of(m, entity, nouns)
    if entry := next((m.known[row] for row in nouns if row in m.known), None):
        return Description(entry.name, entry.likely_type or kind)
    name = entity.name if entity.name in nouns else next(iter(nouns), None)
    return Description(None if name is None else label_of(m, nouns, name) or None, kind)


def _members(m: Markables, entity: Cluster) -> list[int]:
    if entity.members or entity.name < 0:
        return entity.members
    return m.conjuncts(entity.name)


def describe(m: Markables, entities: Sequence[Cluster]) -> list[Description]:
    """A description for each entity. A group has its members' labels, and their type if they share it."""
    found = [_of_one(m, entity) for entity in entities]
    of_row = {row: own for entity, own in zip(entities, found, strict=True) for row in entity.mentions}
    for number, entity in enumerate(entities):
        rows = _members(m, entity)
        if len(rows) < 2 or any(row in m.known for row in entity.mentions):
            continue
        members = [of_row.get(row) or _of_one(m, Cluster([row], row, PLURAL, [])) for row in rows]
        *others, last = (own.label or noun_label(m, row) for own, row in zip(members, rows, strict=True))
        is_choice = not entity.members and "oder" in m.parse.lower[m.head[rows[0]] : m.head[rows[-1]]]
        label = f"{', '.join(others)} {'oder' if is_choice else 'und'} {last}"
        types = {member.type for member in members if member.label}
        has_noun = any(member.label for member in members)
        found[number] = Description(label if has_noun else None, types.pop() if len(types) == 1 else "other")
    return found
