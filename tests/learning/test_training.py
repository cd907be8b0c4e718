import json
from dataclasses import replace

import pytest
from helpers import TEXT, links, resolver

from spacy_anasample import AnasampleError
from spacy_anasample.decoding.calibration import Calibration
from spacy_anasample.grammar.pronouns import Kind
from spacy_anasample.learning.feature_trainer import train_features
from spacy_anasample.learning.fitting import train
from spacy_anasample.learning.training_set import TrainingSet
from spacy_anasample.model.config import Setup, load_setup
from spacy_anasample.model.folder import save_model, to_files
from spacy_anasample.model.model import Request


def test_the_seed_decides_the_model(sample_docs):
    def files(seed):
        return to_files(train(sample_docs, load_setup("default").override(ratio=1.0, seed=seed)))

    first = files(1)
    assert first == files(1)
    assert first["weights.npz"] != files(2)["weights.npz"]


def test_train_save_and_reload(sample_docs, parser, tmp_path):
    save_model(train(sample_docs, load_setup("default")), tmp_path / "model")
    doc = resolver(model=str(tmp_path / "model"))(parser(sample_docs[1].text))
    assert {("Es", "ein neues Konzept"), ("ihre", "Die Anwohner")} <= set(links(doc))


def test_members_score_only_folds_that_they_have_not_seen(sample_docs):
    """A memory with k = 1 is right on all that it was fitted to, and here only on that."""
    sections = {
        "features": {"name": "default"},
        "classifier": {"name": "memory", "k": 1},
        "training": {"members": 3},
    }
    data = TrainingSet(sample_docs[:30], Setup.from_dict(sections))
    trained = train_features(data)
    positive, known = data.labels.of_pairs(trained.unseen.pairs, "closest")
    seen = trained.scorer.score(trained.unseen.pairs)
    assert (seen.scores[positive & known] > 0.5).mean() > 0.95
    assert (trained.unseen.scores[positive & known] > 0.5).mean() < 0.85


def test_training_calibrates_and_resolving_applies_it(sample_docs, parser):
    model = train(sample_docs, load_setup("default"))
    slope, _ = model.calibration.lines["personal"]
    assert 0 < slope < 0.9  # with so little data, the network is too sure of itself
    calibrated, raw = (
        m.run([parser(TEXT)], Request(threshold=0.01)).resolution.links[-1].score
        for m in (model, replace(model, calibration=Calibration()))
    )
    assert calibrated == pytest.approx(model.calibration(Kind.PERSONAL, raw), abs=0.01)
    assert calibrated < raw


def test_flags_override_the_config_and_the_counts_are_reported(run, tmp_path):
    output = run(
        "train", "sample", "-o", tmp_path / "m", "--config", "paper", "--ratio", 1, "--seed", 3
    ).stdout
    stored = json.loads((tmp_path / "m" / "model.json").read_text())
    counts = stored["training_data"]
    assert stored["config"]["training"]["seed"] == 3
    assert counts["pairs_before_filter"] > counts["pairs_after_filter"] > counts["pairs_after_sampling"]
    assert counts["pairs_after_sampling"] == 2 * counts["positive_pairs"]
    assert "1:1.00" in output
    assert f"{counts['pairs_before_filter']:,}" in output


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[pairs]\nwindwo = 2", "'windwo'. Choose from: kinds, window"),
        ("[piars]", "'piars'. Choose from: pairs"),
        ('[pairs]\nfilter = "soft"', "filter 'soft'. Choose from: backward, cotraining, strict, sure"),
        ('[pairs]\nwindow = "far"', "window should be a valid integer, not 'far'"),
        ("[decoder]\nthreshold = 7", "threshold should be less than or equal to 1"),
        ('[sampler]\nname = "randum"', "Choose from: .*none, random"),
        ('[sampler]\nname = "random"\nration = 2', "'ration'. Choose from: name, ratio"),
        ("[sampler]\nratio = 2", "needs a name"),
        ("", "is empty"),
        ("window = 3", "not a valid config"),
    ],
)
def test_config_mistakes_list_the_choices(tmp_path, content, message):
    (tmp_path / "my.cfg").write_text(content)
    with pytest.raises(AnasampleError, match=f"my.cfg: .*{message}"):
        load_setup(tmp_path / "my.cfg")


def test_an_unknown_version_of_the_features_is_refused(run, tmp_path):
    (tmp_path / "my.cfg").write_text('[features]\nname = "default"\nversion = 99')
    error = run("train", "sample", "--config", tmp_path / "my.cfg", "-o", tmp_path / "m", status=1).stderr
    assert "Delete `version = 99`" in error


def test_a_folder_with_other_data_is_not_replaced(run, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    assert "holds other data" in run("train", "sample", "-o", tmp_path, status=1).stderr
    assert (tmp_path / "thesis.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "Er kam."', "line 2: not valid JSON"),
        ('{"text": "Er kam."}', 'line 2: expected a list under "links"'),
        (
            '{"text": "Er kam.", "links": [{"pronoun": [0, 90], "antecedent": null}]}',
            'line 2: "pronoun": [0, 90]',
        ),
        ('{"text": "Er kam.", "links": [{"pronoun": [1, 3], "antecedent": null}]}', "not a whole word"),
        ('{"text": "Er kam.", "links": []}', "no link to learn from"),
    ],
)
def test_bad_training_data_leaves_no_model(run, tmp_path, line, message):
    (tmp_path / "in.jsonl").write_text('{"text": "Gut.", "links": []}\n' + line)
    error = run("train", tmp_path / "in.jsonl", "-o", tmp_path / "m", status=1).stderr
    assert message in error
    assert error.count("\n") == 1
    assert not (tmp_path / "m").exists()
