"""Train the models that the package ships.

python training/shipped_models.py CORPORA NAME...
"""

import sys
from pathlib import Path

from common import MODELS, gold_docs, training_docs

from spacy_anasample.config import load_setup
from spacy_anasample.model_files import save_model
from spacy_anasample.training import train

if __name__ == "__main__":
    for name in sys.argv[2:]:
        corpora = Path(sys.argv[1])
        docs = training_docs(corpora, gold_docs(corpora / "model-labelled"), name)
        save_model(train(docs, load_setup(name)), MODELS / name)
