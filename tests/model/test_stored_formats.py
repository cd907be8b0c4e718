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


def test_links_on_a_doc_version_2():
    doc = annotated_doc(2)
    found = [
        everything(doc),
        [entity.to_dict() for entity in doc._.anaphora_entities],
        doc._.anaphora_rewritten,
    ]
    assert json.loads(json.dumps(found)) == EXPECTED["doc-2"]


@pytest.mark.parametrize("name", [path.name for path in sorted(STORED.glob("model-*"))])
def test_model_folders_give_the_same_links(name, monkeypatch, tmp_path):
    if name == "model-2-encoder":
        monkeypatch.setenv("ANASAMPLE_ENCODER", str(STORED / "bert"))
        monkeypatch.setenv("ANASAMPLE_CACHE", str(tmp_path))
    found = resolver(model=str(STORED / name), threshold=0.01)(annotated_doc())._.anaphora
    assert [[link.pronoun.i, link.antecedent.text] for link in found] == [row[:2] for row in EXPECTED[name]]
    tolerance = 0.02 if name.endswith(("encoder", "attention")) else 0.002  # 8-bit products differ by CPU
    assert [link.score for link in found] == pytest.approx([row[2] for row in EXPECTED[name]], abs=tolerance)


def test_model_folder_version_3_with_a_part_for_plays():
    play = Doc(spacy.blank("de").vocab).from_bytes((STORED / "play.bin").read_bytes())
    found = resolver(model=str(STORED / "model-3-plays"), threshold=0.01)(play)._.anaphora
    assert [
        [link.pronoun.i, link.antecedent.text, pytest.approx(link.score, abs=0.002)] for link in found
    ] == EXPECTED["play"]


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
