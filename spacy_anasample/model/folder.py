"""The model folder: `model.json` and `weights.npz`. Nothing in it is code."""

import hashlib
import io
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..errors import AnasampleError, unknown_choice
from ..scoring.stored import Scorer
from ..support.files import check_replaceable, whole_or_nothing
from .config import Setup
from .model import Model, Stage

FORMAT_VERSION = 1
DESCRIPTION, WEIGHTS = FILES = ("model.json", "weights.npz")
SHIPPED = Path(__file__).parent.parent / "models"


def shipped_models() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{DESCRIPTION}"))


def to_files(model: Model) -> dict[str, bytes]:
    weights = io.BytesIO()
    arrays = {
        f"{stage_number}.{number}.{name}": array
        for stage_number, stage in enumerate(model.stages)
        for number, scorer in enumerate(stage.scorers)
        for name, array in scorer.arrays.items()
    }
    np.savez_compressed(weights, **arrays)  # type: ignore[arg-type]
    description = {
        "format_version": FORMAT_VERSION,
        "config": model.setup.to_dict(),
        "training_data": model.summary,
        "calibration": model.calibration,
        "weights_sha256": hashlib.sha256(weights.getvalue()).hexdigest(),
        "stages": [
            {"scorers": [s.form for s in stage.scorers], "features": stage.features} for stage in model.stages
        ],
    }
    text = json.dumps(description, indent=1, ensure_ascii=False) + "\n"
    return {DESCRIPTION: text.encode(), WEIGHTS: weights.getvalue()}


def from_files(files: Mapping[str, bytes], origin: object) -> Model:
    try:
        description = json.loads(files[DESCRIPTION])
        version = description["format_version"]
        if version > FORMAT_VERSION:
            raise AnasampleError(
                f"it has format version {version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade spacy-anasample"
            )
        if hashlib.sha256(files[WEIGHTS]).hexdigest() != description["weights_sha256"]:
            raise ValueError(f"{WEIGHTS} does not match its checksum")
        with np.load(io.BytesIO(files[WEIGHTS]), allow_pickle=False) as stored:
            arrays = dict(stored)

        def scorer(form: str, prefix: str) -> Scorer:
            return Scorer(
                form, {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
            )

        stages = [
            Stage(stage["features"], [scorer(form, f"{s}.{n}.") for n, form in enumerate(stage["scorers"])])
            for s, stage in enumerate(description["stages"])
        ]
        setup = Setup.from_dict(description["config"])
        if len(stages) != 1 + setup.decoder.rerank:
            raise ValueError("its stages do not match its config")
        return Model(setup, stages, dict(description["calibration"]), dict(description["training_data"]))
    except AnasampleError as error:
        raise AnasampleError(f"Cannot load the model in {origin}: {str(error).rstrip('.')}.") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else error
        raise AnasampleError(
            f"The model in {origin} is damaged ({problem}). Restore or retrain it."
        ) from error


def _folder(name_or_folder: str | Path) -> Path:
    shipped = shipped_models()
    folder = SHIPPED / name_or_folder if name_or_folder in shipped else Path(name_or_folder).expanduser()
    if not folder.is_dir():
        raise unknown_choice(
            "model", str(name_or_folder), [*shipped, "or a folder that `anasample train` wrote"]
        )
    return folder


def fingerprint(name_or_folder: str | Path) -> str:
    """Changes with the model, since the description holds the checksum of the weights."""
    return hashlib.sha256((_folder(name_or_folder) / DESCRIPTION).read_bytes()).hexdigest()


def load_model(name_or_folder: str | Path) -> Model:
    folder = _folder(name_or_folder)
    return from_files(
        {name: (folder / name).read_bytes() for name in FILES if (folder / name).is_file()}, folder
    )


def save_model(model: Model, folder: Path) -> None:
    check_replaceable(folder, FILES)
    with whole_or_nothing(folder) as draft:
        draft.mkdir()
        for name, content in to_files(model).items():
            (draft / name).write_bytes(content)
