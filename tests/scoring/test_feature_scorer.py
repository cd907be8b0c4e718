"""The two passes, and what a stored model keeps for itself."""

import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import DATA, TEXT, everything, resolver

from spacy_anasample.candidates.pairs import filtered_pairs
from spacy_anasample.grammar import words
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.learning.feature_trainer import new_passes
from spacy_anasample.learning.fitting import train
from spacy_anasample.model.config import Setup, load_setup
from spacy_anasample.model.folder import load_model, save_model
from spacy_anasample.scoring.features.default import VERSIONS
from spacy_anasample.support.registry import Choice


def test_the_second_pass_sees_the_shares_that_pronouns_passed_on(parser):
    setup, seen = load_setup("default"), {}
    m = Markables([parser("Der Wirt kam herein. Er aß. Er ging.")], full=True)

    def first(pairs, table):
        """Each pronoun is sure of the markable just before it."""
        return 20.0 * (pairs.anaphor - pairs.candidate == 1)

    def second(pairs, table):
        for anaphor, candidate, row in zip(pairs.anaphor, pairs.candidate, table.matrix(), strict=True):
            seen[anaphor, candidate] = dict(zip(table.names, row, strict=True))
        return np.zeros(len(pairs))

    new_passes(setup).run(
        filtered_pairs(m, replace(setup.pairs, kinds=["personal"]), with_none=True), [first, second]
    )
    assert seen[2, 0]["history.through_pronouns"] == pytest.approx(1, abs=0.01)
    assert seen[2, 0]["history.direct"] == pytest.approx(0, abs=0.01)
    assert seen[1, 0]["history.direct"] == pytest.approx(1, abs=0.01)


def test_stored_models_keep_their_word_lists(sample_docs, parser, tmp_path, monkeypatch):
    save_model(train(sample_docs[:30], load_setup("default")), tmp_path / "new")
    folders, text = (
        [tmp_path / "new", DATA / "stored" / "model-1-features-2"],
        f"Es gibt Tee. {TEXT} Wir gehen mit ihr.",
    )

    def results():
        return [everything(resolver(model=str(folder), threshold=0.01)(parser(text))) for folder in folders]

    before = results()
    for name, word in {"prepositions": "ab", "verbs_of_es": "ahnen", "speech_verbs": "parken"}.items():
        monkeypatch.setitem(words._LISTS, name, f"{word} {words._LISTS[name]}")
    assert new_passes(Setup()).vocabulary.prepositions[0] == "ab"
    assert results() == before


def test_a_new_model_gets_the_latest_features_and_a_stored_one_keeps_its_own():
    setup = replace(load_setup("default"), features=Choice("default"))
    assert new_passes(setup).features.options["version"] == VERSIONS[-1]
    folder = DATA / "stored" / "model-1-network"
    assert "version" not in json.loads((folder / "model.json").read_text("utf-8"))["config"]["features"]
    assert load_model(folder).scorer.parts["weights"].passes.features.options["version"] == 1
