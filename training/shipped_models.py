"""Train the models that the package ships. `default` needs the reader, which needs `accurate`.

python -m training.shipped_models CORPORA [accurate] [default] [paper]
"""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc

from spacy_anasample.corpora.gold import about
from spacy_anasample.learning.fitting import train
from spacy_anasample.model.config import load_setup
from spacy_anasample.model.folder import save_model
from spacy_anasample.scoring.features.default import READER
from training.common import CACHE, MODELS, checksums, gold_docs, split_held_out, split_plays

# These are nearest to what users bring, and rarest in the data.
READ_TWICE = ("news", "written-")


def data_of(name: str, corpora: Path) -> tuple[list[Doc], list[Path]]:
    """A model's gold Docs, and the files and folders that they come from."""
    folders = [corpora / folder for folder in ("model-chains", "model-labelled", "gerdracor")]
    chains, links = map(gold_docs, folders[:2])
    if name == "paper":  # the plays teach only the reflexives, which the prose has no labels for
        plays = gold_docs(folders[2])
        for doc in plays:
            about(doc)["kinds"] = ["reflexive"]
        return [*links, *plays], folders[1:]
    if name == "default":  # its classifier must see the mistakes that the reader makes on new text
        return split_held_out([*chains, *links])[1], [*folders[:2], READER]
    twice = [doc for doc in split_held_out(chains)[0] if about(doc)["source"].startswith(READ_TWICE)]
    return [*chains, *twice, *links, *split_plays(corpora)[0]], folders  # the trainer holds sources out


def rebuild(name: str, corpora: Path) -> None:
    """Train one model, and write it into the package."""
    docs, paths = data_of(name, corpora)
    model = train(docs, load_setup(name), CACHE / f"{name}.checkpoint")
    shutil.rmtree(MODELS / name)
    save_model(replace(model, summary=model.summary | {"files": checksums(*paths)}), MODELS / name)
    if name == "accurate":  # what it taught the reader is out of date
        shutil.rmtree(CACHE / "reader", ignore_errors=True)


if __name__ == "__main__":
    for wanted in sys.argv[2:]:
        rebuild(wanted, Path(sys.argv[1]))
