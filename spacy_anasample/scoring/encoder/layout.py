"""The network's shape, which training in PyTorch and scoring in ONNX Runtime share."""

import numpy as np

from ...support.arrays import Array
from .pretrained import Bert

MENTION_WIDTH, MATCH_WIDTH, PAIR_WIDTH = 512, 256, 64
# Attention below this is noise, which the logarithm would blow up.
ATTENTION_FLOOR = 1e-3
# The attention heads of the lower layers say little about coreference.
WATCHED_LAYERS = 8
IMPOSSIBLE = -1e4

# Our name for each of a layer's parts, and the names of its weights in Transformers.
LINEAR_PARTS = {
    "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "mix": ["attention.output.dense"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
}
NORMS = {"first_norm": ["attention.output.LayerNorm"], "second_norm": ["output.LayerNorm"]}


def part_of(bert: Bert, layer: int, part: str) -> tuple[Array, Array]:
    """The weight and the bias of a part. Queries, keys and values are one matrix."""
    names = [f"encoder.layer.{layer}.{name}" for name in (LINEAR_PARTS | NORMS)[part]]
    weight, bias = ([bert.weights[f"{name}.{end}"] for name in names] for end in ("weight", "bias"))
    return np.concatenate(weight, dtype=np.float32), np.concatenate(bias, dtype=np.float32)


def embeddings_of(bert: Bert) -> list[Array]:
    """The vectors of subwords and of positions, and the weight and bias of the norm after them."""
    words, positions, segments, weight, bias = (
        bert.weights[f"embeddings.{name}"].astype(np.float32)
        for name in (
            "word_embeddings.weight",
            "position_embeddings.weight",
            "token_type_embeddings.weight",
            "LayerNorm.weight",
            "LayerNorm.bias",
        )
    )
    return [words, positions + segments[0], weight, bias]
