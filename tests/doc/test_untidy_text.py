"""Text as people save it gives the clean text's result, in Python too."""

import textwrap
import unicodedata

import pytest
from helpers import links
from hypothesis import given
from hypothesis import strategies as st

from spacy_anasample.doc.cleaning import CleanText, is_tidy, one_line

CLEAN = (
    "Die Bürgermeisterin öffnet am frühen Morgen das Rathaus. Sie grüßt den Gärtner. Er sucht seine Schere."
)
WRAPPED = textwrap.fill(CLEAN, 32)
UNTIDY = {
    "soft hyphens": CLEAN.replace("Bürger", "Bür\u00adger\u00ad").replace("seine", "sei\u00adne"),
    "hyphenation": CLEAN.replace("meister", "mei-\nster")
    .replace("seine", "sei-\r\nne")
    .replace("Gärtner", "Gärtn-\ner"),
    "page break": CLEAN.replace("meister", "mei-\n\n7\n\fster"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "no-break spaces": CLEAN.replace("Die ", "Die\u00a0").replace("Sie ", "Sie\u00a0"),
    "double spaces": CLEAN.replace(" ", "  "),
    "wrapped": WRAPPED,
    "Markdown": CLEAN.replace("Gärtner", "**Gärtner**").replace(
        "Rathaus", "[Rathaus](https://example.invalid)"
    ),
    "footnotes": CLEAN.replace("meisterin", "meisterin[1]").replace("Gärtner.", "Gärtner.²"),
    "colour codes and NUL": CLEAN.replace("Rathaus", "\x1b[32mRathaus\x1b[0m") + "\0",
    "quoted": textwrap.indent(WRAPPED, "> "),
    "quoted twice": textwrap.indent(WRAPPED, ">> ").replace("\n", "\r\n"),
}


def meaning(doc):
    told = [link.to_dict() for link in doc._.anaphora]
    found = [(one_line(doc.text[slice(*link["pronoun"])]), link["entity"], link["score"]) for link in told]
    return found, [entity.to_dict()["name"] for entity in doc._.anaphora_entities]


@pytest.mark.parametrize("text", UNTIDY.values(), ids=UNTIDY)
def test_untidy_text(nlp, text):
    doc, clean = nlp(text), nlp(CLEAN)
    assert doc.text == text
    assert meaning(doc) == meaning(clean)
    assert [new.text for new in doc._.anaphora_replacements] == ["Die Bürgermeisterin", "Der Gärtner"]
    assert CleanText(doc._.anaphora_rewritten).text == clean._.anaphora_rewritten


@pytest.mark.parametrize("mark", ["[1]", "¹", "[^a]"])
def test_a_mention_ends_before_a_footnote_mark(nlp, mark):
    doc = nlp(f"Ute Kranz{mark} leitet das Amt. Sie wohnt in Ulm.")
    assert links(doc) == [("Sie", "Ute Kranz")]
    assert len(doc.tensor) == len(doc)


def test_no_token_is_split_under_a_span_group(nlp):
    doc = nlp("Ute Kranz[1] leitet das Amt. Sie wohnt in Ulm.", disable=["anaphora_resolver"])
    doc.spans["places"] = [doc[-2:-1]]
    doc = nlp.get_pipe("anaphora_resolver")(doc)
    assert doc.spans["places"][0].text == "Ulm"
    assert doc._.anaphora[0].to_dict()["entity"] == "Ute Kranz"


def test_the_end_of_a_word_is_no_pronoun(nlp):
    assert links(nlp("Der Wirt lacht. Die Bau-\ner streiken.")) == []


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("Hallo Ida\nOle kommt gleich.", "Hallo Ida\n\nOle kommt gleich."),
        ("Liebe Ida,\nOle kommt gleich.", "Liebe Ida,\n\nOle kommt gleich."),
        ("Packliste:\n- ein Zelt\n- eine Lampe", "Packliste:\n\n- ein Zelt\n\n- eine Lampe"),
        ("Weber: Wer kam?\nKolb: Ole kam.", "Weber: Wer kam?\n\nKolb: Ole kam."),
        ("Am Abend kommt der\nFahrer.", "Am Abend kommt der Fahrer."),
        ("Gut.\n> Kommt Ole\n> heute noch?", "Gut.\n\nKommt Ole heute noch?"),
        ("Ein-\nund Ausgang in Baden-\nBaden", "Ein- und Ausgang in Baden-Baden"),
        ("drei > zwei", "drei > zwei"),
        ("Ein Kür-\nbis wiegt zwei-\nbis dreimal mehr.", "Ein Kürbis wiegt zwei- bis dreimal mehr."),
        ("Ole Kranz\tKiel", "Ole Kranz\n\nKiel"),
        ("Ole:\tWer kam?", "Ole: Wer kam?"),
        (
            "## Die *Pumpe*\nSie ist [**neu**][a].[^1]\n\n[a]: https://example.invalid",
            "Die Pumpe\n\nSie ist neu.",
        ),
        ("Starte `nginx` mit `er ist da`.\n\n```sh\nEr\n```\n\nGut.", "Starte nginx mit ….\n\nGut."),
        ("| Ole | Kiel |\n|---|---|\n| Ida | Ulm |", "Ole\n\nKiel\n\nIda\n\nUlm"),
        (
            "Leser*innen (* 1950) zahlen 3 * 4 für 9 m² in a_b_c.",
            "Leser*innen (* 1950) zahlen 3 * 4 für 9 m² in a_b_c.",
        ),
        ("Name " + "_" * 16_000, "Name " + "_" * 12),
    ],
    ids=range(16),
)
def test_line_breaks_and_marks(text, clean):
    assert CleanText(text).text == clean


@given(st.text("aB.,>*`# \t\r\n-\u00a0\u00ad\u0308", max_size=24))
def test_a_tidy_text_is_one_that_cleaning_leaves_alone(text):
    if is_tidy(text):
        assert CleanText(text).text == text.rstrip()
