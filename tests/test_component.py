import dataclasses
import subprocess
import sys

import pytest
import spacy
from helpers import TEXT, everything, links, resolver

from spacy_anasample import AnasampleError


def test_attributes(nlp):
    doc = nlp(TEXT)
    link = doc[6]._.anaphora
    assert doc[6]._.antecedent == link.antecedent == link.entity == doc[0:2]
    assert (link.pronoun, link.head, link.closest, link.kind) == (doc[6], doc[1], doc[3:4], "personal")
    assert link.candidates[0] == (link.antecedent, link.score)
    assert 0.5 < link.score <= 1
    assert doc[4]._.antecedent is doc[4]._.anaphora is None
    assert doc._.anaphora == [doc[3]._.anaphora, link]
    assert doc._.anaphora_chains == [[doc[0:2], doc[3:4], doc[6:7]]]
    assert doc._.anaphora_text == "Die Ärztin parkt ihren [Die Ärztin] Wagen. Sie [Die Ärztin] ist spät dran."
    assert not any(doc.spans.values())
    with pytest.raises(dataclasses.FrozenInstanceError):
        link.score = 1


def test_found_with_no_import_and_resolves_without_the_heavy_libraries():
    program = (
        "import spacy, sys; nlp = spacy.load('de_core_news_md');"
        "assert 'spacy_anasample' not in sys.modules and not spacy.tokens.Token.has_extension('antecedent');"
        "nlp.add_pipe('anaphora_resolver');"
        f"print(nlp({TEXT!a})[6]._.antecedent.start_char, 'sklearn' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["0", "False"]


def test_settings(parser):
    assert links(resolver(pronouns=["possessive"])(parser(TEXT))) == [("ihren", "Die Ärztin")]
    assert links(resolver(threshold=1.0)(parser(TEXT))) == []
    doc = resolver(span_prefix="coref_clusters")(parser(TEXT))
    assert {key: list(group) for key, group in doc.spans.items() if group} == {
        "coref_clusters_1": doc._.anaphora_chains[0]
    }


def test_given_markables_replace_those_of_the_parse(parser):
    doc = parser(TEXT)
    with pytest.raises(AnasampleError, match=r"no spans\['mine'\]"):
        resolver(markables="mine")(doc)
    doc.spans["mine"] = [doc[1:2], doc[6:7]]
    assert links(resolver(markables="mine")(doc)) == [("Sie", "Ärztin")]


def test_batches_give_each_doc_its_own_result(parser, sample_docs):
    texts = ["", *(doc.text for doc in sample_docs[:20]), "Er kam.", ""]
    component, docs = resolver(), list(parser.pipe(texts))
    expected = [links(component(doc.copy())) for doc in docs]
    assert [links(doc) for doc in component.pipe(doc.copy() for doc in docs)] == expected
    component.set_annotations(docs, component.predict(docs))
    assert [links(doc) for doc in docs] == expected


def test_only_a_bad_doc_goes_to_the_error_handler(parser):
    component, refused = resolver(), []
    docs = [parser(TEXT), parser.make_doc(TEXT), parser(TEXT), parser(TEXT)]
    with pytest.raises(AnasampleError, match="The Doc has no"):
        list(component.pipe(docs))
    component.set_error_handler(lambda name, component, docs, error: refused.append(docs))
    assert [(doc, len(links(doc))) for doc in component.pipe(docs)] == [(docs[n], 2) for n in (0, 2, 3)]
    assert refused == [[docs[1]]]


@pytest.mark.parametrize("bad_docs", [0, 1])
def test_a_crash_of_batches_is_not_hidden(parser, monkeypatch, bad_docs):
    component = resolver()
    predict = component.predict

    def predict_only_one(docs):
        if len(docs) > 1:
            raise IndexError("a fault in batching")
        return predict(docs)

    monkeypatch.setattr(component, "predict", predict_only_one)
    component.set_error_handler(lambda *_: None)
    with pytest.raises(IndexError, match="a fault in batching"):
        list(component.pipe([parser.make_doc(TEXT)] * bad_docs + [parser(TEXT), parser(TEXT)]))


def test_predict_leaves_the_doc_alone(parser):
    doc = parser(TEXT)
    assert resolver().predict([doc])[0]
    assert everything(doc) == ([], [], [], TEXT)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "defualt"}, "Unknown model 'defualt'. Choose from: .*default"),
        ({"pronouns": ["personnal"]}, "Choose from: personal, possessive"),
        ({"threshold": 50}, "between 0 and 1"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(AnasampleError, match=message):
        resolver(**settings)


@pytest.mark.parametrize("missing", ["parser", "tagger", "morphologizer"])
def test_missing_annotation_is_named(nlp, missing):
    with pytest.raises(AnasampleError, match=rf"\({missing}\)"):
        nlp(TEXT, disable=[missing])


def test_other_languages_are_refused():
    with pytest.raises(AnasampleError, match=r"German pipeline .* not language 'en'"):
        spacy.blank("en").add_pipe("anaphora_resolver")
