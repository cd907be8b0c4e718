"""The reviser's features from the encoder's states, and from the pronouns on both sides."""

import numpy as np
from scipy.sparse import csr_array

from ...candidates.ranking import Ranking
from ...scoring.features.table import FeatureTable
from ...support.arrays import Array, product, ranges
from ..plays import turns_of
from .choices import Choices
from .states import Axes, EncoderStates

NEIGHBOURS = 60  # pronouns on each side
FAINT_ATTENTION = 0.003


def _unit(rows: Array) -> Array:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6))


def add_states(table: FeatureTable, choices: Choices, states: EncoderStates, axes: Axes) -> None:
    """What kind of pronoun it is, and how like an entity's mentions it is, also those outside the window."""
    pairs, m, entities = choices.pairs, choices.pairs.markables, choices.entities
    rows, pronoun = np.unique(pairs.anaphor, return_inverse=True)
    named, entity = np.unique(entities[pairs.candidate], return_inverse=True)
    centred, is_real = states.vectors[rows] - axes.mean_pronoun, ~pairs.is_none
    table.numbers("sense.pronoun", product(centred, axes.principal)[pronoun] / 2)
    table.numbers("sense.attention", np.log1p(states.attention(pairs) / FAINT_ATTENTION) / 3)

    own, nouns = _unit(centred), np.flatnonzero(m.is_noun_phrase & np.isin(entities, named))
    of_nouns = np.zeros((len(named), own.shape[1]), dtype=np.float32)
    np.add.at(of_nouns, named.searchsorted(entities[nouns]), _unit(states.vectors[nouns] - axes.mean_noun))
    shares = choices.totals * is_real
    believed = csr_array((shares, (entity, pronoun)), (len(named), len(rows)), dtype=np.float32)

    def likeness(of_entities: Array) -> Array:
        """One pronoun at a time, since a vector for each choice would be large."""
        runs = np.split(entity, pairs.starts[1:])
        return np.concatenate([np.einsum("ew,w->e", of_entities[run], own[n]) for n, run in enumerate(runs)])

    others = believed.sum(axis=1)[entity] - shares
    table.number("sense.like_nouns", 3 * likeness(_unit(of_nouns)) * is_real)
    table.number("sense.like_pronouns", 3 * (likeness(believed @ own) - shares) / (others + 1) * is_real)


def add_best_nouns(table: FeatureTable, choices: Choices, ranking: Ranking) -> None:
    """Which noun the encoder would choose if it had to. A near pronoun takes almost all of the share."""
    pairs, m, links = ranking.pairs, ranking.pairs.markables, choices.links
    rows = m.is_personal_or_possessive[pairs.anaphor] & m.is_noun_phrase[pairs.candidate]
    cells = pairs.anaphor[rows], choices.entities[pairs.candidate[rows]]
    by_entity = csr_array((ranking.scores[rows], cells), (len(m), len(m)))
    shares = links.read(by_entity)
    among_nouns = shares / np.maximum(by_entity.sum(axis=1)[choices.pairs.anaphor], 1e-12)
    table.number("nouns.in_window", shares > 0)
    table.number("nouns.log_share", np.log1p(shares / 1e-7) / 8)
    table.number("nouns.among_nouns", among_nouns)
    table.number("nouns.log_among_nouns", np.log1p(among_nouns / 1e-3) / 3)
    table.number("nouns.earlier", links.from_earlier(among_nouns))
    table.number("nouns.later", links.from_later(among_nouns))


def add_nearby_pronouns(table: FeatureTable, choices: Choices) -> None:
    """How many of the agreeing pronouns around stand for the entity, and what share of them."""
    pairs, m, links = choices.pairs, choices.pairs.markables, choices.links
    rows, turns = pairs.anaphor[pairs.starts], m.shared(turns_of)
    numbers = np.arange(len(rows))
    first, second = ranges((numbers - NEIGHBOURS).clip(0), (numbers + NEIGHBOURS + 1).clip(max=len(rows)))
    own, other = rows[first], rows[second]
    agree = (own != other) & (m.doc[own] == m.doc[other]) & (m.likely[own] & m.likely[other] > 0)
    own, other = own[agree], other[agree]
    speaker = np.where(turns.heading >= 0, choices.entities[turns.heading], -1)
    manner = np.column_stack([speaker, turns.in_direction, turns.has_odd_capital])
    words = np.abs(m.position[own] - m.position[other])
    weights = {
        "before": (other < own) * np.exp(-words / 100),
        "just_after": (other > own) * np.exp(-words / 25),
        "after": (other > own) * np.exp(-words / 300),
        "in_same_manner": (manner[own] == manner[other]).all(axis=1) * np.exp(-words / 1000),
        "in_same_turn": (turns.heading[own] == turns.heading[other]).astype(float),
    }
    believed = links.table(choices.totals)
    for name, values in weights.items():
        near = csr_array((values, (own, other)), (len(m), len(m)))
        count = links.read(near @ believed)
        table.number(f"nearby.{name}", np.log1p(count))
        table.number(f"nearby.share_{name}", count / (near.sum(axis=1)[pairs.anaphor] + 0.3))
