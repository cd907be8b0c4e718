"""What users stored with a release must open in every later one. Never regenerate these files."""

import json

import pytest
import spacy
from helpers import DATA, everything, resolver
from spacy.tokens import Doc, DocBin

from spacy_anasample import AnasampleError
from spacy_anasample.corpora import read_corpus
from spacy_anasample.corpora.gold import about, clusters
from spacy_anasample.doc.store import LINK, key

STORED = DATA / "stored"
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))


def annotated_doc(version=1):
    return Doc(spacy.blank("de").vocab).from_bytes((STORED / f"doc-{version}.bin").read_bytes())


def test_links_on_a_doc_version_1():
    assert json.loads(json.dumps(everything(annotated_doc()))) == EXPECTED["doc-1"]
    described = [(entity.label, entity.type) for entity in annotated_doc()._.anaphora_entities]
    assert described == [("Eva Lindner", "person"), ("Arzt", "person")]


def test_an_old_doc_that_has_lost_its_parse_is_labelled_by_its_names():
    stored = DocBin(["ORTH"], store_user_data=True, docs=[annotated_doc()])
    (doc,) = stored.get_docs(spacy.blank("de").vocab)
    assert doc._.anaphora_entities[0].label == "Eva Lindner"


def test_links_on_a_doc_version_2():
    doc = annotated_doc(2)
    found = [
        everything(doc),
        [entity.to_dict() for entity in doc._.anaphora_entities],
        doc._.anaphora_rewritten,
    ]
    described = [(entity.pop("label"), entity.pop("type")) for entity in found[1]]
    assert described == [("Eva Lind", "person"), ("Jan", "person"), ("Eva Lind und Jan", "person")]
    assert json.loads(json.dumps(found)) == EXPECTED["doc-2"]


def test_links_on_a_doc_version_3():
    doc = annotated_doc(3)
    assert [(e.label, e.type, [span.text for span in e.mentions]) for e in doc._.anaphora_entities] == [
        ("Eva Lind", "person", ["du", "Evchen", "Ich", "Evchen", "Sie"]),
        ("Paul", "person", ["Paul"]),
    ]
    assert [quotation.to_dict() for quotation in doc._.anaphora_quotations] == [
        {"span": [0, 21], "speaker": 1, "addressee": 0, "score": 0.95},
        {"span": [37, 49], "speaker": 0, "addressee": 1, "score": 0.95},
    ]
    assert doc._.anaphora_text.endswith("Sie [Evchen] lächelte.")


@pytest.mark.parametrize("version", [1, 2, 3])
def test_stored_docs_are_resolved_also_when_joined_with_new_ones(version):
    old = annotated_doc(version)
    assert old._.anaphora_resolved
    assert Doc.from_docs([old, resolver()(old.copy()), old])._.anaphora_resolved


@pytest.fixture
def links_of(monkeypatch, float_products):
    """By a stored model, in the form of `expected.json`, whose encoders multiplied floats."""

    def resolve(name, doc):
        if name.endswith("encoder"):
            monkeypatch.setenv("ANASAMPLE_ENCODER", str(STORED / "bert"))
        found = resolver(model=str(STORED / name), threshold=0.01)(doc)._.anaphora
        return [
            [link.pronoun.i, link.antecedent.text, pytest.approx(link.score, abs=0.002)] for link in found
        ]

    return resolve


@pytest.mark.parametrize("name", [path.name for path in sorted(STORED.glob("model-[1236]-*"))])
def test_model_folders_give_the_same_links(links_of, name):
    assert links_of(name, annotated_doc()) == EXPECTED[name]


@pytest.mark.parametrize(
    ("name", "key"), [("model-3-plays", "play"), ("model-4-encoder", "play-4"), ("model-5-encoder", "play-5")]
)
def test_model_folders_that_were_adapted_to_plays(links_of, name, key):
    play = Doc(spacy.blank("de").vocab).from_bytes((STORED / "play.bin").read_bytes())
    assert links_of(name, play) == EXPECTED[key]


def test_gold_docs_version_1():
    (doc,) = read_corpus(STORED / "gold-1.spacy")
    assert [span.text for span in clusters(doc)[0]] == ["Anna Roth", "ihren", "ihr", "Sie"]
    assert (about(doc)["id"], len(about(doc)["relations"]), doc[1].dep_) == ("T000101.1", 8, "sb")


def test_newer_versions_are_refused(tmp_path):
    (gold,), doc = read_corpus(STORED / "gold-1.spacy"), annotated_doc()
    about(gold)["format_version"] = 99
    DocBin(docs=[gold]).to_disk(tmp_path / "new.spacy")
    with pytest.raises(AnasampleError, match="Upgrade"):
        read_corpus(tmp_path / "new.spacy")
    doc.user_data[key(LINK, 0)] = (99,)
    with pytest.raises(AnasampleError, match="Upgrade"):
        everything(doc)
