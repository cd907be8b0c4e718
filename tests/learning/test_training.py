import json
from dataclasses import replace

import pytest
from helpers import links, resolver

from spacy_anasample import AnasampleError
from spacy_anasample.learning.fitting import train
from spacy_anasample.model.config import load_setup
from spacy_anasample.model.folder import save_model, to_files


def test_the_seed_decides_the_model(sample_docs):
    def files(seed):
        return to_files(train(sample_docs, load_setup("default").override(ratio=1.0, seed=seed)))

    first = files(1)
    assert first == files(1)
    assert first["weights.npz"] != files(2)["weights.npz"]


@pytest.mark.parametrize("rerank", [False, True])
def test_overfit_save_and_reload(sample_docs, parser, tmp_path, rerank):
    setup = load_setup("default")
    save_model(
        train(sample_docs, replace(setup, decoder=replace(setup.decoder, rerank=rerank))), tmp_path / "model"
    )
    doc = resolver(model=str(tmp_path / "model"))(parser(sample_docs[1].text))
    assert {("Es", "ein neues Konzept"), ("ihre", "Die Anwohner")} <= set(links(doc))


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
        ('[pairs]\nfilter = "soft"', "Choose from: strict, lenient"),
        ('[pairs]\nwindow = "far"', "must be a value like 3"),
        ("[decoder]\nthreshold = 7", "between 0 and 1"),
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
    (tmp_path / "my.cfg").write_text('[features]\nname = "default"\nversion = 3')
    error = run("train", "sample", "--config", tmp_path / "my.cfg", "-o", tmp_path / "m", status=1).stderr
    assert "version of the features '3'. Choose from: 1, 2" in error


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
