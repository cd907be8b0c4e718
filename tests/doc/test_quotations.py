"""Quotations, through all that links survive."""

import pickle

import pytest
import spacy
from helpers import records
from spacy.pipeline.functions import merge_entities
from spacy.tokens import Doc, DocBin

TALK = "Ole Berg kam. „Kommst du, Eva?“, fragte Ole Berg.\n\n„Ich lese gerade“, sagte Eva Lind."
SPOKEN = [("„Kommst du, Eva?“", "Ole Berg"), ("„Ich lese gerade“", "Eva Lind")]


def spoken(doc):
    return [(q.span.text, q.speaker and q.speaker.label) for q in doc._.anaphora_quotations]


def told(doc):
    return [found.to_dict() for found in (*doc._.anaphora_quotations, *doc._.anaphora_entities)]


def through_docbin(doc, **options):
    return next(DocBin().from_bytes(DocBin(docs=[doc], **options).to_bytes()).get_docs(doc.vocab))


def as_bytes(doc):
    return Doc(spacy.blank("de").vocab).from_bytes(doc.to_bytes())


@pytest.mark.parametrize(
    "copy",
    [
        as_bytes,
        lambda doc: pickle.loads(pickle.dumps(as_bytes(doc))),
        through_docbin,
        lambda doc: through_docbin(doc, store_user_data=True),
        lambda doc: merge_entities(doc.copy()),
    ],
    ids=["bytes", "pickle", "DocBin", "DocBin with user data", "merged tokens"],
)
def test_quotations_and_labels_survive(resolve_all, copy):
    doc = resolve_all(TALK)
    assert spoken(copied := copy(doc)) == SPOKEN
    assert told(copied)[:2] == told(doc)[:2]


def test_joining_and_cutting(resolve_all):
    doc = resolve_all(TALK)
    joined = Doc.from_docs([doc, doc])
    assert spoken(joined) == SPOKEN * 2
    assert len({quotation.speaker.id for quotation in joined._.anaphora_quotations}) == 4
    question, answer = (quotation.span for quotation in doc._.anaphora_quotations)
    assert spoken(doc[answer.start :].as_doc(copy_user_data=True)) == SPOKEN[1:]
    assert spoken(question.as_doc(copy_user_data=True)) == [(question.text, None)]


def test_another_run_replaces_them(resolve_all, nlp):
    assert nlp.get_pipe("anaphora_resolver")(resolve_all(TALK))._.anaphora_quotations == []


def test_jsonl_has_them_at_the_offsets_of_the_given_text(run, resolve_all):
    (record,) = records(run("resolve", "--text", TALK, "--mentions", "all", "--format", "jsonl").stdout)
    assert [*record["quotations"], *record["entities"]] == told(resolve_all(TALK))
    untidy = "  " + TALK.replace("kam. ", "kam.   ")
    (record,) = records(run("resolve", "--text", untidy, "--mentions", "all", "--format", "jsonl").stdout)
    assert [untidy[slice(*q["span"])] for q in record["quotations"]] == [text for text, _ in SPOKEN]


def test_the_voices_of_subtitles_speak(run, tmp_path):
    cues = ["00:01.000 --> 00:02.000\n<v Anna>Ich bin da.", "00:03.000 --> 00:04.000\n<v Ben>Ich auch."]
    (tmp_path / "a.vtt").write_text("\n\n".join(["WEBVTT", *cues]))
    (record,) = records(run("resolve", tmp_path, "--mentions", "all", "--format", "jsonl").stdout)
    assert [link["entity"] for link in record["links"]] == ["Anna", "Ben"]
    assert [record["entities"][q["speaker"]]["label"] for q in record["quotations"]] == ["Anna", "Ben"]
