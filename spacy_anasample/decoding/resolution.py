"""The one result of resolving: attributes, output formats and measures all start from it."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..candidates.filters import Reason
from ..candidates.ranking import Option
from ..grammar.markables import Markables
from ..grammar.pronouns import KINDS, PRONOUN_KINDS, Kind
from ..support.arrays import one_of


class Resolved(NamedTuple):
    """A link, in rows of the table of markables."""

    anaphor: int
    antecedent: int
    entity: int  # the mention that names it best
    closest: int
    score: float
    candidates: list[Option]
    kind: Kind
    to_noun: float  # the product of the scores on the way back to a noun phrase
    to_name: float  # and on the way to `entity`


class Cluster(NamedTuple):
    """An entity, in rows of the table of markables."""

    mentions: list[int]
    name: int  # -1 for a group that was named apart
    values: int  # its gender and number, as in `grammar.agreement`
    members: list[int]  # of a group: a mention of each


class Speech(NamedTuple):
    """A quotation or a labelled turn, with a mention of its speaker and of its addressee, or -1."""

    turn: int
    speaker: int
    addressee: int
    score: float  # of the speaker

    @property
    def people(self) -> list[int]:
        """Those of the two mentions that there are."""
        return [row for row in (self.speaker, self.addressee) if row >= 0]


@dataclass(frozen=True)
class Resolution:
    """The markables of a batch of Docs, with their links and entities in text order."""

    markables: Markables
    links: list[Resolved]
    entities: list[Cluster]
    speeches: list[Speech] = field(default_factory=list)
    options: dict[int, list[Option]] = field(default_factory=dict)  # of each anaphor, linked or not
    vetoes: dict[tuple[int, int], Reason] = field(default_factory=dict)  # by anaphor and candidate
    unlinked: list[int] = field(default_factory=list)  # the pronouns that were asked for and have no link

    def narrowed(self, kinds: Collection[str], whole: bool) -> "Resolution":
        """This resolution with only the links of some kinds.

        Unless they are wanted `whole`, entities keep only the mentions that those links need.
        """
        m, wanted = self.markables, {Kind(KINDS.index(kind)) for kind in kinds}
        links = [link for link in self.links if link.kind in wanted and self._is_shown(link, wanted)]
        needed = {row for link in links for row in (link.anaphor, link.antecedent)}
        needed.update(row for speech in self.speeches for row in speech.people)
        needed.update(m.known)
        is_asked = m.is_pronoun & one_of(m.kind, *wanted.intersection(PRONOUN_KINDS))
        is_unlinked = is_asked.copy()
        is_unlinked[[link.anaphor for link in links]] = False
        for group in (entity for entity in self.entities if entity.members):
            if asked := [row for row in group.mentions if is_asked[row]]:
                needed.update(asked, group.members)

        def is_kept(row: int, entity: Cluster) -> bool:
            is_certain = row == entity.name or row in m.bearers or m.identity[row] != row
            return row in needed or bool(m.is_noun_phrase[row] and is_certain)

        entities = self.entities
        if not whole:
            entities = sorted(
                entity._replace(mentions=[row for row in entity.mentions if is_kept(row, entity)])
                for entity in entities
                if not needed.isdisjoint(entity.mentions)
            )
        return replace(self, links=links, entities=entities, unlinked=np.flatnonzero(is_unlinked).tolist())

    def _is_shown(self, link: Resolved, wanted: set[Kind]) -> bool:
        """Links from `das` and to `ich` belong to full coreference."""
        m = self.markables
        if link.kind == Kind.DEMONSTRATIVE and not m.is_pronoun[link.anaphor]:
            return Kind.DEFINITE in wanted
        return (
            Kind.SPEAKER in wanted or link.kind == Kind.REFLEXIVE or m.kind[link.antecedent] != Kind.SPEAKER
        )
