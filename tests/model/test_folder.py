"""The model folder, with a scorer that is not ours."""

import json
import shutil

import numpy as np
import pytest
from helpers import TEXT, links, resolver

from spacy_anasample import AnasampleError
from spacy_anasample.candidates.ranking import Ranking
from spacy_anasample.model.config import Setup
from spacy_anasample.model.folder import SHIPPED, save_model
from spacy_anasample.model.model import Model
from spacy_anasample.scoring.scorer import Stored
from spacy_anasample.support.registry import Choice, register


@register("scorer", "by-word")
class ByWord:
    """Likes the candidates whose head is the name of one of its files."""

    def __init__(self, stored):
        self._stored = stored

    def score(self, pairs):
        m = pairs.markables
        return Ranking(
            pairs, np.array([1.0 * (m.parse.words[t] in self._stored.files) for t in m.head[pairs.candidate]])
        )

    def stored(self):
        return self._stored


def test_a_folder_holds_the_files_that_its_scorer_lists(parser, tmp_path):
    scorer = ByWord(Stored({}, {"Frau": b"1", "Katze": b"2", "Maus": b"3"}))
    for _ in range(2):
        save_model(Model(Setup(scorer=Choice("by-word")), scorer), tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"model.json", "Frau", "Katze", "Maus"}
    doc = resolver(model=str(tmp_path))(parser("Die Katze sieht die Ärztin. Sie lacht."))
    assert links(doc) == [("Sie", "Die Katze")]


def test_an_unrelated_model_json_is_not_replaced(run, tmp_path):
    (tmp_path / "model.json").write_text('{"layers": 3}')
    assert "holds other data" in run("train", "sample", "-o", tmp_path, status=1).stderr
    assert (tmp_path / "model.json").read_text() == '{"layers": 3}'


@pytest.mark.parametrize("line", [[1], "steep", [1, None], [1, float("nan")]])
def test_a_damaged_calibration_is_named(parser, tmp_path, line):
    path = shutil.copytree(SHIPPED / "paper", tmp_path / "m") / "model.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"calibration": {"personal": line}}))
    with pytest.raises(AnasampleError, match="is damaged"):
        resolver(model=str(path.parent))(parser(TEXT))
