"""Bring the description in a model folder of version 1 to 5 up to version 6."""

import tomllib
from pathlib import Path
from typing import Any

from ..errors import needs_extra
from ..scoring.scorer import Scorer, Stored
from ..support.registry import register
from . import parted_scorer

_RELEASED_WORDS = Path(__file__).with_name("released_words.toml")
# By kind, the names that meant what is now registered here.
_RETIRED = {
    "features": ("default", "nouns", "encoder"),
    "filter": ("lenient",),
    "decoder": ("entity", "chains"),
}

Description = dict[str, Any]


def _current_name(kind: str, name: str) -> str:
    return f"legacy.{name}" if name in _RETIRED[kind] else name


def _from_version_1(description: Description) -> Description:
    """Version 1 knew one scorer and one file, and took its word lists from the package."""
    config, lists = description["config"], tomllib.loads(_RELEASED_WORDS.read_text(encoding="utf-8"))
    options = {key: value for key, value in config["features"].items() if key != "name"}
    if config["features"]["name"] in ("default", "encoder"):
        options.setdefault("version", 1)
    part = {
        "features": {"name": config["features"]["name"], "options": options},
        "vocabulary": {name: words.split() for name, words in lists.items()},
        "compete": config["decoder"]["name"] == "entity",
        "filter": config["pairs"]["filter"],
        "stages": [
            {"forms": stage["scorers"], "features": stage["features"]} for stage in description["stages"]
        ],
    }
    files = {"weights.npz": description["weights_sha256"]}
    return description | {"scorer": {parted_scorer.MAIN: part}, "files": files}


def _part(old: Description) -> Description:
    features = old["features"] | {"name": _current_name("features", old["features"]["name"])}
    shared = {"features": features, "vocabulary": old["vocabulary"], "compete": old["compete"]}
    passes = [shared | {"forms": stage["forms"], "columns": stage["features"]} for stage in old["stages"]]
    return {"filter": _current_name("filter", old["filter"]), "passes": passes}


@register("migration", "legacy.folder")
def upgraded(description: Description) -> Description:
    """A description in version 6. Versions 3 to 5 are version 2, with parts or a reviser for plays."""
    if description["format_version"] == 1:
        description = _from_version_1(description)
    config, scorer = description["config"], description["scorer"]
    config["decoder"].pop("rerank", None)
    config["decoder"]["name"] = _current_name("decoder", config["decoder"]["name"])
    config["features"]["name"] = _current_name("features", config["features"]["name"])
    config["pairs"]["filter"] = _current_name("filter", config["pairs"]["filter"])
    name = config.setdefault("scorer", {"name": "features"})["name"]
    reach = {key: config["pairs"][key] for key in ("window", "max_candidates", "filter")}
    if name == "features":
        scorer = {"parts": {part: _part(old) for part, old in scorer.items()}, "reach": reach}
        name = parted_scorer.NAME
    elif name == "encoder":
        scorer["windows"] = {"size": 510, "overlap": 170}
        if "reviser" in scorer:
            scorer, name = scorer | {"reviser": _part(scorer["reviser"]), "reach": reach}, "legacy.encoder"
    return description | {"scorer": scorer, "scorer_name": name}


@register("scorer", "legacy.encoder")
def restore_revised_encoder(stored: Stored) -> Scorer:
    """The encoder scorer with a reviser, whose libraries are an extra."""
    with needs_extra("accurate", "This model"):
        from .revising.scorer import RevisedEncoder
    return RevisedEncoder.restored(stored)
