"""Train the reader's network in PyTorch, on a GPU where there is one."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
import scipy
import torch
from torch import Tensor
from torch.nn import functional

from spacy_anasample.scoring.features.default import fixed_tables
from spacy_anasample.scoring.reader.mentions import BEFORE, BLOCK, CATEGORIES, RELATION_SIZES, RELATIONS
from spacy_anasample.scoring.reader.network import HEADS, MATCH_WIDTH, PAIR_WIDTH, Backend, Network
from spacy_anasample.scoring.reader.words import Numbering
from spacy_anasample.support.arrays import Array
from spacy_anasample.support.files import whole_or_nothing
from training.reader.batches import NONE, WRONG, Batch, Targets, Vocabularies

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
TINY = 1e-7


@dataclass(frozen=True)
class Recipe:
    """The shape of the network, and how it is trained."""

    word_width: int = 96
    mention_width: int = 128
    word_layers: int = 2
    mention_layers: int = 2
    epochs: int = 9
    batches_a_step: int = 1
    chains_an_epoch: int = 2  # how often whole chains are read
    learning_rate: float = 0.0035
    weight_decay: float = 0.05
    dropout: float = 0.05
    word_dropout: float = 0.1
    link_weight: float = 0.25  # of the loss on each layer's guesses
    seed: int = 0


class _Rows(torch.autograd.Function):
    """Some rows of a table. On a CPU, a sparse product adds up their gradients ten times as fast."""

    @staticmethod
    def forward(context: Any, table: Tensor, rows: Tensor) -> Tensor:
        context.rows, context.size = rows.flatten().numpy(), len(table)
        return functional.embedding(rows, table)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        count = len(context.rows)
        ones, starts = np.ones(count, np.float32), np.arange(count + 1, dtype=np.int32)
        taken = scipy.sparse.csc_array((ones, context.rows, starts), (context.size, count))
        return torch.from_numpy(taken @ gradient.reshape(count, -1).float().numpy()), None


class TorchBackend(Backend):
    """The forward pass with gradients, on a whole batch at once."""

    xp = torch

    def __init__(self, dropout: float) -> None:
        self._dropout = dropout

    def take(self, table: Tensor, rows: Tensor) -> Tensor:
        if DEVICE.type == "cpu":
            return cast(Tensor, _Rows.apply(table, rows.int()))  # type: ignore[no-untyped-call]
        return functional.embedding(rows.int(), table)

    def softmax(self, logits: Tensor) -> Tensor:
        return logits.softmax(-1)

    def dropout(self, values: Tensor) -> Tensor:
        return functional.dropout(values, self._dropout, torch.is_grad_enabled())

    def in_parts(self, size: int, function: Callable[..., Tensor], *arrays: Tensor) -> Tensor:
        return function(*arrays)


def initial_weights(recipe: Recipe, entries: int, known: int) -> dict[str, Tensor]:
    """`entries` is the size of the vocabularies, and `known` the width of the lexicon."""
    word, mention = recipe.word_width, recipe.mention_width
    tables = {"entries": (entries, word), "categories": (sum(CATEGORIES), mention)}
    tables |= {f"pair.relations.{number}": (size, PAIR_WIDTH) for number, size in enumerate(RELATION_SIZES)}
    linear = {
        "known": (2 * known, word),
        "mention": (4 * word + known, mention),
        "pair.score": (PAIR_WIDTH, 1),
    }
    linear |= {f"pair.{name}": (mention, MATCH_WIDTH) for name in ("seeks", "offers")}
    linear |= {f"pair.{name}": (mention, PAIR_WIDTH) for name in ("anaphor", "candidate")}
    gated = {f"words.{number}": (5 * word, word) for number in range(recipe.word_layers)}
    for layer in (f"mentions.{number}" for number in range(recipe.mention_layers)):
        gated[layer] = (3 * mention, mention)
        linear |= {f"{layer}.attention.{name}": (mention, mention) for name in ("seeks", "mix")}
        linear |= {f"{layer}.attention.offers": (mention, 2 * mention)}
        linear |= {f"{layer}.link.{name}": (mention, MATCH_WIDTH) for name in ("seeks", "offers")}
        for number, size in enumerate(RELATION_SIZES[: len(RELATIONS)]):
            tables[f"{layer}.attention.relations.{number}"] = (size, HEADS)
            tables[f"{layer}.link.relations.{number}"] = (size, 1)
    for layer, (inputs, width) in gated.items():
        linear |= {
            f"{layer}.value": (inputs, width),
            f"{layer}.gate": (inputs, width),
            f"{layer}.narrow": (width, width),
        }
    weights = {name: 0.1 * torch.randn(shape) for name, shape in tables.items()}
    for name, (inputs, outputs) in linear.items():
        weights[f"{name}.weight"] = 0.6 * torch.randn(inputs, outputs) / inputs**0.5
        weights[f"{name}.bias"] = torch.zeros(outputs)
    return {name: tensor.to(DEVICE).requires_grad_() for name, tensor in weights.items()}


def _on_device(batch: Batch) -> Batch:
    def moved(array: Array) -> Any:
        return torch.tensor(array, dtype=torch.float32 if array.dtype.kind == "f" else None, device=DEVICE)

    parts: list[Any] = [type(part)(*map(moved, part)) for part in batch[:-1]]
    return Batch(*parts, batch.sort)  # type: ignore[call-arg]


def _side_by_side(batches: Sequence[Batch]) -> Batch:
    """Several batches as one, with their words and mentions numbered through."""
    shifted, words, mentions = [], 0, 0
    for own_words, own_mentions, pairs, targets, _ in batches:
        shifted.append(
            (
                own_words._replace(neighbours=own_words.neighbours + words),
                own_mentions._replace(words=own_mentions.words + words, seen=own_mentions.seen + mentions),
                pairs._replace(anaphor=pairs.anaphor + mentions, candidate=pairs.candidate + mentions),
                targets,
            )
        )
        words, mentions = words + len(own_words.entries), mentions + len(own_mentions.words)
    parts: list[Any] = [
        type(same[0])(*map(torch.cat, zip(*same, strict=True))) for same in zip(*shifted, strict=True)
    ]
    return Batch(*parts, "mixed")  # type: ignore[call-arg]


def _wanted(found: Tensor, targets: Any) -> tuple[Tensor, Tensor]:
    """The target shares of the options and of "none", which gets what is out of reach; and the weights."""
    shares = targets.shares * (found[:, :NONE] > 0)
    is_misleading = targets.is_pronoun & ((targets.shares - shares).sum(1) > 0.5)
    return torch.cat(
        [shares, (1 - shares.sum(1, keepdim=True)).clamp(0)], 1
    ), targets.weights * ~is_misleading


def _loss(found: Tensor, targets: Targets) -> Tensor:
    """The cross-entropy by entity, of the shares (mentions, options and "none") that the network found."""
    wanted, weights = _wanted(found.detach(), targets)
    return -(wanted * (found + TINY).log()).sum(1) @ weights


def _by_option(network: Network, batch: Any) -> list[Tensor]:
    """The shares that each layer's guess, and then the scores of the pairs, give to each option."""
    reading, targets, found = network.read(batch.words, batch.mentions), batch.targets, []
    seen_entities, own = targets.entity[batch.mentions.seen], torch.arange(BLOCK, device=DEVICE)
    is_option = targets.options.reshape(-1, BLOCK, NONE, 1) == seen_entities[:, None, None]
    is_option[:, own, :, BEFORE + own] = False
    for links in reading.links:
        shares = (links[:, :, None] * is_option).sum(3), links[:, own, BEFORE + own, None]
        found.append(torch.cat(shares, 2).flatten(0, 1))
    logits, anaphor, size = (
        network.score(reading.states, batch.pairs)[:, 0],
        batch.pairs.anaphor,
        len(targets.entity),
    )
    tops = torch.zeros(size, device=DEVICE).scatter_reduce(
        0, anaphor, logits.detach(), "amax", include_self=False
    )
    odds = torch.zeros(size * (WRONG + 1), device=DEVICE)
    odds = odds.index_add(0, anaphor * (WRONG + 1) + targets.option_of_pair, (logits - tops[anaphor]).exp())
    odds = odds.reshape(size, -1)
    return [*found, odds[:, :WRONG] / (odds.sum(1, keepdim=True) + TINY)]


@torch.no_grad()
def _report(network: Network, batch: Any) -> str:
    """The loss, and the mean share of the right entity for pronouns and for other mentions that have one."""
    found, targets = _by_option(network, batch)[-1], batch.targets
    refers = (targets.weights > 0) & (targets.shares[:, 0] > 0)
    pronouns, others = (
        (found[refers & flags, 0] > 0.5).float().mean() for flags in (targets.is_pronoun, ~targets.is_pronoun)
    )
    loss = _loss(found, targets) / targets.weights.sum()
    return f"loss {loss:.4f}, pronouns {pronouns:.3f}, other links {others:.3f}"


def _optimizers(weights: dict[str, Tensor], recipe: Recipe) -> list[torch.optim.Optimizer]:
    """Muon (Jordan et al. 2024) for the matrices of the layers, and AdamW for the rest."""
    inner = {name for name, tensor in weights.items() if name.endswith(".weight") and min(tensor.shape) >= 64}
    matrices, others = (
        [t for name, t in weights.items() if (name in inner) == flag] for flag in (True, False)
    )
    return [
        torch.optim.Muon(matrices, weight_decay=recipe.weight_decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=recipe.weight_decay / 2, fused=True),
    ]


def fit(
    vocabularies: Vocabularies, batches: list[Batch], held_out: list[Batch], recipe: Recipe, checkpoint: Path
) -> dict[str, Array]:
    """The content of the reader's file. A checkpoint is written after each epoch."""
    torch.manual_seed(recipe.seed)
    torch.set_float32_matmul_precision("medium")  # products in bfloat16, where the processor has that
    torch.set_flush_denormal(True)
    numbering, fixed = (
        Numbering(vocabularies),
        {k: torch.tensor(v, device=DEVICE) for k, v in fixed_tables().items()},
    )
    weights = initial_weights(recipe, numbering.size, fixed["lexicon"].shape[1])
    optimizers, done, started = _optimizers(weights, recipe), 0, time.monotonic()
    if checkpoint.exists():
        done, saved, states = torch.load(checkpoint, DEVICE, weights_only=True)
        for name, tensor in weights.items():
            tensor.data.copy_(saved[name])
        for optimizer, state in zip(optimizers, states, strict=True):
            optimizer.load_state_dict(state)
    network, unseen = (
        Network(weights | fixed, TorchBackend(recipe.dropout)),
        _side_by_side(list(map(_on_device, held_out))),
    )
    epoch_plan = [
        b
        for b in map(_on_device, batches)
        for _ in range(recipe.chains_an_epoch if b.sort == "chains" else 1)
    ]
    steps = len(epoch_plan) // recipe.batches_a_step
    for epoch in range(done, recipe.epochs):
        shuffled = random.Random(recipe.seed + epoch).sample(epoch_plan, len(epoch_plan))
        for step in range(steps):
            batch: Any = _side_by_side(shuffled[step::steps][: recipe.batches_a_step])
            is_dropped = torch.rand(len(batch.words.entries), device=DEVICE) < recipe.word_dropout
            batch.words.entries[:, 0].masked_fill_(is_dropped, numbering.unknown["forms"])
            *guesses, last = (_loss(found, batch.targets) for found in _by_option(network, batch))
            ((last + recipe.link_weight * sum(guesses)) / len(batch.targets.weights)).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            count = epoch * steps + step
            for optimizer in optimizers:
                share = min((count + 1) / 60, 1 - count / (recipe.epochs * steps))
                optimizer.param_groups[0]["lr"] = recipe.learning_rate * share
                optimizer.step()
                optimizer.zero_grad()
        print(
            f"epoch {epoch + 1}, {time.monotonic() - started:.0f} s; held out: {_report(network, unseen)}",
            flush=True,
        )
        with whole_or_nothing(checkpoint) as draft:
            torch.save([epoch + 1, weights, [optimizer.state_dict() for optimizer in optimizers]], draft)
    stored = {f"vocabulary.{name}": np.array(listed) for name, listed in vocabularies.items()}
    return stored | {
        f"weights.{name}": tensor.detach().half().cpu().numpy() for name, tensor in weights.items()
    }
