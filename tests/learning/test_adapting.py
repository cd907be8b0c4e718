"""Going on from a trained model."""

import json

import pytest
import spacy
from helpers import DATA, TEXT, links, resolver
from spacy.training import Example

from spacy_anasample import AnasampleError
from spacy_anasample.corpora import read_corpus
from spacy_anasample.learning.adapting import adapt
from spacy_anasample.model.folder import load_model, to_files
from spacy_anasample.model.model import Request

MEN = "Wirt Koch Maler Bäcker Fahrer Gärtner Lehrer Richter Schneider Fischer Jäger Pfarrer".split()


@pytest.fixture(scope="module")
def against_the_grain(tmp_path_factory):
    """A corpus in which `er` always takes the object."""
    path = tmp_path_factory.mktemp("adapting") / "objects.marked"
    texts = [
        f"Der {one} verlässt [den {other}|1]. Dann geht [er|1] heim."
        for one in MEN
        for other in MEN
        if one != other
    ]
    path.write_text("\n[# text]\n".join(texts), "utf-8")
    return path


def test_a_few_texts_change_little(sample_docs, against_the_grain):
    start = load_model("default")
    before, after = (
        {(link.anaphor, link.antecedent) for link in model.run(sample_docs, Request()).resolution.links}
        for model in (start, adapt(start, read_corpus(against_the_grain)[:10]))
    )
    assert len(before & after) > 0.99 * len(before)


def test_many_texts_teach_and_the_old_knowledge_stays(run, parser, against_the_grain, tmp_path):
    output = run("train", against_the_grain, "--from", "default", "-o", tmp_path / "m").stdout
    assert "before, 1.000 after" in output
    assert "no better" not in output
    adapted, text = resolver(model=str(tmp_path / "m")), "Der Knecht verlässt den Schmied. Dann geht er heim."
    assert (links(resolver()(parser(text))), links(adapted(parser(text)))) == (
        [("er", "Der Knecht")],
        [("er", "den Schmied")],
    )
    assert links(adapted(parser(TEXT))) == links(resolver()(parser(TEXT)))


def test_no_gain_is_reported(run, tmp_path):
    (tmp_path / "a.marked").write_text(
        "\n[# text]\n".join(f"[Der {man}|1] sieht die Katze. [Er|1] lacht." for man in MEN), "utf-8"
    )
    assert (
        "no better" in run("train", tmp_path / "a.marked", "--from", "default", "-o", tmp_path / "m").stdout
    )
    assert (
        "Only a network" in run("train", "sample", "--from", "paper", "-o", tmp_path / "p", status=1).stderr
    )


def test_training_from_nothing_on_little_data_points_to_from(run, tmp_path):
    assert "--from default" in run("train", "sample", "--config", "paper", "-o", tmp_path / "m").stderr


def test_ratios_at_either_end(run, tmp_path):
    command = ["train", "sample", "--config", "paper", "-o", tmp_path / "m", "--ratio"]
    assert "no negative pair" in run(*command, "1e-9", status=1).stderr
    run(*command, "1e308")
    counts = json.loads((tmp_path / "m" / "model.json").read_text("utf-8"))["training_data"]
    assert counts["pairs_after_sampling"] == counts["pairs_after_filter"]


def test_under_spacys_training(sample_docs):
    nlp = spacy.blank("de")
    component, examples = nlp.add_pipe("anaphora_resolver"), [Example(doc, doc) for doc in sample_docs[:5]]
    with pytest.raises(AnasampleError, match="set from_model"):
        nlp.update(examples)
    component.initialize(lambda: examples, from_model="default")
    assert component.load().summary["adapted_from"] == load_model("default").summary
    nlp.config["training"]["max_epochs"] = -1
    with pytest.raises(AnasampleError, match="only 100 documents"):
        component.initialize(lambda: examples, nlp=nlp)


def test_a_corpus_of_tokens_is_learnt_from_a_parse_of_its_raw_text(parser):
    def weights(docs, nlp):
        return to_files(adapt(load_model("default"), docs, nlp=nlp))["weights.npz"]

    treebank, texts = read_corpus(DATA / "tueba.export"), read_corpus("sample")[:3]
    assert weights(treebank, parser) != weights(treebank, None)
    assert weights(texts, parser) == weights(texts, None)
