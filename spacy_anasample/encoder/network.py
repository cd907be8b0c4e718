"""Run a BERT-like encoder, and read off how its attention heads relate pronouns to noun phrases."""

import threading
import warnings
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import AnasampleError

try:
    import torch
    import transformers
except ImportError as error:
    raise AnasampleError(
        "This model needs PyTorch and Transformers: pip install 'spacy-anasample[transformer]'."
    ) from error

BATCH_WINDOWS = 8
_QUERIES, _KEYS = ("query", "q_lin"), ("key", "k_lin")


class Window(NamedTuple):
    subwords: list[int]
    anchors: list[int]  # the place of each pronoun
    phrases: list[tuple[int, int, int]]  # the start and end of each markable's core, and its head


class Reading(NamedTuple):
    attention: Array  # anchor, phrase, direction, layer, head
    anchor_vectors: Array  # anchor, depth, dimension; from two thirds of the way up and from the top
    phrase_vectors: Array


def _load(name: str) -> tuple[Any, Any]:
    verbosity, bars = transformers.logging.get_verbosity(), transformers.logging.is_progress_bar_enabled()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.PretrainedConfig.get_config_dict(name)[0]
        # Early BERT checkpoints do not name their type.
        is_typed = "model_type" in config
        tokenizer: Any = transformers.AutoTokenizer if is_typed else transformers.BertTokenizerFast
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
        self.dimensions = model.config.hidden_size
        self.window_size = min(model.config.max_position_embeddings, 512) - 2
        self._projections: dict[bool, list[Any]] = {True: [], False: []}
        self._lock = threading.Lock()
        parts = [(path.rpartition(".")[2], module) for path, module in model.named_modules()]
        hooked = [(name in _QUERIES, module) for name, module in parts if name in _QUERIES + _KEYS]
        if len(hooked) != 2 * self.layers:
            raise AnasampleError(f"The encoder {name!r} is not built like BERT, DistilBERT, RoBERTa or ELECTRA.")
        for is_query, module in hooked:
            module.register_forward_hook(partial(self._keep, is_query))

    def _keep(self, is_query: bool, _module: Any, _inputs: Any, output: Any) -> None:
        self._projections[is_query].append(output)

    def subwords(self, words: list[str]) -> list[list[int]]:
        with self._lock:
            found: list[list[int]] = self.tokenizer(words, add_special_tokens=False)["input_ids"]
        return found

    def read(self, windows: Sequence[Window]) -> Iterator[Reading]:
        # int8 scales by the largest value in a batch, so there a window's result would depend on the others.
        size = 1 if self.int8 else BATCH_WINDOWS
        for start in range(0, len(windows), size):
            yield from self._read_batch(windows[start : start + size])

    def _read_batch(self, windows: Sequence[Window]) -> list[Reading]:
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        rows = [torch.tensor([first, *window.subwords, last]) for window in windows]
        pad = partial(torch.nn.utils.rnn.pad_sequence, batch_first=True)
        subwords = pad(rows, padding_value=self.tokenizer.pad_token_id).to(self.device)
        mask = pad([torch.ones_like(row) for row in rows]).to(self.device)
        with self._lock, torch.inference_mode():
            self._projections = {True: [], False: []}
            states = self.model(subwords, attention_mask=mask, output_hidden_states=True).hidden_states
            layers = [self._projections[True], self._projections[False], [states[2 * self.layers // 3], states[-1]]]
            return [
                self._reading(window, *(torch.stack([layer[number, : len(row)] for layer in kind]) for kind in layers))
                for number, (window, row) in enumerate(zip(windows, rows, strict=True))
            ]

    def _reading(self, window: Window, queries: Any, keys: Any, states: Any) -> Reading:
        length = queries.shape[1]
        queries, keys = (part.view(self.layers, length, self.heads, -1).transpose(1, 2) for part in (queries, keys))
        anchors = torch.tensor(window.anchors, device=self.device) + 1
        starts, ends, heads = (torch.tensor(window.phrases, device=self.device) + 1).T
        places = torch.arange(length, device=self.device)[:, None]
        members = ((places >= starts) & (places < ends)).float()
        # Backwards, each word's attention to the pronoun is compared with that of the other words.
        directions = [
            (own[:, :, anchors] @ other.transpose(2, 3) / queries.shape[3] ** 0.5).softmax(dim=3) @ members
            for own, other in ((queries, keys), (keys, queries))
        ]
        parts = [torch.stack(directions).permute(3, 4, 0, 1, 2), *(states[:, at].transpose(0, 1) for at in (anchors, heads))]
        return Reading(*(part.cpu().numpy().astype(np.float16, order="C") for part in parts))


@cache
def load_encoder(name: str, int8: bool) -> Encoder:
    return Encoder(name, int8)
