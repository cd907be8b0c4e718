"""The network as an ONNX graph, with the adapters merged into 8-bit weights.

`learning/encoder/network.py` is the same one in PyTorch, and gives the shapes.
"""

from collections.abc import Mapping

import numpy as np
import onnx
from onnx import numpy_helper

from ...support.arrays import Array
from . import layout
from .inputs import RELATIONS
from .pretrained import Bert

PROBE_SIZE = 64
_VERSIONS = '<ir_version: 9, opset_import: ["": 20, "com.microsoft": 1]>'
_HEADER = f"""
{_VERSIONS}
scorer (
    int64[n] subwords, int64[3, m] places, int64[m] forms, int64[a] anaphors,
    bool[a, m, {RELATIONS}] relations, bool[a, m] precedes
) => (
    float[a, columns] antecedents, float[a, m] members,
    float[m, width] vectors, float[a, m, heads] attention
)
"""


class _Graph:
    """Collects nodes in ONNX's text syntax. Each method returns the name of its result."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.weights: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *inputs: str | Array | float | list[int], **attributes: object) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        listed = ", ".join(f"{key} = {value}" for key, value in attributes.items())
        result, bracketed = f"v{len(self.lines)}", f"<{listed}>" if listed else ""
        self.lines.append(f"{result} = {operator} {bracketed} ({', '.join(names)})")
        return result

    def _constant(self, value: Array | float | list[int]) -> str:
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        self.weights.append(numpy_helper.from_array(array, f"w{len(self.weights)}"))
        return self.weights[-1].name

    def linear(self, rows: str, weight: Array, bias: Array) -> str:
        return self("Add", self("MatMul", rows, weight.T), bias)

    def int8_linear(self, rows: str, weight: Array, bias: Array) -> str:
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / 127
        rounded, zeros = np.round(weight.T / scale).astype(np.int8), np.zeros(len(scale), dtype=np.int8)
        return self("com.microsoft.DynamicQuantizeMatMul", rows, rounded, scale, zeros, bias)

    def serialised(self, header: str, *outputs: str) -> bytes:
        model = onnx.parser.parse_model(header + "{\n" + "\n".join([*self.lines, *outputs]) + "\n}")
        model.graph.initializer.extend(self.weights)
        return bytes(model.SerializeToString())

    def part(self, values: str, start: int, end: int, axis: int) -> str:
        return self("Slice", values, [start], [end], [axis])


def _encoder(op: _Graph, bert: Bert, tuned: Mapping[str, Array]) -> tuple[str, list[str], list[str]]:
    """The last hidden states (n, width), and each layer's queries and keys (n, width)."""
    width, epsilon = bert.config["hidden_size"], f"{bert.config.get('layer_norm_eps', 1e-12):.1e}"

    def linear(rows: str, layer: int, part: str) -> str:
        weight, bias = layout.part_of(bert, layer, part)
        if (name := f"layers.{layer}.{part}") + ".up" in tuned:
            weight += tuned[f"{name}.up"].astype(np.float32) @ tuned[f"{name}.down"].astype(np.float32)
        return op.int8_linear(rows, weight, bias)

    def norm(one: str, other: str, weight: Array, bias: Array) -> str:
        return op("LayerNormalization", op("Add", one, other), weight, bias, epsilon=epsilon)

    words, positions, *embedding_norm = layout.embeddings_of(bert)
    found = op("Gather", words, "subwords"), op("Slice", positions, [0], op("Shape", "subwords"))
    hidden = norm(op("Unsqueeze", found[0], [0]), op("Unsqueeze", found[1], [0]), *embedding_norm)
    all_queries, all_keys = [], []
    for layer in range(bert.config["num_hidden_layers"]):
        projected = linear(hidden, layer, "attend")
        queries, keys, values = (op.part(projected, n * width, (n + 1) * width, 2) for n in range(3))
        heads = bert.config["num_attention_heads"]
        attended = op("com.microsoft.MultiHeadAttention", queries, keys, values, num_heads=heads)
        hidden = norm(linear(attended, layer, "mix"), hidden, *layout.part_of(bert, layer, "first_norm"))
        wide = op("Gelu", linear(hidden, layer, "widen"))
        hidden = norm(linear(wide, layer, "narrow"), hidden, *layout.part_of(bert, layer, "second_norm"))
        all_queries.append(queries)
        all_keys.append(keys)
    return op("Squeeze", hidden, [0]), all_queries, all_keys


def _attention(op: _Graph, queries: list[str], keys: list[str], head_width: int) -> str:
    """(a, m, heads): how much each head looks from each anaphor to each mention."""
    heads = op("Gather", "places", np.array(0))
    own, seen = op("Gather", heads, "anaphors"), op("Concat", heads, [0, -1], axis=0)

    def by_head(layers: list[str], places: str, order: list[int]) -> str:
        rows = [op("Gather", layer, places, axis=1) for layer in layers[-layout.WATCHED_LAYERS :]]
        joined = op("Squeeze", op("Concat", *rows, axis=2), [0])
        return op("Transpose", op("Reshape", joined, [0, -1, head_width]), perm=order)

    products = op(
        "MatMul",
        op("Mul", by_head(queries, own, [1, 0, 2]), head_width**-0.5),
        by_head(keys, seen, [1, 2, 0]),
    )
    return op("Transpose", op.part(op("Softmax", products), 0, -2, 2), perm=[1, 2, 0])


def _head(op: _Graph, hidden: str, attention: str, tuned: Mapping[str, Array]) -> tuple[str, str, str]:
    def linear(rows: str, name: str) -> str:
        return op.linear(rows, tuned[f"head.{name}.weight"], tuned[f"head.{name}.bias"])

    words = op("Flatten", op("Gather", hidden, op("Transpose", "places")))
    mentions = op(
        "Gelu", op("Add", linear(words, "mention"), op("Gather", tuned["head.form.weight"], "forms"))
    )
    mentions = op("LayerNormalization", mentions, tuned["head.norm.weight"], tuned["head.norm.bias"])
    anaphors = op("Gather", mentions, "anaphors")
    attention = op("Add", op("Div", op("Log", op("Add", attention, layout.ATTENTION_FLOOR)), 3.0), 2.0)
    pairs = op("Add", linear(attention, "attention"), linear(op("Cast", "relations", to=1), "relations"))
    pairs = op(
        "Add",
        op("Add", pairs, op("Unsqueeze", linear(anaphors, "anaphor"), [1])),
        linear(mentions, "candidate"),
    )
    match = op("MatMul", linear(anaphors, "seeks"), op("Transpose", linear(mentions, "offers")))
    match = op("Unsqueeze", op("Mul", match, layout.MATCH_WIDTH**-0.5), [2])
    scores = op("Add", op("Mul", linear(op("Relu", pairs), "pair"), 3.0), match)
    antecedents, members = (
        op("Where", "precedes", op("Gather", scores, np.array(output), axis=2), layout.IMPOSSIBLE)
        for output in range(2)
    )
    return op("Concat", linear(anaphors, "special"), antecedents, axis=1), members, mentions


def build(bert: Bert, tuned: Mapping[str, Array]) -> bytes:
    """The content of an `.onnx` file. The first two outputs add up to 1 for each anaphor."""
    op = _Graph()
    hidden, queries, keys = _encoder(op, bert, tuned)
    attention = _attention(
        op, queries, keys, bert.config["hidden_size"] // bert.config["num_attention_heads"]
    )
    antecedents, members, mentions = _head(op, hidden, attention, tuned)
    return op.serialised(
        _HEADER,
        f"antecedents = Softmax({antecedents})",
        f"members = Softmax({members})",
        f"vectors = Identity({mentions})",
        f"attention = Identity({attention})",
    )


def sum_of_largest() -> bytes:
    """A graph that adds up each row of its input, with the largest 8-bit weights that there are."""
    op, ones = _Graph(), np.ones((PROBE_SIZE, PROBE_SIZE), dtype=np.float32)
    sums = op.int8_linear("rows", ones, np.zeros(PROBE_SIZE, dtype=np.float32))
    return op.serialised(
        f"{_VERSIONS} probe (float[n, n] rows) => (float[n, n] sums)", f"sums = Identity({sums})"
    )
