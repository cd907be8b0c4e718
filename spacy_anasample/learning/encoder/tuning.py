"""The training loop, with checkpoints."""

import hashlib
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import reduce
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ...scoring.encoder.inputs import inputs_of
from ...scoring.encoder.layout import IMPOSSIBLE
from ...scoring.encoder.pretrained import Bert
from ...scoring.encoder.settings import EncoderSettings
from ...scoring.encoder.windows import Window
from ...support.arrays import Array
from ...support.files import whole_or_nothing
from ...support.progress import track
from ..labels import Labels
from .network import Network
from .targets import TargetMaker, Targets

# A step is two lanes of windows, each on its own thread: on a CPU that is faster than sharing each product.
LANES = 2
LOOK_AHEAD = 40
# The rate rises over this share of the steps. With only a few texts, it never gets high enough to do harm.
WARM_UP, LEAST_WARM_UP = 0.02, 30
CHECKPOINT_SECONDS = 120


def _lanes(windows: Sequence[Window], settings: EncoderSettings, seed: int) -> Iterator[list[Window]]:
    """Shuffled windows in bundles of about equal length, so that no thread waits for the other."""
    random = np.random.default_rng(seed)
    for _ in range(settings.epochs):
        waiting = [windows[number] for number in random.permutation(len(windows))]
        while waiting:
            lane = [waiting.pop()]
            room = settings.batch_subwords // LANES - len(lane[0].subwords)
            for place in reversed(range(max(len(waiting) - LOOK_AHEAD, 0), len(waiting))):
                if len(waiting[place].subwords) <= room:
                    lane.append(waiting.pop(place))
                    room -= len(lane[-1].subwords)
            yield lane


@contextmanager
def _lane_threads() -> Iterator[ThreadPoolExecutor]:
    cores = torch.get_num_threads()

    def prepare() -> None:
        torch.set_num_threads(max(cores // LANES, 1))
        torch.set_flush_denormal(True)

    try:
        torch.set_num_threads(max(cores // LANES, 1))
        with ThreadPoolExecutor(LANES, initializer=prepare) as threads:
            yield threads
    finally:
        torch.set_num_threads(cores)


def _minus_log_share(logits: Tensor, right: Array, judged: Array | None = None) -> Tensor:
    """Minus the log of the share that all right answers together have among the judged ones."""

    def total(flags: Array) -> Tensor:
        others = torch.from_numpy(~flags).to(logits.device, non_blocking=True)
        return logits.masked_fill(others, IMPOSSIBLE).logsumexp(-1)

    return (logits.logsumexp(-1) if judged is None else total(judged)) - total(right)


def _loss(logits: tuple[Tensor, Tensor], targets: Targets) -> Tensor:
    antecedents, members = logits
    weights = torch.from_numpy(targets.weights).float().to(antecedents.device, non_blocking=True)
    loss = _minus_log_share(antecedents, targets.right, targets.judged) @ weights
    for anaphor, mentions in targets.members:
        loss = loss + _minus_log_share(members[anaphor], mentions)
    return loss / 100


def _optimizer(network: Network) -> torch.optim.AdamW:
    """AdamW with three rates: an adapter's `up` learns best at a higher one (Hayou et al. 2024)."""
    groups: dict[float, list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        factor = 2.0 if name.endswith(".up") else 0.8 if name.endswith(".down") else 1.2
        groups.setdefault(factor, []).append(parameter)
    listed = [{"params": parameters, "factor": factor} for factor, parameters in groups.items()]
    return torch.optim.AdamW(listed, betas=(0.9, 0.99), weight_decay=0.02, fused=True)


def fine_tune(
    bert: Bert,
    labels: Labels,
    windows: Sequence[Window],
    settings: EncoderSettings,
    seed: int,
    checkpoint: Path | None = None,
    start: Mapping[str, Array] | None = None,
) -> dict[str, Array]:
    """The adapters and the head, trained from nothing or from `start`.

    A checkpoint is taken up where it was made with the same data and settings.
    """
    maker = TargetMaker(labels)
    digest, useful = hashlib.sha256(repr((settings, seed)).encode()), []
    for window in windows:
        if (targets := maker.targets(window)).weights.any():
            useful.append(window)
            digest.update(window.subwords.tobytes() + targets.right.tobytes() + targets.weights.tobytes())
    for array in (start or {}).values():
        digest.update(array.tobytes())
    lanes = list(_lanes(useful, settings, seed))
    steps = math.ceil(len(lanes) / LANES)

    torch.manual_seed(seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = Network(bert, settings.rank, settings.frozen_layers, device)
    if start:
        network.load_state_dict({name: torch.tensor(array) for name, array in start.items()})
    optimizer, done, saved_at = _optimizer(network), 0, time.monotonic()
    state = torch.load(checkpoint, device, weights_only=True) if checkpoint and checkpoint.exists() else {}
    if state.get("run") == digest.hexdigest():
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["steps"]

    parameters = list(network.parameters())

    def gradients(lane: int) -> tuple[Tensor, ...]:
        noise = torch.Generator(device).manual_seed(seed + lane)  # a resumed run drops the same inputs
        logits = network([inputs_of(labels.markables, window) for window in lanes[lane]], noise)
        losses = map(_loss, logits, map(maker.targets, lanes[lane]))
        return torch.autograd.grad(reduce(torch.add, losses), parameters)

    with _lane_threads() as threads:
        for step in track(range(done, steps), f"Fine-tuning from step {done:,}"):
            found = threads.map(gradients, range(len(lanes))[step * LANES : (step + 1) * LANES])
            for parameter, *parts in zip(parameters, *found, strict=True):
                parameter.grad = reduce(torch.add, parts).contiguous()
            share = min((step + 1) / max(WARM_UP * steps, LEAST_WARM_UP), 1 - step / steps)
            for group in optimizer.param_groups:
                group["lr"] = settings.learning_rate * group["factor"] * share
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            if checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
                with whole_or_nothing(checkpoint) as draft:
                    torch.save({"run": digest.hexdigest(), "steps": step + 1, **state}, draft)
                saved_at = time.monotonic()
    return {name: weights.half().cpu().numpy() for name, weights in network.state_dict().items()}
