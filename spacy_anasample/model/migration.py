"""Bring the description in an older model folder up to the current version."""

import tomllib
from pathlib import Path
from typing import Any

from ..scoring.feature_scorer import MAIN

_RELEASED_WORDS = Path(__file__).with_name("released_words.toml")


def from_version_1(description: dict[str, Any]) -> dict[str, Any]:
    """Version 1 knew one scorer and one file, and took its word lists from the package."""
    config, lists = description["config"], tomllib.loads(_RELEASED_WORDS.read_text(encoding="utf-8"))
    options = {key: value for key, value in config["features"].items() if key != "name"}
    if config["features"]["name"] in ("default", "encoder"):
        options.setdefault("version", 1)
    scorer = {
        "features": {"name": config["features"]["name"], "options": options},
        "vocabulary": {name: words.split() for name, words in lists.items()},
        "compete": config["decoder"]["name"] == "entity",
        "filter": config["pairs"]["filter"],
        "stages": [
            {"forms": stage["scorers"], "features": stage["features"]} for stage in description["stages"]
        ],
    }
    return description | {"scorer": {MAIN: scorer}, "files": {"weights.npz": description["weights_sha256"]}}
