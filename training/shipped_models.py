"""Train the models that the package ships: all three in turn, or those that are named.

python -m training.shipped_models CORPORA [accurate] [default] [paper]
"""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc

from spacy_anasample.corpora.gold import about
from spacy_anasample.grammar.pronouns import PRONOUNS
from spacy_anasample.learning.fitting import train
from spacy_anasample.model.config import load_setup
from spacy_anasample.model.folder import save_model
from training.common import CACHE, MODELS, checksums, gold_docs, split_held_out
from training.teacher import HARD_CASES, taught_docs

# These are nearest to what users bring, and rarest in the data.
READ_TWICE = ("news", "written-talks", "written-commentary", "written-contrast")
# Nouns outnumber pronouns, and all of theirs would not fit into memory.
NOUNS_OF_ONE_TEXT_IN = 4


def _labelled(corpora: Path) -> tuple[list[Doc], list[Path]]:
    folders = [corpora / "model-chains", corpora / "model-labelled"]
    chains, links = map(gold_docs, folders)
    return [*chains, *(doc for doc in chains if about(doc)["source"].startswith(READ_TWICE)), *links], folders


def data_of(name: str, corpora: Path) -> tuple[list[Doc], list[Path]]:
    """A model's gold Docs, and the files and folders that they come from."""
    if name == "paper":  # the plays teach only the reflexives, which the prose has no labels for
        folders = [corpora / "model-labelled", corpora / "gerdracor"]
        prose, plays = map(gold_docs, folders)
        for doc in plays:
            about(doc)["kinds"] = ["reflexive"]
        return [*prose, *plays], folders
    docs, folders = _labelled(corpora)
    if name == "accurate":  # its trainer holds the sources out itself, to calibrate on them
        return docs, folders
    taught = list(taught_docs(corpora))
    for number, doc in enumerate(taught):
        if number % NOUNS_OF_ONE_TEXT_IN:
            about(doc)["kinds"] = PRONOUNS
    kept, _ = split_held_out(docs)
    return [*kept, *taught], [*folders, corpora / "unlabelled", HARD_CASES, MODELS / "accurate" / "tuned.npz"]


def rebuild(name: str, corpora: Path) -> None:
    """Train one model, and write it into the package."""
    docs, paths = data_of(name, corpora)
    model = train(docs, load_setup(name), CACHE / f"{name}.checkpoint")
    save_model(replace(model, summary=model.summary | {"files": checksums(*paths)}), MODELS / name)
    if name == "accurate":
        shutil.rmtree(CACHE / "taught", ignore_errors=True)


if __name__ == "__main__":
    for wanted in sys.argv[2:] or ("accurate", "default", "paper"):
        rebuild(wanted, Path(sys.argv[1]))
