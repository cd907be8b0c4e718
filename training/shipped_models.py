"""Train the models that the package ships.

python -m training.shipped_models CORPORA NAME...
"""

import sys
from pathlib import Path

from spacy_anasample.learning.fitting import train
from spacy_anasample.model.config import load_setup
from spacy_anasample.model.folder import save_model
from training.common import MODELS, gold_docs, training_docs

if __name__ == "__main__":
    for name in sys.argv[2:]:
        corpora = Path(sys.argv[1])
        docs = training_docs(corpora, gold_docs(corpora / "model-labelled"), name)
        save_model(train(docs, load_setup(name)), MODELS / name)
