"""The model folder: `model.json`, and the files that it lists for the scorer. Nothing in it is code."""

import hashlib
import json
import math
import zipfile
from collections.abc import Callable
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..decoding.calibration import Calibration
from ..errors import AnasampleError, unknown_choice
from ..scoring.scorer import Stored
from ..support.files import check_replaceable, whole_or_nothing, would_replace
from ..support.registry import lookup
from .config import Setup
from .model import Model

FORMAT_VERSION = 6
DESCRIPTION = "model.json"
SHIPPED = Path(__file__).parent.parent / "models"
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, RecursionError, zipfile.BadZipFile)


def shipped_models() -> list[str]:
    """The names of the models that come with the package."""
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{DESCRIPTION}"))


def to_files(model: Model) -> dict[str, bytes]:
    """The content of a model's folder."""
    stored = model.scorer.stored()
    description = {
        "format_version": FORMAT_VERSION,
        "release": version("spacy-anasample"),
        "config": model.setup.to_dict(),
        "training_data": model.summary,
        "calibration": model.calibration.lines,
        "files": {name: hashlib.sha256(content).hexdigest() for name, content in stored.files.items()},
        "scorer_name": stored.name or model.setup.scorer.name,
        "scorer": stored.description,
    }
    text = json.dumps(description, indent=1, ensure_ascii=False) + "\n"
    return {DESCRIPTION: text.encode(), **stored.files}


def _description(content: bytes) -> dict[str, Any]:
    description: dict[str, Any] = json.loads(content)
    found = description["format_version"]
    if found > FORMAT_VERSION:
        raise AnasampleError(
            f"it has format version {found}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade spacy-anasample"
        )
    return dict(lookup("migration", "legacy.folder")(description)) if found < FORMAT_VERSION else description


def _calibration(stored: dict[str, Any]) -> Calibration:
    lines = {kind: (float(slope), float(offset)) for kind, (slope, offset) in stored.items()}
    if not all(math.isfinite(number) for line in lines.values() for number in line):
        raise ValueError("its calibration holds no finite numbers")
    return Calibration(lines)


def from_files(read: Callable[[str], bytes], origin: object) -> Model:
    """Load a model from its files. `read` gives a file's content by its name, or raises `KeyError`."""
    try:
        description = _description(read(DESCRIPTION))
        files = {name: read(name) for name in description["files"]}
        for name, content in files.items():
            if hashlib.sha256(content).hexdigest() != description["files"][name]:
                raise ValueError(f"{name} does not match its checksum")
        setup = Setup.from_dict(description["config"])
        scorer = lookup("scorer", description["scorer_name"])(Stored(description["scorer"], files))
        return Model(
            setup, scorer, _calibration(description["calibration"]), dict(description["training_data"])
        )
    except AnasampleError as error:
        raise AnasampleError(f"Cannot load the model in {origin}: {str(error).rstrip('.')}.") from error
    except _DAMAGE as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else error
        raise AnasampleError(
            f"The model in {origin} is damaged ({problem}). Restore or retrain it."
        ) from error


def folder_of(name_or_folder: str | Path) -> Path:
    """The folder of a shipped model, or the given one."""
    shipped = shipped_models()
    folder = SHIPPED / name_or_folder if name_or_folder in shipped else Path(name_or_folder).expanduser()
    if not folder.is_dir():
        raise unknown_choice(
            "model", str(name_or_folder), [*shipped, "or a folder that `anasample train` wrote"]
        )
    return folder


def names_lost_folder(name: str) -> bool:
    """Whether a name is neither a folder, nor that of a shipped model or a misspelling of one."""
    return not (Path(name).expanduser().is_dir() or get_close_matches(name, shipped_models(), cutoff=0.7))


def fingerprint(name_or_folder: str | Path) -> str:
    """A checksum of a model: that of its description, which holds those of its other files."""
    return hashlib.sha256((folder_of(name_or_folder) / DESCRIPTION).read_bytes()).hexdigest()


def load_model(name_or_folder: str | Path) -> Model:
    """A shipped model, or the one in a folder."""
    folder = folder_of(name_or_folder)
    present = {path.name: path for path in folder.iterdir() if path.is_file()}
    return from_files(lambda name: present[name].read_bytes(), folder)


def check_model_output(folder: Path) -> None:
    """Refuse an output folder that is not empty, unless it holds a model and nothing else."""
    try:
        own = [DESCRIPTION, *_description((folder / DESCRIPTION).read_bytes())["files"]]
    except (OSError, *_DAMAGE):
        own = []
    check_replaceable(folder, own)


def check_same_setup(folder: Path, setup: Setup) -> None:
    """Refuse, before training, to replace a model that was set up otherwise and so cannot come out again."""
    stored = json.loads((folder / DESCRIPTION).read_bytes()).get("config")
    if stored != json.loads(json.dumps(setup.to_dict())):
        raise would_replace(folder)


def check_same_model(folder: Path, model: Model) -> None:
    """Refuse to replace the content of a folder by another model."""
    existing = {path.name: path.read_bytes() for path in folder.glob("*")}
    if existing and existing != to_files(model):
        raise would_replace(folder)


def save_model(model: Model, folder: Path) -> None:
    """Write the folder whole or not at all."""
    check_model_output(folder)
    with whole_or_nothing(folder) as draft:
        draft.mkdir()
        for name, content in to_files(model).items():
            (draft / name).write_bytes(content)
