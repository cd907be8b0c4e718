"""The reviser's features. Stored models need these very columns."""

import numpy as np

from ...candidates.pairs import Pairs
from ...candidates.ranking import Ranking
from ...grammar.agreement import FEMININE, MASCULINE, NEUTER, PLURAL
from ...grammar.rivals import are_co_arguments
from ...grammar.sureness import sureness
from ...scoring.feature_scorer import FeatureSet
from ...scoring.features.table import FeatureTable
from ...support.arrays import Array, RowsByKey, run_max
from ..plays import spoken, turns_of
from .beliefs import NEGLIGIBLE
from .choices import Choices, Evidence
from .links import strong_links
from .states import Axes, EncoderStates
from .surroundings import add_best_nouns, add_nearby_pronouns, add_states

PRIOR = "belief.prior"  # the encoder's log odds, to which the network learns what to add
# Of those, so much is lost where spoken words would mean their speaker. A few scenes cannot teach that.
AGAINST_SPEAKER = 0.7


def _log(shares: Array) -> Array:
    return np.asarray(np.log1p(shares / NEGLIGIBLE))


def _add_beliefs(table: FeatureTable, choices: Choices, evidence: dict[str, Array]) -> None:
    pairs = choices.pairs
    beliefs = [choices.beliefs[row] for row in pairs.anaphor.tolist()]
    no_antecedent, group, unnamed = np.array([(b.no_antecedent, b.group, b.unnamed) for b in beliefs]).T
    table.number("belief.log_total", _log(evidence["total"]) / 3)
    table.number("belief.log_by_nouns", _log(evidence["by_nouns"]) / 3)
    table.number("belief.best", run_max(evidence["total"] * ~pairs.is_none, pairs.starts))
    table.numbers("belief.doubts", np.column_stack([no_antecedent, _log(no_antecedent) / 3, group, unnamed]))
    for name, values in evidence.items():
        table.number(f"belief.{name}", values)


def _add_entities(table: FeatureTable, choices: Choices, totals: Array) -> None:
    """What the whole Doc says of each entity."""
    pairs, m, entities = choices.pairs, choices.pairs.markables, choices.entities
    entity, is_real = entities[pairs.candidate].clip(0), ~pairs.is_none

    def count(flags: Array) -> Array:
        return np.asarray(np.bincount(entities[flags & m.is_noun_phrase], minlength=len(m))[entity] * is_real)

    nouns, wanted = count(m.is_noun_phrase), m.likely[pairs.anaphor]
    agreeing = [
        count(m.likely & bit > 0) * (wanted & bit > 0) for bit in (MASCULINE, FEMININE, NEUTER, PLURAL)
    ]
    pronouns = np.bincount(entity, totals * is_real)[entity] * is_real
    table.number("entity.nouns", np.log1p(nouns) / 3)
    table.number("entity.agrees", np.max(agreeing, axis=0) / np.maximum(nouns, 1))
    table.number("entity.in_cast", count(m.shared(turns_of).is_heading) > 0)
    table.number("entity.person", count(m.shared(sureness).is_person | m.is_human) > 0)
    table.number("entity.pronouns", np.log1p(pronouns) / 2)
    table.number("entity.pronouns_a_noun", np.log1p(pronouns / np.maximum(nouns, 1)))


def _add_vetoes(table: FeatureTable, pairs: Pairs, entities: Array, is_spoken: Array, speaks: Array) -> None:
    """Choices that the decoder is likely to refuse."""
    m, anaphor, candidate, is_real = pairs.markables, pairs.anaphor, pairs.candidate, ~pairs.is_none
    values = m.shared(sureness).values
    table.number("veto.spoken", is_spoken)
    table.number("veto.speaks", is_spoken * speaks)
    table.number("veto.noun_disagrees", (values[anaphor] & values[candidate] == 0) & is_real)
    table.number("veto.entity_disagrees", (values[anaphor] & values[entities[candidate]] == 0) & is_real)
    table.number("veto.co_argument", are_co_arguments(m, anaphor, candidate) & is_real)


def _add_links(table: FeatureTable, choices: Choices, evidence: dict[str, Array], is_spoken: Array) -> None:
    links, anaphor = choices.links, choices.pairs.anaphor
    in_direction = choices.pairs.markables.shared(turns_of).in_direction[anaphor]
    table.number("ties.back", links.direct.sum(axis=1)[anaphor])
    table.number("ties.ahead", links.direct.sum(axis=0)[anaphor])
    table.number("ties.nouns_earlier", links.from_earlier(evidence["by_nouns"]))
    table.number("ties.nouns_later", links.from_later(evidence["by_nouns"]))
    table.number("ties.speaks_in_direction", links.from_both(evidence["speaks"] * in_direction))
    table.number("ties.speaks_in_speech", links.from_both(evidence["speaks"] * is_spoken))
    table.number("ties.is_subject", links.from_both(evidence["is_subject"]))


def _add_later_nouns(table: FeatureTable, choices: Choices, ranking: Ranking) -> None:
    """Someone who is talked of is soon named again, and that noun takes up the pronoun."""
    pairs, m, entities, links = choices.pairs, choices.pairs.markables, choices.entities, choices.links
    entity, index = entities[pairs.candidate], RowsByKey(entities, m.is_noun_phrase)
    row = index.rows.take(index.place(entity, pairs.anaphor), mode="clip")
    nearness = 1 - np.log1p(np.abs(m.position[row] - m.position[pairs.anaphor])) / 8
    table.number(
        "later.named", nearness * ((entities[row] == entity) & (row > pairs.anaphor) & ~pairs.is_none)
    )

    noun, pronoun = ranking.pairs.anaphor, ranking.pairs.candidate
    backwards = Ranking(Pairs(m, pronoun, noun), ranking.scores)
    taken_up = strong_links(
        backwards, m.is_noun_phrase[noun] & m.is_personal_or_possessive[pronoun], entities[noun]
    )
    table.number("later.takes_it_up", links.read(taken_up).clip(max=1))
    table.number("later.takes_up_a_tied_one", links.read(links.back.T @ taken_up).clip(max=1))


def _add_other_names(
    table: FeatureTable, choices: Choices, ranking: Ranking, evidence: dict[str, Array]
) -> None:
    """The encoder also links nouns, so that what holds for `FÖRSTER` may hold for `Vater`."""
    pairs, m, entities, links = choices.pairs, choices.pairs.markables, choices.entities, choices.links
    one, other = entities[ranking.pairs.anaphor], entities[ranking.pairs.candidate]
    found = strong_links(Ranking(Pairs(m, one, other), ranking.scores), (one >= 0) & (other >= 0), other)
    same = (found + found.T).minimum(1)
    for name in ("total", "talk_older", "speaks", "spoke_before", "speaks_next", "is_subject"):
        table.number(f"alias.{name}", links.read(links.table(evidence[name]) @ same))
    in_cast = np.isin(np.arange(len(m)), entities[m.shared(turns_of).is_heading])
    table.number("alias.in_cast", (same @ in_cast).clip(max=1)[entities[pairs.candidate]] * ~pairs.is_none)
    is_new = np.zeros(len(m))
    is_new[ranking.pairs.anaphor[ranking.pairs.is_none]] = ranking.scores[ranking.pairs.is_none]
    table.number("alias.is_new", is_new[pairs.candidate] * ~pairs.is_none)


def table_of(
    choices: Choices, ranking: Ranking, features: FeatureSet, states: EncoderStates, axes: Axes | None
) -> FeatureTable:
    """The default features of the choices, and what the encoder's ranking says of their entities."""
    pairs, evidence = choices.pairs, dict(zip(Evidence._fields, choices.evidence.T, strict=True))
    table, is_spoken = features.table(pairs), np.isin(pairs.anaphor, list(spoken(pairs.markables).of_others))
    table.number(PRIOR, _log(evidence["total"]) * (1 - AGAINST_SPEAKER * is_spoken * evidence["speaks"]))
    _add_beliefs(table, choices, evidence)
    _add_entities(table, choices, evidence["total"])
    _add_vetoes(table, pairs, choices.entities, is_spoken, evidence["speaks"])
    _add_links(table, choices, evidence, is_spoken)
    _add_later_nouns(table, choices, ranking)
    _add_other_names(table, choices, ranking, evidence)
    if axes:
        add_best_nouns(table, choices, ranking)
        add_nearby_pronouns(table, choices)
        add_states(table, choices, states, axes)
    return table
