"""Rewriting through the real pipeline."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_anasample.grammar.agreement import MASCULINE, NEUTER, PLURAL
from spacy_anasample.rewriting.declension import Case, adjectival_stem, base_form, inflected_noun

REWRITTEN = [
    ("Der Pilot stieg aus. Wir winkten ihm.", "Wir winkten dem Piloten."),
    ("Ein neuer Kollege kam. Wir begrüßten ihn.", "Wir begrüßten den neuen Kollegen."),
    ("Wir folgten dem müden Touristen. Er hinkte.", "Der müde Tourist hinkte."),
    ("Ein Abgeordneter sprach. Niemand glaubte ihm.", "Niemand glaubte dem Abgeordneten."),
    ("Wir spielten mit den Hunden. Sie waren müde.", "Die Hunde waren müde."),
    ("Die Gäste kamen. Wir öffneten ihnen.", "Wir öffneten den Gästen."),
    ("Wir standen im Stall. Er war leer.", "Der Stall war leer."),
    ("Herr Kolb rief an. Wir dankten ihm.", "Wir dankten Herrn Kolb."),
    ("Der Wirt und die Köchin winken. Wir folgen ihnen.", "Wir folgen dem Wirt und der Köchin."),
    ("Greta kam heim. Ihr Mantel war nass.", "Gretas Mantel war nass."),
    ("Klaus kam heim. Sein Mantel war nass.", "Klaus’ Mantel war nass."),
    ("Greta kam heim. Wir spielten mit ihren jungen Katzen.", "Wir spielten mit Gretas jungen Katzen."),
    ("Greta kam heim. Ihre neuen Schuhe waren nass.", "Gretas neue Schuhe waren nass."),
    ("Der Maler kam. Sein neues Bild war fertig.", "Das neue Bild des Malers war fertig."),
    ("Greta sucht ihren Schlüssel. Er liegt im Flur.", "Gretas Schlüssel liegt im Flur."),
    ("Hedwig von Schlesien kam. Wir dankten ihr.", "Wir dankten Hedwig von Schlesien."),
    ("Wir sprachen mit den Lektoren. Sie lachten.", "Die Lektoren lachten."),
    ("Mein Onkel kam. Wir halfen ihm.", "Wir halfen meinem Onkel."),
    ("Ida holte Ole am Hafen ab. Dann gingen sie essen.", "Dann gingen Ida und Ole essen."),
    ("Der Maler kam. Er putzte seinen Pinsel.", "Der Maler putzte seinen Pinsel."),
]
UNCHANGED = [
    "Der Maler, der dort steht, freut sich über seinen Preis.",
    "Wegen ihres Alters fährt die Lokomotive nur selten.",
    "Das Zelt stand. Es schneite die ganze Nacht.",
    "Die Kunden warten. Ich helfe Ihnen gleich.",
    "Das Team jubelte. Sie hatten gewonnen.",
    "Kein Gast kam. Er hätte gefroren.",
    "Das Buch war neu. Ich gab es dir.",
]


@pytest.mark.parametrize(("text", "ending"), REWRITTEN)
def test_rewritten(nlp, text, ending):
    assert nlp(text)._.anaphora_rewritten == f"{text.partition('. ')[0]}. {ending}"


@pytest.mark.parametrize("text", UNCHANGED)
def test_left_alone(nlp, text):
    assert nlp(text)._.anaphora_rewritten == text


def test_a_chunk_names_each_entity_once(nlp):
    doc = nlp("Greta kam heim. Sie aß. Sie schlief.")
    assert doc._.anaphora_rewritten == "Greta kam heim. Greta aß. Greta schlief."
    assert doc[:]._.anaphora_rewritten == doc.text
    assert doc[4:]._.anaphora_rewritten == "Greta aß. Sie schlief."
    assert doc[4:]._.anaphora_replacements == [(16, 19, "Greta", 0)]


def test_an_unsure_link_is_not_rewritten(nlp):
    doc = nlp("Der Maler traf den Bäcker. Der Koch sah den Wirt. Wir grüßten ihn.")
    assert 0 < doc[-2]._.anaphora.score < 0.7
    assert doc._.anaphora_replacements == []


@pytest.mark.parametrize(
    ("noun", "gender", "forms"),
    [
        ("Bauer", MASCULINE, "Bauer Bauern Bauern Bauern"),
        ("Name", MASCULINE, "Name Namen Namen Namens"),
        ("Bundesrat", MASCULINE, "Bundesrat Bundesrat Bundesrat Bundesrates"),
        ("Ergebnis", NEUTER, "Ergebnis Ergebnis Ergebnis Ergebnisses"),
        ("Autos", PLURAL, "Autos Autos Autos Autos"),
        ("Häuser", PLURAL, "Häuser Häuser Häusern Häuser"),
    ],
)
def test_endings_of_nouns(noun, gender, forms):
    assert [inflected_noun(noun, gender, case) for case in Case] == forms.split()


def test_base_forms():
    assert [base_form(word, word, PLURAL, False) for word in ("Lehrern", "Frauen", "Eltern")] == [
        "Lehrer",
        "Frauen",
        "Eltern",
    ]
    assert [adjectival_stem(word) for word in ("Vorsitzender", "Beamten", "Junge", "Lehrer")] == [
        "Vorsitzend",
        "Beamt",
        None,
        None,
    ]


@given(
    st.lists(st.sampled_from([text for text, _ in REWRITTEN] + UNCHANGED), max_size=4),
    st.sampled_from([" ", "\n", "  "]),
)
def test_undoing_the_replacements_gives_the_text_back(nlp, texts, gap):
    doc = nlp(gap.join(texts))
    text = doc._.anaphora_rewritten
    for start, end, new, entity in doc._.anaphora_replacements:
        assert text[start : start + len(new)] == new
        assert any(span.start_char == start for span in doc._.anaphora_entities[entity].mentions)
        text = text[:start] + doc.text[start:end] + text[start + len(new) :]
    assert text == doc.text
