"""Who speaks and who is addressed, through the real pipeline."""

import json

import pytest
from helpers import decoded, entities
from hypothesis import given
from hypothesis import strategies as st

from spacy_anasample.candidates.filters import Reason


def name(entity):
    return entity and entity.name and entity.name.text


def voices(doc):
    return [(name(q.speaker), name(q.addressee)) for q in doc._.anaphora_quotations]


def meant(doc, *words):
    return [name(token._.anaphora_entity) for token in doc if token.text in words]


def test_turns_alternate_in_both_directions(resolve_all):
    lines = ["»Hast du Zeit?«", "»Ich habe wenig«, sagte Bruno.", "»Ich warte«, sagte Greta.", "»Ich eile.«"]
    doc = resolve_all("\n\n".join(["Greta und Bruno standen im Flur.", *lines, "»Ich danke dir.«"]))
    assert voices(doc) == [("Greta", "Bruno"), ("Bruno", "Greta")] * 2 + [("Greta", "Bruno")]
    assert meant(doc, "du", "Ich", "dir") == ["Bruno", "Bruno", "Greta", "Bruno", "Greta", "Bruno"]


def test_a_speaker_is_an_entity_even_if_mentioned_once(resolve_all):
    doc = resolve_all("„Der Laden ist zu“, sagte eine Nachbarin.")
    (quotation,) = doc._.anaphora_quotations
    assert quotation.speaker in doc._.anaphora_entities
    assert quotation.to_dict() == {
        "span": [0, 18],
        "speaker": quotation.speaker.id,
        "addressee": None,
        "score": 0.95,
    }


def test_the_pronouns_alone_have_no_quotations(nlp):
    assert nlp("„Ich bleibe“, sagte Greta.")._.anaphora_quotations == []


def test_a_mail_has_its_sender_and_recipient_and_its_header_words_are_nobody(resolve_all):
    doc = resolve_all("Von: Greta Ohm\nAn: Bruno Feld\nCc: Ida Stern\n\nIch schicke Ihnen den Plan.")
    assert entities(doc) == [["Greta Ohm", "Ich"], ["Bruno Feld", "Ihnen"], ["Ida Stern"]]


def test_a_letter_has_its_greeting_and_its_signature(resolve_all):
    doc = resolve_all("Hallo Herr Feld,\n\nich danke Ihnen.\n\nViele Grüße\nGreta Ohm")
    assert meant(doc, "ich", "Ihnen") == ["Greta Ohm", "Herr Feld"]


def test_questions_and_answers_have_one_voice_each(resolve_all):
    first = "Frage: Frau Ohm, backen Sie noch?\nAntwort: Ich backe täglich."
    doc = resolve_all(f"{first}\nFrage: Darf ich kosten?\nAntwort: Ich bitte darum.")
    assert entities(doc) == [["Frau Ohm", "Sie", "Ich", "Ich"], ["ich"]]


@pytest.mark.parametrize(
    "text",
    [
        "Die Karte lag auf dem Tisch. »Ich verreise.«",
        "Das Wetter schlug um.\n\n»Ich friere.«",
        "»Ich komme nicht«, lautete die Nachricht.",
        "„Ich bedaure das“, teilte die Behörde mit.",
    ],
)
def test_no_thing_says_ich(resolve_all, text):
    assert meant(resolve_all(text), "Ich") == [None]


@pytest.mark.parametrize(
    "speaker", ["Kalvex-Chefin Greta Ohm", "ein Sprecher der Kalvex AG", "die Kalvex AG", "Greta Ohm"]
)
def test_a_firms_wir(resolve_all, speaker):
    doc = resolve_all(f"Die Kalvex AG baut Öfen. „Wir wachsen“, erklärte {speaker}.")
    assert meant(doc, "Wir") == [None if speaker == "Greta Ohm" else "Die Kalvex AG"]


def test_a_first_person_is_no_antecedent_of_a_third(parser):
    resolution = decoded("chains", parser("Ich kam. Er ging."), {(1, 0): 0.99})
    assert (resolution.links, resolution.vetoes) == ([], {(1, 0): Reason.PERSON})


def test_whoever_is_talked_of_is_hardly_the_speaker(parser):
    doc = parser("Der Koch stand am Herd. Bruno rief: „Er lügt!“")
    (link,) = decoded("chains", doc, {(3, 0): 0.3, (3, 2): 0.7}).links
    assert link.antecedent == 0


def test_whoever_acts_before_a_quotation_is_hardly_called_in_it(parser):
    doc = parser("Der Nachbar seufzte. „Ich warte nicht, Paul.“")
    assert decoded("chains", doc, {(2, 0): 0.6, (2, 2): 0.4}).links == []


@pytest.mark.parametrize(("other", "is_joined"), [("Ida", False), ("Ida Stern", False), ("Frau Ohm", True)])
def test_two_people_with_different_names_are_not_one(parser, other, is_joined):
    resolution = decoded("chains", parser(f"Greta kam spät. Dann ging {other} heim."), {(1, 0): 0.99})
    assert bool(resolution.links) == is_joined


PIECES = [
    *(
        "»Ich sehe dich«",
        "„Kommen Sie, Greta!“",
        "»Sie irren, mein Herr.«",
        ", sagte Bruno.",
        ", rief ich.",
        "„",
    ),
    *(
        "Greta lachte.",
        "Wir danken euch.",
        "\n\n",
        "\nIda: Setz dich, Bruno!",
        "\nFrage: Und Sie?",
        "Er freut sich.",
    ),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_each_mention_has_one_entity_and_nobody_addresses_themselves(resolve_all, pieces):
    doc = resolve_all(" ".join(pieces))
    mentions = [(span.start, span.end) for entity in doc._.anaphora_entities for span in entity.mentions]
    assert len(mentions) == len(set(mentions))
    assert all(q.speaker is None or q.speaker != q.addressee for q in doc._.anaphora_quotations)
    for link in doc._.anaphora:
        assert link.antecedent in link.pronoun._.anaphora_entity.mentions


def test_evaluate_scores_the_speakers_of_a_corpus(run, tmp_path):
    text = "„Ich gehe“, sagte Greta. Das Lied „Abend“ endete. „Ich auch“, sagte Bruno. Er lachte."

    def at(word):
        return {"head": [text.index(word), text.index(word) + len(word)]}

    speakers = {"„Ich gehe": at("Greta"), "„Abend": None, "„Ich auch": at("Greta")}
    quotations = [{"opening": text.index(words), "speaker": who} for words, who in speakers.items()]
    record = {"text": text, "chains": [[at("Bruno"), at("Er")]], "quotations": quotations}
    (tmp_path / "c.jsonl").write_text(json.dumps(record), "utf-8")
    report = json.loads(run("evaluate", tmp_path / "c.jsonl", "--mentions", "all", "--json").stdout)
    assert [report["speakers"][key] for key in ("gold", "made", "right")] == [2, 2, 1]
    (tmp_path / "c.jsonl").write_text(
        json.dumps(record | {"quotations": [{"opening": 999, "speaker": None}]})
    )
    assert "line 1" in run("evaluate", tmp_path / "c.jsonl", status=1).stderr
