"""The network as it is trained. `scoring/encoder/graph.py` is the same one for ONNX Runtime.

Shapes: n subwords, m mentions, a anaphors, h attention heads.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...scoring.encoder import layout
from ...scoring.encoder.inputs import FORMS, RELATIONS, SPECIAL_COLUMNS, Inputs
from ...scoring.encoder.layout import IMPOSSIBLE, MATCH_WIDTH, MENTION_WIDTH, PAIR_WIDTH
from ...scoring.encoder.pretrained import Bert
from .frozen import FrozenLinear

DROPOUT = 0.15
# Of "none", "a group" and each mention (a, 2 + m), and of a group's members (a, m).
Logits = tuple[Tensor, Tensor]


class Layer(nn.Module):
    """One layer of BERT, with adapters of the given rank."""

    def __init__(self, bert: Bert, number: int, rank: int, device: torch.device) -> None:
        super().__init__()
        self.heads = bert.config["num_attention_heads"]
        self.epsilon = bert.config.get("layer_norm_eps", 1e-12)
        self.attend, self.mix, self.widen, self.narrow = (
            FrozenLinear(*layout.part_of(bert, number, part), rank, device) for part in layout.LINEAR_PARTS
        )
        self.first_norm, self.second_norm = (
            [torch.tensor(array, device=device) for array in layout.part_of(bert, number, part)]
            for part in layout.NORMS
        )

    def forward(self, hidden: Tensor, lengths: list[int]) -> tuple[Tensor, Tensor]:
        """The next hidden states (n, width), and the queries, keys and values (n, 3, h, head width).

        The rows are those of several windows, which have these lengths and do not see each other.
        """
        projected = self.attend(hidden).view(len(hidden), 3, self.heads, -1)
        windows = projected.permute(1, 2, 0, 3)[:, None].split(lengths, 3)
        attended = torch.cat([functional.scaled_dot_product_attention(*window) for window in windows], 2)
        hidden = self._norm(hidden + self.mix(attended[0].transpose(0, 1).flatten(1)), self.first_norm)
        hidden = self._norm(hidden + self.narrow(functional.gelu(self.widen(hidden))), self.second_norm)
        return hidden, projected

    def _norm(self, hidden: Tensor, weights: list[Tensor]) -> Tensor:
        return functional.layer_norm(hidden, hidden.shape[1:], weights[0], weights[1], self.epsilon)


class Head(nn.Module):
    """Scores pairs of mentions by their vectors, the attention between them, and their relations."""

    def __init__(self, width: int, watched_heads: int) -> None:
        super().__init__()
        self.mention, self.form = nn.Linear(3 * width, MENTION_WIDTH), nn.Embedding(FORMS, MENTION_WIDTH)
        self.norm = nn.LayerNorm(MENTION_WIDTH)
        self.seeks, self.offers = (nn.Linear(MENTION_WIDTH, MATCH_WIDTH) for _ in range(2))
        self.anaphor, self.candidate = (nn.Linear(MENTION_WIDTH, PAIR_WIDTH) for _ in range(2))
        self.attention = nn.Linear(watched_heads, PAIR_WIDTH)
        self.relations = nn.Linear(RELATIONS, PAIR_WIDTH)
        self.pair, self.special = nn.Linear(PAIR_WIDTH, 2), nn.Linear(MENTION_WIDTH, len(SPECIAL_COLUMNS))
        nn.init.normal_(self.form.weight, std=0.2)
        nn.init.normal_(self.relations.weight, std=0.25)
        self.special.bias.data = torch.tensor([3.0, -1.0])  # most mentions are new, and few are groups

    def forward(self, words: Tensor, attention: Tensor, inputs: dict[str, Tensor]) -> Logits:
        """The logits of antecedents and of a group's members, from (m, 3 * width) and (a, m, heads)."""
        mentions = self.mention(words) + self.form(inputs["forms"])
        mentions = self.norm(functional.gelu(mentions))  # (m, MENTION_WIDTH)
        anaphors = mentions[len(mentions) - len(inputs["anaphors"]) :]
        pairs = self.attention(attention) + self.relations(inputs["relations"].float())
        pairs = pairs + self.anaphor(anaphors)[:, None] + self.candidate(mentions)  # (a, m, PAIR_WIDTH)
        match = self.seeks(anaphors) @ self.offers(mentions).T / MATCH_WIDTH**0.5
        scores = 3 * self.pair(functional.relu(pairs)) + match[:, :, None]
        antecedents, members = scores.masked_fill(~inputs["precedes"][:, :, None], IMPOSSIBLE).unbind(2)
        return torch.cat([self.special(anaphors), antecedents], 1), members


class Network(nn.Module):
    """BERT with adapters above its `frozen` lowest layers, and the head."""

    def __init__(self, bert: Bert, rank: int, frozen: int, device: torch.device) -> None:
        super().__init__()
        self.device, count = device, bert.config["num_hidden_layers"]
        self.embeddings = [torch.tensor(array, device=device) for array in layout.embeddings_of(bert)]
        self.epsilon = bert.config.get("layer_norm_eps", 1e-12)
        self.layers = nn.ModuleList(Layer(bert, n, rank if n >= frozen else 0, device) for n in range(count))
        watched_heads = min(layout.WATCHED_LAYERS, count) * bert.config["num_attention_heads"]
        self.head = Head(bert.config["hidden_size"], watched_heads)
        self.to(device)

    def forward(self, windows: Sequence[Inputs], noise: torch.Generator | None = None) -> list[Logits]:
        """The logits for each window. With `noise`, dropout is applied."""
        lengths = [len(window.subwords) for window in windows]
        subwords = torch.tensor(np.concatenate([window.subwords for window in windows]), device=self.device)
        words, positions, weight, bias = self.embeddings
        hidden = words[subwords] + torch.cat([positions[:length] for length in lengths])
        hidden = functional.layer_norm(hidden, weight.shape, weight, bias, self.epsilon)
        watched = []
        with torch.autocast("cuda", torch.bfloat16, enabled=self.device.type == "cuda"):
            for layer in self.layers:
                hidden, projected = layer(hidden, lengths)
                watched.append(projected[:, :2])
        both = torch.cat(watched[-layout.WATCHED_LAYERS :], 2)  # the queries and keys
        if noise is not None:
            hidden = (
                hidden * torch.empty_like(hidden).bernoulli_(1 - DROPOUT, generator=noise) / (1 - DROPOUT)
            )
        return list(map(self._logits, windows, hidden.split(lengths), both.split(lengths)))

    def _logits(self, window: Inputs, hidden: Tensor, watched: Tensor) -> Logits:
        inputs = {
            name: torch.from_numpy(array).to(self.device, non_blocking=True)
            for name, array in window._asdict().items()
            if name != "subwords"
        }
        # A head that finds nothing looks at [CLS] and [SEP], so those compete with the mentions.
        seen = torch.cat([watched.index_select(0, inputs["places"][0]), watched[:1], watched[-1:]]).float()
        queries, keys = seen.permute(1, 2, 0, 3).unbind(0)  # (heads, m + 2, head width)
        queries = queries[:, len(window.forms) - len(window.anaphors) : -2] / queries.shape[2] ** 0.5
        attention = (queries @ keys.transpose(1, 2)).softmax(2)[:, :, :-2].permute(1, 2, 0)
        attention = (attention + layout.ATTENTION_FLOOR).log() / 3 + 2
        words = hidden.index_select(0, inputs["places"].T.flatten()).view(len(window.forms), -1)
        logits: Logits = self.head(words, attention, inputs)
        return logits
