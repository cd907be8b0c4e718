"""Entities, through all that links survive."""

import dataclasses
import gc
import json
import pickle
import weakref

import pytest
import spacy
from helpers import TEXT, entities, everything, links, resolver
from spacy.pipeline.functions import merge_entities
from spacy.tokens import Doc, DocBin

from spacy_anasample import AnasampleError

CLINIC = "Eva Lind leitet die Klinik in Kiel. „Ich bleibe“, sagt Lind. Viele danken ihr."
COUPLE = "Ida holte Ole am Hafen ab. Dann gingen sie essen."


def plain(doc):
    return [entity.to_dict() for entity in doc._.anaphora_entities]


def test_attributes(resolve_all):
    doc = resolve_all(CLINIC)
    eva, kiel = doc._.anaphora_entities
    assert entities(doc) == [["Eva Lind", "Ich", "Lind", "ihr"], ["Kiel"]]
    assert [link.kind for link in doc._.anaphora] == ["speaker", "name", "personal"]
    assert doc[0]._.anaphora_entity == doc[-2]._.anaphora_entity == eva
    assert (doc[6]._.anaphora_entity, doc[2]._.anaphora_entity) == (kiel, None)
    assert doc._.anaphora_chains == [list(eva.mentions)]
    assert json.loads(json.dumps(eva.to_dict())) == {
        "id": 0,
        "name": "Eva Lind",
        "label": "Eva Lind",
        "type": "person",
        "mentions": [[0, 8], [37, 40], [55, 59], [74, 77]],
        "gender": "feminine",
        "number": "singular",
        "members": [],
    }
    told = doc[-2]._.anaphora.to_dict()
    assert (told["pronoun"], told["antecedent"], told["entity"], told["entity_id"]) == (
        [74, 77],
        [55, 59],
        "Eva Lind",
        0,
    )
    with pytest.raises(dataclasses.FrozenInstanceError):
        eva.id = 1


def test_by_default_only_third_person_pronouns_are_linked(nlp):
    assert entities(nlp(CLINIC)) == [["Eva Lind", "Lind", "ihr"]]
    with pytest.raises(AnasampleError, match='only with mentions="all"'):
        resolver(pronouns=["speaker"])
    with pytest.raises(AnasampleError, match="Choose from: pronouns, all"):
        resolver(mentions="nouns")


def test_a_token_has_the_entity_of_its_innermost_mention(nlp):
    doc = nlp("Die Ärztin parkt ihren Wagen. Er ist alt.")
    assert [token._.anaphora_entity.name.text for token in doc[3:5]] == ["Die Ärztin", "ihren Wagen"]


@pytest.mark.parametrize("mentions", ["pronouns", "all"])
def test_a_group_named_apart(parser, mentions):
    doc = resolver(mentions=mentions)(parser(COUPLE))
    group = doc[-3]._.anaphora_entity
    assert (doc[-3]._.antecedent, group.name, group.number) == (None, None, "plural")
    assert [doc._.anaphora_entities[member].name.text for member in group.members] == ["Ida", "Ole"]


def test_a_model_for_pronouns_alone_has_entities_too(parser):
    assert entities(resolver(model="paper", mentions="all")(parser(f"Kiel wächst. {TEXT}"))) == [
        ["Kiel"],
        ["Die Ärztin", "ihren", "Sie"],
    ]


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: Doc(spacy.blank("de").vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(Doc(spacy.blank("de").vocab).from_bytes(doc.to_bytes()))),
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)),
        lambda doc: doc[:].as_doc(copy_user_data=True),
        merge_entities,
    ],
    ids=["bytes", "pickle", "plain DocBin", "as_doc", "merge"],
)
def test_entities_survive(resolve_all, copy):
    doc, copied = resolve_all(f"{CLINIC} {COUPLE}"), copy(resolve_all(f"{CLINIC} {COUPLE}"))
    assert copied._.anaphora_resolved
    assert (plain(copied), everything(copied)[2:]) == (plain(doc), everything(doc)[2:])


def test_joined_docs_keep_their_entities_apart(resolve_all):
    one = resolve_all(COUPLE)
    joined = Doc.from_docs([one, one])
    assert entities(joined) == entities(one) * 2
    assert [entity.members for entity in joined._.anaphora_entities if entity.members] == [(0, 1), (3, 4)]


def test_a_cut_doc_keeps_what_lies_in_it(resolve_all):
    (entity,) = resolve_all(CLINIC)[8:].as_doc(copy_user_data=True)._.anaphora_entities
    assert ([span.text for span in entity.mentions], entity.name.text) == (["Ich", "Lind", "ihr"], "Lind")


def test_no_links_is_not_never_run(nlp, parser):
    doc = nlp("Es regnet.")
    assert (links(doc), doc._.anaphora_resolved, parser("Es regnet.")._.anaphora_resolved) == (
        [],
        True,
        False,
    )


def through_docbin(doc, **options):
    return next(DocBin().from_bytes(DocBin(docs=[doc], **options).to_bytes()).get_docs(doc.vocab))


@pytest.mark.parametrize(
    "lose",
    [
        lambda doc: Doc.from_docs([through_docbin(doc), through_docbin(doc)]),
        lambda doc: Doc.from_docs([doc, through_docbin(doc)], exclude=["tensor"]),
        lambda doc: Doc.from_docs([through_docbin(doc), doc], exclude=["tensor"]),
        lambda doc: Doc.from_docs([doc, through_docbin(doc), doc], exclude=["tensor"]),
        lambda doc: through_docbin(Doc.from_docs([doc, doc])),
        lambda doc: Doc.from_docs([doc, doc], exclude=["user_data"]),
        lambda doc: Doc(doc.vocab).from_json(doc.to_json()),
    ],
    ids=["both parts", "last part", "first part", "middle part", "joined first", "no user data", "JSON"],
)
def test_a_doc_that_lost_links_is_not_resolved_until_it_is_run_again(nlp, lose):
    doc = lose(nlp(TEXT))
    assert len(links(doc)) < 2 * doc.text.count(TEXT)
    assert not doc._.anaphora_resolved
    assert resolver()(doc)._.anaphora_resolved


def test_joined_and_cut_docs_that_kept_their_links_are_resolved(nlp):
    parts = [through_docbin(nlp(text), store_user_data=True) for text in (TEXT, "", "Es regnet.\n", TEXT)]
    joined = through_docbin(Doc.from_docs(parts), store_user_data=True)
    assert links(joined) == links(parts[0]) * 2
    assert joined._.anaphora_resolved
    assert parts[1]._.anaphora_resolved
    assert joined[3:-3].as_doc(copy_user_data=True)._.anaphora_resolved


def test_tokens_share_their_entity_until_the_doc_changes(resolve_all):
    doc = resolve_all(CLINIC)
    assert doc[0]._.anaphora_entity is doc[-2]._.anaphora_entity
    assert doc.copy()[0]._.anaphora_entity.name.doc is not doc
    merge_entities(doc)
    assert doc[0]._.anaphora_entity == doc._.anaphora_entities[0]
    assert len(doc[0]._.anaphora_entity.name) == 1
    assert resolver(threshold=1.0)(doc)[-2]._.anaphora_entity is None


def test_reading_entities_keeps_no_doc_alive(resolve_all):
    doc = resolve_all(CLINIC)
    assert doc[0]._.anaphora_entity
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None


def test_an_antecedent_cannot_be_assigned(nlp):
    doc = nlp(TEXT)
    with pytest.raises(AnasampleError, match="read-only"):
        doc[6]._.antecedent = doc[3:5]


def test_span_groups_are_refused_before_a_merge():
    nlp = spacy.blank("de")
    component = nlp.add_pipe("anaphora_resolver", config={"span_prefix": "chain"})
    nlp.add_pipe("merge_entities")
    with pytest.raises(AnasampleError, match="Put it before anaphora_resolver"):
        component(nlp.make_doc(""))
