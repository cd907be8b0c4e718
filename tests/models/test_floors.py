"""A broken feature or a bad retraining shows on the sample corpus, which no shipped model was trained on."""

import pytest

from spacy_anasample.evaluation.report import Evaluation
from spacy_anasample.model.folder import load_model
from spacy_anasample.model.model import Request

# Each lies some pronouns below what the model gets, since the 8-bit products of `accurate` differ by CPU.
FLOORS = {"default": 0.85, "accurate": 0.94, "paper": 0.58}


@pytest.mark.parametrize("name", FLOORS)
def test_pronouns(sample_docs, name):
    evaluation = Evaluation(load_model(name), sample_docs, sample_docs, Request())
    assert evaluation.pronoun_figures(evaluation.outcomes)["entity"]["f1"] >= FLOORS[name]
