"""Run a BERT-like encoder, and read off how its attention heads relate pronouns to noun phrases."""

import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from ...errors import AnasampleError, needs_extra
from ...scoring.encoder.telemetry import without_hub_telemetry
from ...support.arrays import Array

with needs_extra("transformer", "This model"), without_hub_telemetry():
    import torch
    import transformers

if hasattr(os, "register_at_fork"):  # a forked child would wait for ever for its parent's threads
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))

BATCH_WINDOWS = 8
_QUERIES, _KEYS = ("query", "q_lin"), ("key", "k_lin")


class Window(NamedTuple):
    """What the encoder reads at once, with places in subwords."""

    subwords: list[int]
    anchors: list[int]  # the place of each pronoun
    phrases: list[tuple[int, int, int]]  # the start and end of each markable's core, and its head


def _load(name: str) -> tuple[Any, Any]:
    verbosity, bars = transformers.logging.get_verbosity(), transformers.logging.is_progress_bar_enabled()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.PretrainedConfig.get_config_dict(name)[0]
        # Early BERT checkpoints do not name their type.
        is_typed = "model_type" in config
        tokenizer: Any = transformers.AutoTokenizer if is_typed else transformers.BertTokenizer
        model: Any = transformers.AutoModel if is_typed else transformers.BertModel
        return tokenizer.from_pretrained(name), model.from_pretrained(name).eval()
    except (OSError, ValueError) as error:
        raise AnasampleError(
            f"Cannot load the encoder {name!r} ({str(error).splitlines()[0]}). Check the network, "
            "or download it and set ANASAMPLE_ENCODER to its folder."
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)
        if bars:
            transformers.logging.enable_progress_bar()


class Encoder:
    """A frozen encoder in PyTorch, with hooks on its queries and keys."""

    def __init__(self, name: str, int8: bool) -> None:
        self.tokenizer, model = _load(name)
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.int8 = int8 and self.device == "cpu" and torch.backends.quantized.engine != "none"
        if self.int8:
            with warnings.catch_warnings(action="ignore"):  # deprecated, but its successor is another package
                rule = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
                model = torch.ao.quantization.quantize_dynamic(model, rule, inplace=True)
        self.model = model.to(self.device)
        self.layers, self.heads = model.config.num_hidden_layers, model.config.num_attention_heads
        self.window_size = min(model.config.max_position_embeddings, 512) - 2
        self._projections: dict[bool, list[Any]] = {True: [], False: []}
        self._lock = threading.Lock()
        parts = [(path.rpartition(".")[2], module) for path, module in model.named_modules()]
        hooked = [(name in _QUERIES, module) for name, module in parts if name in _QUERIES + _KEYS]
        if len(hooked) != 2 * self.layers:
            raise AnasampleError(
                f"The encoder {name!r} is not built like BERT, DistilBERT, RoBERTa or ELECTRA."
            )
        for is_query, module in hooked:
            module.register_forward_hook(partial(self._keep, is_query))

    def _keep(self, is_query: bool, _module: Any, _inputs: Any, output: Any) -> None:
        self._projections[is_query].append(output)

    def subwords(self, words: list[str]) -> list[list[int]]:
        """The subwords of each word."""
        with self._lock:
            found: list[list[int]] = self.tokenizer(words, add_special_tokens=False)["input_ids"]
        return found

    def read(self, windows: Sequence[Window]) -> Iterator[Array]:
        """For each window, the attention by pronoun, phrase and head."""
        # int8 scales by the largest value in a batch, so there a window's result would depend on the others.
        size = 1 if self.int8 else BATCH_WINDOWS
        for start in range(0, len(windows), size):
            yield from self._read_batch(windows[start : start + size])

    def _read_batch(self, windows: Sequence[Window]) -> list[Array]:
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        rows = [torch.tensor([first, *window.subwords, last]) for window in windows]
        pad = partial(torch.nn.utils.rnn.pad_sequence, batch_first=True)
        subwords = pad(rows, padding_value=self.tokenizer.pad_token_id).to(self.device)
        mask = pad([torch.ones_like(row) for row in rows]).to(self.device)
        with self._lock, torch.inference_mode():
            self._projections = {True: [], False: []}
            self.model(subwords, attention_mask=mask)
            queries, keys = (torch.stack(self._projections[is_query], dim=1) for is_query in (True, False))
            return [
                self._attention(window, queries[number, :, : len(row)], keys[number, :, : len(row)])
                for number, (window, row) in enumerate(zip(windows, rows, strict=True))
            ]

    def _attention(self, window: Window, queries: Any, keys: Any) -> Array:
        """Only the pronouns' rows are worked out, which is far cheaper than asking the model for all."""
        length = queries.shape[1]
        queries, keys = (
            part.view(self.layers, length, self.heads, -1).transpose(1, 2) for part in (queries, keys)
        )
        anchors = torch.tensor(window.anchors, device=self.device) + 1
        starts, ends, _ = (torch.tensor(window.phrases, device=self.device) + 1).T
        places = torch.arange(length, device=self.device)[:, None]
        members = ((places >= starts) & (places < ends)).float()
        weights = (queries[:, :, anchors] @ keys.transpose(2, 3) / queries.shape[3] ** 0.5).softmax(
            dim=3
        ) @ members
        by_pair: Array = weights.permute(2, 3, 0, 1).flatten(2).cpu().numpy().astype(np.float16, order="C")
        return by_pair


@cache
def load_encoder(name: str, int8: bool) -> Encoder:
    """An encoder, loaded once."""
    return Encoder(name, int8)
