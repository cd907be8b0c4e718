"""The pretrained encoder: where its files come from, and whether they are the right ones."""

import hashlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load_file

from ...errors import AnasampleError, bad_file
from ...support.arrays import Array
from .telemetry import without_hub_telemetry

with without_hub_telemetry():
    from huggingface_hub import hf_hub_download

CONFIG, VOCABULARY, WEIGHTS = FILES = ("config.json", "vocab.txt", "model.safetensors")
FOLDER_VARIABLE = "ANASAMPLE_ENCODER"


@dataclass(frozen=True)
class Bert:
    """A BERT's sizes, as in its `config.json`, and its weights by their names in Transformers."""

    config: dict[str, Any]
    weights: dict[str, Array]


@dataclass(frozen=True)
class Pretrained:
    """An encoder on Hugging Face or in a folder. A trained model knows the checksums of its files."""

    name: str
    revision: str
    checksums: dict[str, str] = field(default_factory=dict)

    def file(self, name: str) -> Path:
        """One of `FILES`, fetched if need be, and checked."""
        path = self._find(name)
        if not self.matches(name, path):
            raise bad_file(
                path, f"this is cut off, or not what the model was trained with. Delete it. {self._remedy()}"
            )
        return path

    def matches(self, name: str, path: Path) -> bool:
        """Whether the file at `path` is the one of `FILES` that the model was trained with, if it knows."""
        return name not in self.checksums or checksum(path) == self.checksums[name]

    def with_checksums(self) -> "Pretrained":
        """The same encoder, pinned to the files as they are now."""
        return Pretrained(self.name, self.revision, {name: checksum(self.file(name)) for name in FILES})

    def load(self) -> Bert:
        """Read the sizes and the weights."""
        try:
            config, stored = json.loads(self.file(CONFIG).read_bytes()), load_file(self.file(WEIGHTS))
        except (SafetensorError, json.JSONDecodeError) as error:
            raise AnasampleError(f"The encoder's files are damaged ({error}). {self._remedy()}") from error
        # Early checkpoints call the weights of a layer norm gamma and beta.
        weights = {
            name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): array
            for name, array in stored.items()
        }
        if config.get("model_type", "bert") != "bert" or "embeddings.LayerNorm.bias" not in weights:
            raise AnasampleError(f"The encoder {self.name!r} is no BERT. Choose one such as gbert-base.")
        return Bert(config, weights)

    def _find(self, name: str) -> Path:
        folder = Path(os.environ.get(FOLDER_VARIABLE) or self.name).expanduser()
        if os.environ.get(FOLDER_VARIABLE) or folder.is_dir():
            if not (folder / name).is_file():
                raise bad_file(folder, f"the encoder's {name} is missing. {self._remedy()}")
            return folder / name
        try:
            return Path(hf_hub_download(self.name, name, revision=self.revision))
        except Exception as error:  # the client passes on the errors of several libraries
            raise AnasampleError(
                f"Cannot fetch the encoder ({type(error).__name__}). {self._remedy()}"
            ) from error

    def _remedy(self) -> str:
        return (
            f"Download {', '.join(FILES)} from https://huggingface.co/{self.name}/tree/{self.revision} "
            f"into a folder, and set {FOLDER_VARIABLE} to that folder."
        )


def checksum(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
