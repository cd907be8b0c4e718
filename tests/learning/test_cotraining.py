import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import TEXT, links, resolver
from spacy.tokens import DocBin

from spacy_anasample import AnasampleError
from spacy_anasample.corpora import read_corpus
from spacy_anasample.corpora.reading import SAMPLE
from spacy_anasample.experiments.cotraining import split_documents
from spacy_anasample.learning.cotraining.loop import iterations
from spacy_anasample.learning.cotraining.training import unlabelled_pairs
from spacy_anasample.learning.cotraining.views import choose_views
from spacy_anasample.learning.feature_trainer import training_instances
from spacy_anasample.learning.instances import Instances
from spacy_anasample.model.config import CONFIGS, CotrainingSettings, Setup, load_setup
from spacy_anasample.model.folder import load_model
from spacy_anasample.scoring.stored import mean_logits
from spacy_anasample.support.measures import of_decisions


def two_views(size, seed):
    """Two features that each give the class, independently, by values that few labels cannot all show."""
    random = np.random.default_rng(seed)
    labels = random.random(size) < 0.5
    values = np.column_stack(
        [random.integers(15, size=(size, 2)) + 15 * labels[:, None], random.integers(2, size=size)]
    )
    rows = np.arange(size)
    return Instances(values.astype(np.float32), ("a", "b", "noise"), (30, 30, 2), labels, rows, rows, labels)


def test_the_loop_beats_its_baseline_on_independent_views():
    setup = Setup(cotraining=CotrainingSettings(positives=3, negatives=3, pool=100, iterations=50))
    test, gains = two_views(2000, 99), []
    for seed in range(3):
        setup = replace(setup, classifier=replace(setup.classifier, options={"min_leaf": 1}))
        history = list(iterations(two_views(30, seed), two_views(3000, 50).values, [[0], [1]], setup, seed))
        first, last = (
            of_decisions(mean_logits(history[i], test.values) > 0, test.labels)["f1"] for i in (0, -1)
        )
        gains.append(last - first)
    assert min(gains) > 0.05


def test_views_are_found_or_fixed():
    instances = two_views(600, 0)
    assert sorted(choose_views(instances, Setup())) == [[0], [1]]
    assert choose_views(instances, Setup(cotraining=CotrainingSettings(view_1=["noise"], view_2=["a"]))) == [
        [2],
        [0],
    ]
    with pytest.raises(AnasampleError, match="Choose from: a, b, noise"):
        choose_views(instances, Setup(cotraining=CotrainingSettings(view_1=["c"], view_2=["a"])))


@pytest.fixture(scope="module")
def corpus(parser, tmp_path_factory):
    """Docs as a user would make them, with clusters alone."""
    path, docs = tmp_path_factory.mktemp("names") / "gold.spacy", []
    for name in ("Lind", "Busch", "Krause", "Vogt", "Hansen", "Brandt"):
        for thing, other in (("Wagen", "Tisch"), ("Schrank", "Koffer"), ("Ofen", "Spiegel")):
            text = f"Otto {name} kauft den {thing} von Anna Weber. Der {other} fehlt. "
            text += f"Der {thing} gefällt Otto {name}. Er lacht."
            doc = parser(text)
            doc.spans["gold_clusters_1"] = [doc[0:2], doc[16:18], doc[19:20]]
            doc.spans["gold_clusters_2"] = [doc[3:5], doc[13:15]]
            docs.append(doc)
    DocBin(docs=docs).to_disk(path)
    return path


def test_features_and_labels(corpus):
    pairs = training_instances(read_corpus(corpus)[:1], load_setup("cotraining"))
    assert len(pairs.names) == 16
    wagen, name, er = (dict(zip(pairs.names, row, strict=True)) for row in pairs.values[pairs.labels])
    assert (wagen["ante_med"], wagen["string_ident"], wagen["ddist"], wagen["wdist"]) == (89, 0, 2, 10)
    assert (name["string_ident"], name["substring_match"], name["ana_med"]) == (1, 1, 100)
    assert (wagen["ana_semanticclass"], name["ana_semanticclass"], er["ana_semanticclass"]) == (2, 1, 0)
    assert (
        pairs.anaphor == pairs.anaphor[-1]
    ).sum() == 1  # the first `Otto Lind` is transitive, and left out


def test_hidden_labels_do_not_choose_the_unlabelled_pairs(corpus):
    docs, setup = read_corpus(corpus), load_setup("cotraining")
    with_labels = unlabelled_pairs(docs, setup)
    assert len(with_labels) > len(training_instances(docs, setup))
    for doc in docs:
        doc.spans.clear()
    assert (unlabelled_pairs(docs, setup) == with_labels).all()
    assert sorted(id(doc) for part in split_documents(docs, 0) for doc in part) == sorted(map(id, docs))


def test_a_cotrained_model_links_names_and_definite_noun_phrases(run, corpus, parser, tmp_path):
    (tmp_path / "text.txt").write_text(" ".join(doc.text for doc in read_corpus(corpus)), "utf-8")
    output = run(
        "train", corpus, "--unlabelled", tmp_path / "text.txt", "--config", "cotraining", "-o", tmp_path / "m"
    ).stdout
    assert "view_1 = [" in output
    assert "iteration 0 was best" in output  # the labels alone already settle this corpus
    text = "Uwe Kern kauft den Stuhl von Lena Berger. Der Teller fehlt. Der Stuhl gefällt Uwe Kern."
    doc = resolver(model=str(tmp_path / "m"))(parser(text))
    assert [link.kind for link in doc._.anaphora] == ["definite", "name"]
    chains = [[span.text for span in chain] for chain in doc._.anaphora_chains]
    assert chains == [["Uwe Kern", "Uwe Kern"], ["den Stuhl", "Der Stuhl"]]


def test_pronouns_are_the_default_with_unlabelled_text(run, parser, tmp_path):
    run("train", "sample", "--unlabelled", SAMPLE, "-o", tmp_path / "m")
    summary = json.loads((tmp_path / "m" / "model.json").read_text("utf-8"))["training_data"]
    assert load_model(tmp_path / "m").setup == load_setup("cotraining-pronouns")
    assert summary["unlabelled_pairs"] > summary["labelled_pairs"] > summary["held_out_pairs"] > 0
    assert summary["iterations"] > summary["best_iteration"]
    assert set(summary["view_1"]).isdisjoint(summary["view_2"])
    assert summary["held_out_f1"] > 0.4
    assert ("ihren", "Die Ärztin") in links(resolver(model=str(tmp_path / "m"))(parser(TEXT)))


def test_the_study(run, corpus, tmp_path):
    config = (
        (CONFIGS / "cotraining.cfg").read_text("utf-8").replace("= 33", "= 3").replace("= 100\n", "= 4\n")
    )
    (tmp_path / "small.cfg").write_text(config.replace("200, 1000, 2000", "10, 5000"), "utf-8")
    run(
        "experiment",
        "cotraining",
        corpus,
        "-o",
        tmp_path,
        "--config",
        tmp_path / "small.cfg",
        "--runs",
        2,
        "--jobs",
        1,
    )
    small, capped = json.loads((tmp_path / "summary.json").read_text())
    assert (small["L"], capped["supervised"]) == (10, 1)
    assert capped["L"] < 5000
    curves = json.loads((tmp_path / "curves.json").read_text())
    assert {(row["method"], row["iteration"]) for row in curves} == {
        (method, step) for method in ("co-training", "self-training") for step in range(5)
    }
    assert (tmp_path / "small.png").read_bytes().startswith(b"\x89PNG")
