"""The default features, and how much each attention head of a frozen encoder looks at the candidate.

Stored models use these. No new one can be trained on them.
"""

import os

import numpy as np

from ...candidates.pairs import Pairs
from ...grammar.markables import Markables
from ...scoring.features.table import FeatureTable
from ...scoring.features.vocabulary import Vocabulary
from ...support.arrays import Array
from ...support.registry import register
from .default import default_features

# Attention below this is noise, which the logarithm would blow up.
FLOOR = 0.003


def _kept_between_passes(_: Markables) -> dict[tuple[str, bool], list[tuple[Array, int, Array]]]:
    return {}


@register("features", "legacy.encoder")
def encoder_features(
    pairs: Pairs,
    vocabulary: Vocabulary,
    *,
    encoder: str = "deepset/gbert-base",
    int8: bool = True,
    version: int = 2,
) -> FeatureTable:
    """The default features, with the attention from personal and possessive pronouns."""
    from ..attention.network import load_encoder
    from ..attention.readings import passages

    m, name = pairs.markables, os.environ.get("ANASAMPLE_ENCODER") or encoder
    model, readings = load_encoder(name, int8), m.shared(_kept_between_passes)
    if (name, int8) not in readings:
        docs = m.doc[pairs.anaphor[m.is_personal_or_possessive[pairs.anaphor]]]
        found = list(passages(m, np.flatnonzero(m.is_personal_or_possessive & np.isin(m.doc, docs)), model))
        weights = model.read([passage.window for passage in found])
        readings[name, int8] = [(p.anaphors, p.first, w) for p, w in zip(found, weights, strict=True)]

    attention = np.zeros((len(pairs), model.layers * model.heads), dtype=np.float32)
    is_read = np.zeros(len(pairs), dtype=bool)
    for anaphors, first, table in readings[name, int8]:
        rows = np.arange(*np.searchsorted(pairs.anaphor, [anaphors[0], anaphors[-1] + 1]))
        anchor, phrase = np.searchsorted(anaphors, pairs.anaphor[rows]), pairs.candidate[rows] - first
        inside = (anaphors[anchor] == pairs.anaphor[rows]) & (phrase >= 0) & (phrase < table.shape[1])
        attention[rows[inside]], is_read[rows[inside]] = table[anchor[inside], phrase[inside]], True
    attention[pairs.is_none] = 0
    features = default_features(pairs, vocabulary, version=version)
    features.number("encoder.read", is_read)
    features.numbers("encoder.attention", np.log1p(attention / FLOOR) / 3)
    return features
