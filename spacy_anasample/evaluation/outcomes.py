"""What became of each labelled pronoun."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..candidates.pairs import Pairs, filtered_pairs
from ..candidates.ranking import Ranking
from ..candidates.settings import PairSettings
from ..decoding.resolution import Resolution, Resolved
from ..grammar.clauses import Function
from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.pronouns import ES, KINDS, NOUN_KINDS, Kind, is_polite
from ..learning.labels import GoldMention, Labels, Status
from ..support.arrays import one_of

INHERENT = "inherent reflexive"
LOSSES = [
    "not detected",
    "antecedent not a markable",
    "outside the window",
    "removed by the filter",
    "outranked",
    "below the threshold",
    "chain went wrong earlier",
]


@dataclass(frozen=True)
class Outcome:
    """One labelled anaphor, and what the model made of it."""

    doc: int
    token: int
    kind: str
    link: Resolved | None
    nearest: GoldMention | None = None  # the nearest gold noun phrase; None where the pronoun does not refer
    distance: int = 0  # in sentences, to that noun phrase
    link_right: bool = False
    entity_right: bool = False
    loss: str | None = None

    @property
    def is_right(self) -> bool:
        """Whether the anaphor got the right entity, or rightly none."""
        return self.entity_right or not (self.nearest or self.link)


def nearest_subject_ranking(markables: Markables, kinds: list[str]) -> Ranking:
    """The baseline: the nearest subject before the pronoun that agrees with it. It leaves `es` alone."""
    pairs = filtered_pairs(markables, PairSettings(kinds=kinds), with_none=False)
    is_subject = markables.function[pairs.candidate] == Function.SUBJECT
    is_es = markables.is_es[pairs.anaphor] | markables.is_es[pairs.candidate]
    pairs = pairs.select(is_subject & (pairs.candidate < pairs.anaphor) & ~is_es)
    return Ranking(pairs, np.ones(len(pairs)))


def _kind_name(markables: Markables, token: int, kind: int) -> str:
    return "es" if markables.parse.lower[token] in ES else KINDS[kind]


def closest_labelled(labels: Labels, links: dict[int, Resolved], link: Resolved) -> int:
    """The link's closest markable, passing over pronouns that the corpus does not label."""
    closest = link.closest
    while labels.status[closest] == Status.UNLABELLED and not labels.markables.is_noun_phrase[closest]:
        if closest not in links or not links[closest].closest < closest < link.anaphor:
            return link.antecedent if closest in links else closest
        closest = links[closest].closest
    return closest


def outcomes(
    labels: Labels, resolution: Resolution, kinds: list[str], window: Pairs, kept: Pairs
) -> Iterator[Outcome]:
    """The outcome of each labelled anaphor, but for polite forms and chains with no noun phrase."""
    m = labels.markables
    # A polite `Sie` is linked as another kind than it has.
    links = {link.anaphor: link for link in resolution.links if link.kind == m.kind[link.anaphor]}
    in_window, past_filter = (
        set(p.anaphor[labels.corefer(p.anaphor, p.candidate)].tolist()) for p in (window, kept)
    )

    def is_right(row: int, other: int) -> bool:
        return bool(labels.corefer(np.array(row), np.array(other)))

    def is_unwanted_das(row: int) -> bool:
        return bool(m.form[row] == Form.OTHER_PRONOUN) and "definite" not in kinds

    def loss(mention: GoldMention, chain: list[GoldMention], link: Resolved | None, link_right: bool) -> str:
        tests = [
            mention.row < 0 or m.kind[mention.row] == Kind.NONE or m.form[mention.row] == Form.OTHER_PERSON,
            all(other.row < 0 for other in chain if other.is_noun_phrase),
            mention.row not in in_window,
            mention.row not in past_filter,
            link is not None and not link_right,
            link is None,
            True,
        ]
        return LOSSES[tests.index(True)]

    for chain in labels.chains:
        nouns = [mention for mention in chain if mention.is_noun_phrase]
        for mention in chain:
            others = [noun for noun in nouns if noun is not mention]
            if mention.kind == Kind.NONE or KINDS[mention.kind] not in kinds or not others:
                continue
            if is_polite(m.parse, mention.token):
                continue
            if mention.row >= 0 and (
                is_unwanted_das(mention.row) or labels.status[mention.row] != Status.REFERS
            ):
                continue
            earlier = [noun for noun in others if noun.token < mention.token]
            if not earlier and mention.kind in NOUN_KINDS:  # the first mention is no anaphor
                doc, kind = int(m.doc[mention.row]), KINDS[mention.kind]
                yield Outcome(doc, mention.token, kind, links.get(mention.row))
                continue
            nearest, link = earlier[-1] if earlier else others[0], links.get(mention.row)
            link_right = link is not None and is_right(mention.row, closest_labelled(labels, links, link))
            entity_right = (
                link is not None
                and bool(m.is_noun_phrase[link.antecedent])
                and is_right(mention.row, link.antecedent)
            )
            yield Outcome(
                doc=int(m.parse.doc_of[mention.token]),
                token=mention.token,
                kind=_kind_name(m, mention.token, mention.kind),
                nearest=nearest,
                distance=int(m.parse.sentences[mention.token] - m.parse.sentences[nearest.token]),
                link=link,
                link_right=link_right,
                entity_right=entity_right,
                loss=None if entity_right else loss(mention, chain, link, link_right),
            )
    has_no_antecedent = one_of(labels.status, Status.NON_REFERRING, Status.INHERENT_REFLEXIVE)
    for row in np.flatnonzero(has_no_antecedent).tolist():
        if m.kind[row] != Kind.NONE and KINDS[m.kind[row]] in kinds and not is_unwanted_das(row):
            token, inherent = int(m.head[row]), labels.status[row] == Status.INHERENT_REFLEXIVE
            kind = INHERENT if inherent else _kind_name(m, token, m.kind[row])
            yield Outcome(int(m.doc[row]), token, kind, links.get(row))
