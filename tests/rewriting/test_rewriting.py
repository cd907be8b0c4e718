"""Rewriting through the real pipeline."""

import pytest
import spacy
from helpers import resolver
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_anasample.errors import AnasampleError
from spacy_anasample.grammar.agreement import FEMININE, MASCULINE, NEUTER, PLURAL
from spacy_anasample.rewriting.declension import Case, adjectival_stem, base_form, inflected_noun
from spacy_anasample.rewriting.descriptions import in_place_of_description
from spacy_anasample.rewriting.sureness import Way
from spacy_anasample.rewriting.wording import NounPhrase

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
    ("Das Werk in Ulm schließt. Es ist zu klein.", "Das Werk in Ulm ist zu klein."),
    ("Die Lang & Kurz GmbH wächst. Sie sucht Leute.", "Die Lang & Kurz GmbH sucht Leute."),
    ("Ein Alleinerziehender hat wenig Zeit. Oft ist er müde.", "Oft ist der Alleinerziehende müde."),
    ("Die Gründerin und Chefin Ute Kranz spricht. Wir danken ihr.", "Wir danken Ute Kranz."),
    (
        "Ole Kranz war Arzt. Mit seinem Bruder baute er ein Haus.",
        "Mit seinem Bruder baute Ole Kranz ein Haus.",
    ),
    ("Die Schwestern leben in Ulm. Dort lehren sie beide.", "Dort lehren die Schwestern beide."),
    ("Wir sahen die Demonstranten. Dann riefen sie laut.", "Dann riefen die Demonstranten laut."),
    ("Die Firma wächst. Ihr Umsatz steigt.", "Der Umsatz der Firma steigt."),
    ("Die Maschinen sind alt. Sie werden ersetzt.", "Die Maschinen werden ersetzt."),
    ("Ole kam spät. „Er lügt“, hatte man über ihn gesagt.", "„Er lügt“, hatte man über Ole gesagt."),
]
UNCHANGED = [
    "Der Maler, der dort steht, freut sich über seinen Preis.",
    "Wegen ihres Alters fährt die Lokomotive nur selten.",
    "Das Zelt stand. Es schneite die ganze Nacht.",
    "Die Kunden warten. Ich helfe Ihnen gleich.",
    "Das Team jubelte. Sie hatten gewonnen.",
    "Kein Gast kam. Er hätte gefroren.",
    "Das Buch war neu. Ich gab es dir.",
    "Die Lieferung ist unterwegs. Ihre Rechnung liegt bei.",
    "Die Tropfen wirken schnell. Sie sollten keinen Wein trinken.",
    "Die Unterlagen sind da. Sie erhalten morgen Bescheid.",
    "Bitte prüfen Sie die Kabel. Sie sind dafür zuständig.",
    "Ute Kranz ist Sängerin. Das Lied »Sie tanzt allein« wurde ein Hit.",
    "Ole Kranz ist Autor. Der Roman Er ging fort erschien 2001.",
    "Die Hälfte der Mitarbeiter streikt. Sie fordern mehr Lohn.",
    "Viele Eltern protestierten. Sie forderten mehr Geld.",
    "Kunden, die bar zahlen, erhalten Rabatt. Oft sparen sie viel.",
    "Kolbs Onkel Jan war Wirt. Seine Eltern hat Kolb nie erwähnt.",
    "Der Nutzer meldet sich an. Sein/ihr Passwort ist geheim.",
    "„Meine Tante kommt“, sagte Ole. Sie wohnt in Kiel.",
]
FIRM = "Die Talwerk AG baut Pumpen."
# A sentence with a description in braces, and what takes its place.
NAMED = [
    ("{Das Unternehmen} wächst.", "die Talwerk AG"),
    ("Wir danken {dem Unternehmen}.", "der Talwerk AG"),
    ("Der Gewinn {des Unternehmens} steigt.", "der Talwerk AG"),
    ("Im {Unternehmen} arbeiten 300 Leute.", "Unternehmen Talwerk AG"),
    ("{Das junge Unternehmen} wächst.", "Das junge Unternehmen Talwerk AG"),
    ("{Das Unternehmen}, das Pumpen baut, wächst.", None),
]


@pytest.fixture(scope="module")
def nlp():
    """With no threshold, so that a pronoun stays by a rule and not by a model's doubt."""
    pipeline = spacy.load("de_core_news_md")
    pipeline.add_pipe("anaphora_resolver", config={"rewrite_threshold": 0.0})
    return pipeline


@pytest.fixture(scope="module")
def naming(parser):
    component = resolver(mentions="all", rewrite_threshold=0.0)
    return lambda text: component(parser(text))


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


def test_the_threshold_travels_with_each_part_of_a_joined_doc(nlp, parser):
    text = "Greta kam heim. Sie aß."
    strict = resolver(rewrite_threshold=1.0)(parser(text))
    assert strict._.anaphora_rewritten == text
    stored = Doc(nlp.vocab).from_bytes(strict.to_bytes())
    assert Doc.from_docs([stored, nlp(text)])._.anaphora_rewritten == f"{text} Greta kam heim. Greta aß."
    with pytest.raises(AnasampleError, match="rewrite_threshold must lie between 0 and 1"):
        resolver(rewrite_threshold=1.5)


def test_the_command_takes_the_threshold(run):
    arguments = ("resolve", "--text", "Greta kam. Sie aß.", "--rewrite", "--rewrite-threshold")
    assert [run(*arguments, value).stdout for value in (0, 1)] == [
        "Greta kam. Greta aß.\n",
        "Greta kam. Sie aß.\n",
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_tidy_and_untidy_docs_are_rewritten_after_joining(nlp, order):
    docs = [nlp("Greta kam heim. Sie aß."), nlp("Der Gärt-\nner kam. Er fror.")][::order]
    assert [new.text for new in Doc.from_docs(docs)._.anaphora_replacements] == ["Greta", "Der Gärtner"][
        ::order
    ]


def test_a_weak_link_on_the_way_or_a_long_distance_makes_a_name_less_sure():
    way = Way(0.95, 0.95, "personal", to_name=True)
    assert way._replace(product=0.5).sureness() < way.sureness()
    assert way._replace(sentences=3).sureness() < way.sureness()


@pytest.mark.parametrize(("marked", "new"), NAMED)
def test_a_name_takes_the_place_of_a_description(parser, marked, new):
    doc = parser(marked.replace("{", "").replace("}", ""))
    description = doc.char_span(marked.index("{"), marked.index("}") - 1)
    name = NounPhrase(FEMININE, (), "Talwerk", tail=" AG")
    edit = in_place_of_description(description, name, keeps_noun=False)
    assert (edit and edit.text) == new


def test_a_description_stays_before_the_name_where_a_pronoun_agrees_with_it(naming):
    doc = naming(f"{FIRM} Das Unternehmen steigert seinen Gewinn.")
    assert doc._.anaphora_rewritten == f"{FIRM} Das Unternehmen Talwerk AG steigert seinen Gewinn."


def test_a_pronoun_after_a_description_becomes_the_name(naming):
    doc = naming(f"{FIRM} Das Unternehmen wächst. Es baut neu.")
    _, second, third = doc.sents
    assert third._.anaphora_rewritten == "Die Talwerk AG baut neu."
    assert doc[second.start :]._.anaphora_rewritten == "Das Unternehmen Talwerk AG wächst. Es baut neu."
    assert doc[:]._.anaphora_rewritten == doc.text


def test_what_still_points_out_of_a_chunk(nlp, parser):
    def unresolved(chunk):
        return [span.text for span in chunk._.anaphora_unresolved]

    doc = nlp("Greta zog nach Ulm. Dort lehrt sie. Dies freut uns. Es regnet oft.")
    assert [unresolved(sentence) for sentence in doc.sents] == [[], ["Dort"], ["Dies"], []]
    assert unresolved(doc[:]) == []
    strict = resolver(mentions="all", rewrite_threshold=1.0)
    doc = strict(parser(f"{FIRM} Das Unternehmen wächst. Es baut neu."))
    assert [unresolved(sentence) for sentence in doc.sents] == [[], ["Das Unternehmen"], ["Es"]]
    assert unresolved(doc[:]) == []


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
