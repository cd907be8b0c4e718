import json
import pickle
import shutil
import subprocess
from functools import partial

import numpy as np
import pytest
from helpers import TEXT, links, resolver
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from spacy_anasample.corpora import read_corpus
from spacy_anasample.learning.classifiers import make_classifier, sample
from spacy_anasample.learning.estimators.memory import MemoryLearner, gain_ratios
from spacy_anasample.learning.feature_trainer import training_instances
from spacy_anasample.learning.fitting import train
from spacy_anasample.learning.instances import Instances
from spacy_anasample.learning.sampling.distance import distances_to_positives
from spacy_anasample.learning.sampling.ib2 import in_batches, sample_incrementally
from spacy_anasample.model.config import load_setup
from spacy_anasample.model.folder import save_model
from spacy_anasample.support import registry
from spacy_anasample.support.registry import Choice

SAMPLERS, CLASSIFIERS = registry.names("sampler"), registry.names("classifier")


@pytest.fixture(scope="module")
def pairs(sample_docs):
    return training_instances(sample_docs, load_setup("paper"))


@pytest.mark.parametrize("name", SAMPLERS)
def test_samplers_drop_only_negatives_and_repeat(pairs, name):
    rows = sample(pairs, Choice(name), Choice("memory"), 1)
    assert set(np.flatnonzero(pairs.labels)) < set(rows)
    assert (np.diff(rows) > 0).all()
    assert (len(rows) < len(pairs)) == (name != "none")
    assert (rows == sample(pairs, Choice(name), Choice("memory"), 1)).all()


@pytest.mark.parametrize("name", ["random", "distance"])
def test_ratios_are_reached_or_all_is_kept(pairs, name):
    assert pairs.select(sample(pairs, Choice(name, {"ratio": 1}), Choice("tree"), 0)).ratio == 1
    assert len(sample(pairs, Choice(name, {"ratio": 99}), Choice("tree"), 0)) == len(pairs)


def test_local_negatives_stand_between(parser, tmp_path):
    text = "Der Tag kam. Der Hund sah den Baum. Er fand den Ball."
    record = {"text": text, "links": [{"pronoun": [36, 38], "antecedent": [13, 21]}]}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    found = training_instances(read_corpus(tmp_path), load_setup("paper"))
    assert found.labels.tolist() == [False, True, False, False]
    assert sample(found, Choice("local"), Choice("tree"), 0).tolist() == [1, 2]


def test_distance_and_its_complement_part_the_negatives(pairs):
    far, near = (
        sample(pairs, Choice("distance", {"complement": c}), Choice("tree"), 0) for c in (False, True)
    )
    assert set(far) & set(near) == set(np.flatnonzero(pairs.labels))
    assert len(set(far) | set(near)) == len(pairs)
    distances = distances_to_positives(pairs)
    is_far = np.isin(pairs.negatives, far)
    assert distances[is_far].min() > 0.002 >= distances[~is_far].max()


def test_fast_ib2_equals_refitting_after_each_addition(pairs):
    learner = partial(MemoryLearner, levels=pairs.levels, k=3)
    order = np.random.default_rng(0).permutation(pairs.negatives)
    slow = pairs.positives_and(np.array(in_batches(pairs, order, learner(), 1)))
    assert sample_incrementally(pairs, classifier=learner).tolist() == slow.tolist()


def test_the_worked_example_of_ib2():
    values, labels, rows = np.array([[5], [1], [2], [4]], dtype=np.float32), np.arange(4) == 0, np.arange(4)
    line = Instances(values, ("place",), (0,), labels, rows, rows, labels)
    assert in_batches(line, rows[1:], MemoryLearner(k=1), 1) == [1, 3]


def test_gain_ratio():
    perfect, useless = [[2, 0], [0, 2]], [[1, 1], [1, 1]]
    assert gain_ratios(np.array([perfect, useless], dtype=float)) == pytest.approx([1, 0])


def test_k_counts_distances_and_a_tie_looks_one_further():
    values, labels = np.array([[0], [1], [1], [1], [5], [5], [6]]), np.array([0, 1, 1, 1, 0, 1, 1])
    assert MemoryLearner(k=2).fit(values, labels).predict_proba([[0]])[0, 1] == pytest.approx(3 / 4)
    assert MemoryLearner(k=1).fit(values, labels).predict_proba([[5]])[0, 1] == pytest.approx(2 / 3)


@pytest.mark.skipif(not shutil.which("timbl"), reason="TiMBL is not installed")
def test_memory_decides_as_timbl(pairs, tmp_path):
    rows = np.column_stack([pairs.values, pairs.labels])
    tested = np.arange(len(rows)) % 3 == 0
    np.savetxt(tmp_path / "train", rows[~tested], "%d", ",")
    np.savetxt(tmp_path / "test", rows[tested], "%d", ",")
    subprocess.run("timbl -f train -t test -mM -k20 -o out".split(), cwd=tmp_path, check=True)
    theirs = np.loadtxt(tmp_path / "out", delimiter=",")[:, -1]
    ours = (
        MemoryLearner(levels=pairs.levels)
        .fit(rows[~tested, :-1], rows[~tested, -1])
        .predict(rows[tested, :-1])
    )
    assert np.mean(ours == theirs) >= 0.99


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_classifiers_are_estimators_that_learn(name):
    random = np.random.default_rng(0)
    values = np.column_stack([random.integers(3, size=300), random.normal(size=300)])
    labels = np.where((values[:, 0] == 1) | (values[:, 1] > 1), "yes", "no")
    classifier = make_classifier(Choice(name), (3, 0), 0)
    assert cross_val_score(classifier, values, labels, cv=3).mean() > 0.9
    fitted = clone(classifier).fit(values, labels)
    assert (pickle.loads(pickle.dumps(fitted)).predict_proba(values) == fitted.predict_proba(values)).all()


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_each_classifier_works_with_each_sampler_and_in_the_component(
    name, pairs, sample_docs, parser, tmp_path
):
    for sampler in SAMPLERS:
        rows = sample(pairs, Choice(sampler, {"batch_size": 60} if sampler == "ib2" else {}), Choice(name), 0)
        part = pairs.select(rows)
        fitted = make_classifier(Choice(name), pairs.levels, 0).fit(part.values, part.labels)
        scores = fitted.predict_proba(pairs.values)[:, 1]
        assert scores[pairs.labels].mean() > scores[~pairs.labels].mean()
    save_model(train(sample_docs, load_setup("paper").override(classifier=name)), tmp_path / "m")
    assert links(resolver(model=str(tmp_path / "m"), threshold=0.3)(parser(TEXT)))[0] == (
        "ihren",
        "Die Ärztin",
    )


def test_the_shipped_paper_model(parser):
    assert links(resolver(model="paper")(parser(TEXT))) == [("ihren", "Die Ärztin"), ("Sie", "Die Ärztin")]


def test_the_study_writes_its_tables_and_resumes(run, tmp_path):
    command = ["experiment", "sampling", "sample", "-o", tmp_path, "--folds", 2, "--orders", 2]
    command += ["--classifier", "memory,tree", "--fold-by", "documents", "--jobs"]
    run(*command, 2)
    table = (tmp_path / "table2.json").read_text()
    rows = {row["method"]: row for row in json.loads(table)}
    assert rows["random 1:1"]["ratio"] == 1
    assert rows["random 1:1"]["recall"] > rows["baseline"]["recall"]
    assert rows["baseline"]["paper_f1"] == 0.541
    written = {path.name for path in tmp_path.iterdir()}
    assert {
        "table3.md",
        "table3.csv",
        "figure2.png",
        "alternatives.md",
        "ib2_orders.md",
        "features.md",
    } < written

    lost, *kept = sorted((tmp_path / "jobs").rglob("output.pkl"))
    times = [path.stat().st_mtime_ns for path in kept]
    lost.unlink()
    run(*command, 1)
    assert lost.exists()
    assert [path.stat().st_mtime_ns for path in kept] == times
    assert (tmp_path / "table2.json").read_text() == table
