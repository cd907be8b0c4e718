"""The default features, and what a frozen transformer encoder reads in the text."""

import os

import numpy as np

from ..arrays import Array
from ..grammar.markables import Markables
from ..grammar.pronouns import Kind
from ..registry import register
from .default import default_features
from .pairs import Pairs
from .table import FeatureTable

# Attention below this is noise; the logarithm would blow it up.
FLOOR = 0.003


def _readings(_: Markables) -> dict[object, object]:
    return {}


def _unit(vectors: Array) -> Array:
    vectors = vectors.astype(np.float32)
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return scaled


@register("features", "encoder")
def encoder_features(pairs: Pairs, *, encoder: str = "deepset/gbert-base", int8: bool = True, x: str = "a") -> FeatureTable:
    from ..encoder.network import load_encoder
    from ..encoder.readings import passages, read

    m, table = pairs.markables, default_features(pairs)
    name = os.environ.get("ANASAMPLE_ENCODER") or encoder
    model = load_encoder(name, int8)
    store = m.shared(_readings)
    if name not in store:
        docs = np.unique(m.doc[pairs.anaphor[m.kind[pairs.anaphor] <= Kind.POSSESSIVE]])
        rows = np.flatnonzero((m.form <= 1) & np.isin(m.doc, docs))
        found = list(passages(m, rows, model))
        store[name] = list(zip(found, read(found, model, name), strict=True))
    second = len(pairs) < 11 * len(pairs.starts) and x != x.lower()
    x = x.lower() if second else "".join(c for c in x if c.islower())
    D = model.dimensions
    attention = np.zeros((len(pairs), 2, model.layers * model.heads), dtype=np.float32)
    own = np.zeros((len(pairs), 2, D), dtype=np.float16); other = np.zeros_like(own)
    seen = np.zeros(len(pairs), dtype=bool)
    for passage, reading in store[name]:
        rows = np.arange(*np.searchsorted(pairs.anaphor, [passage.anaphors[0], passage.anaphors[-1] + 1]))
        which = np.searchsorted(passage.anaphors, pairs.anaphor[rows])
        candidate = pairs.candidate[rows]
        ok = (passage.anaphors[which] == pairs.anaphor[rows]) & (candidate >= passage.first) & (candidate < passage.end)
        rows, which, candidate = rows[ok], which[ok], candidate[ok] - passage.first
        seen[rows] = True
        attention[rows] = reading.attention[which, candidate].reshape(len(rows), 2, -1)
        own[rows], other[rows] = reading.anchor_vectors[which], reading.phrase_vectors[candidate]
    attention = np.log1p(attention / FLOOR) / 3
    real = ~pairs.is_none
    table.number("encoder.seen", seen)
    if "a" in x: table.numbers("encoder.to", attention[:, 0] * real[:, None])
    if "b" in x: table.numbers("encoder.from", attention[:, 1] * real[:, None])
    if "s" in x: table.numbers("encoder.self", attention[:, 0] * ~real[:, None])
    if "n" in x: table.numbers("encoder.own", own[:, 1] * ~real[:, None] * 0.5)
    if "m" in x: table.numbers("encoder.own", own[:, 0] * ~real[:, None] * 0.5)
    if "v" in x: table.numbers("encoder.vec", np.where(real[:, None], 0.4*own[:, 0]*other[:, 0], 0.4*own[:, 0]).clip(-2,2))
    if "c" in x: table.numbers("encoder.cos", 2*np.einsum("nld,nld->nl", _unit(own), _unit(other)))
    return table
