"""The default feature set: what the reader makes of each pair."""

from functools import cache
from pathlib import Path

import numpy as np

from ...candidates.pairs import Pairs
from ...errors import AnasampleError
from ...grammar.clauses import Function
from ...grammar.forms import Form
from ...grammar.lexicon import lexicon
from ...grammar.pronouns import KINDS, Kind
from ...support.arrays import Array, from_npz, one_thread, softmax_by_run, with_prefix
from ...support.registry import register
from ..reader.mentions import mentions_of, pair_inputs_of
from ..reader.network import Backend, Network, hiding
from ..reader.words import Numbering, words_of
from .table import FeatureTable
from .vocabulary import Vocabulary

# Stored models were fitted to these very weights: a changed reader needs a new file and version.
VERSION, READER = 5, Path(__file__).parents[2] / "models" / "reader-1.npz"
LEAST_SHARE = 1e-5


def fixed_tables() -> dict[str, Array]:
    """The part of the reader's weights that is not learnt."""
    traits = lexicon().traits
    return {"lexicon": np.hstack([4 * lexicon().vectors(np.arange(len(traits))), traits]), "hiding": hiding()}


@cache
def _reader() -> tuple[Numbering, Network]:
    stored = from_npz(READER.read_bytes())
    vocabularies = {name: listed.tolist() for name, listed in with_prefix(stored, "vocabulary.").items()}
    weights = {name: array.astype(np.float32) for name, array in with_prefix(stored, "weights.").items()}
    return Numbering(vocabularies), Network(weights | fixed_tables(), Backend())


def _with_none(pairs: Pairs) -> Pairs:
    """The reader weighs each candidate against "no antecedent", whether the decoder does or not."""
    if pairs.is_none.any():
        return pairs
    rows = pairs.anaphor[pairs.starts]
    rows = rows[pairs.markables.kind[rows] != Kind.REFLEXIVE]
    return pairs.union(Pairs(pairs.markables, rows, rows))


@register("features", "default")
def default_features(pairs: Pairs, vocabulary: Vocabulary, *, version: int = VERSION) -> FeatureTable:
    """The first column is the reader's own score, from 0 to 11.5, which a classifier can start from."""
    if version != VERSION:
        raise AnasampleError(f"The default features have version {VERSION}. Delete `version = {version}`.")
    m, (numbering, network), every = pairs.markables, _reader(), _with_none(pairs)
    with one_thread():
        states = network.read(words_of(m, numbering), mentions_of(m)).states  # (mentions, width)
        scored = network.score(states, pair_inputs_of(every))  # (pairs, 1 + PAIR_WIDTH)
    shares = softmax_by_run(scored[:, 0], every.starts)
    if every is not pairs:
        shares, scored = shares[~every.is_none], scored[~every.is_none]
    table = FeatureTable()
    table.number("reader.score", np.log1p(shares / LEAST_SHARE))
    table.number("reader.share", shares)
    table.number("pair.none", pairs.is_none)
    table.category("pair.kind", m.kind[pairs.anaphor], len(KINDS))
    # With these, a classifier can learn where a user's texts differ from the reader's.
    table.category("candidate.function", m.function[pairs.candidate], len(Function))
    table.category("candidate.form", m.form[pairs.candidate], len(Form))
    table.category("pair.sentences", pairs.sentence_distance, 4)
    table.numbers("reader.vector", scored[:, 1:])
    return table
