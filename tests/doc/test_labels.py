"""The labels and types of entities."""

import pytest

from spacy_anasample.decoding.resolution import Cluster
from spacy_anasample.doc.descriptions import describe
from spacy_anasample.grammar.agreement import ANY
from spacy_anasample.grammar.markables import Markables


@pytest.mark.parametrize(
    ("text", "label", "kind"),
    [
        ("Er floh mit [seinem Auto].", "Auto", "other"),
        ("Wir spielen mit [den Kindern].", "Kinder", "person"),
        ("Das ist die Tür [des alten Hauses].", "Haus", None),
        ("Wir danken [dem Präsidenten].", "Präsident", "person"),
        ("Kommen Sie, [liebe Frau Kolb].", "Frau Kolb", "person"),
        ("Wir trafen [Herrn Vogel].", "Herr Vogel", "person"),
        ("[Herr von Arnstedt] kam.", "Herr von Arnstedt", "person"),
        ("Wir trafen [Rektorin Dr. Eva Lind].", "Eva Lind", "person"),
        ("Wir lasen [Paul Roths] neues Buch.", "Paul Roth", "person"),
        ("„Bleibst du?“, fragte [Jan.]", "Jan", "person"),
        ("Sie rief: [›Lene], komm!‹", "Lene", "person"),
        ("Der Chef [der Rheintal AG] geht.", "Rheintal AG", "organisation"),
        ("Sie sprach im [Europäischen Parlament].", "Europäisches Parlament", "organisation"),
        ("Er kam aus [der Sächsischen Schweiz].", "Sächsische Schweiz", "place"),
        ("Wir danken [Ole, Ida und Paul].", "Ole, Ida und Paul", "person"),
        ("[Er] kam spät.", None, "other"),
    ],
)
def test_a_mention_in_its_dictionary_form(parser, text, label, kind):
    m = Markables([parser(text.replace("[", "").replace("]", ""))], full=True)
    (row,) = (row for row in range(len(m)) if f"[{m.span(row).text}]" in text)
    (found,) = describe(m, [Cluster([row], row, ANY, [])])
    assert found == (label, kind or found.type)


def test_a_stray_mention_does_not_rename_an_entity(parser):
    m = Markables([parser("Frau Kolb kam. Frau Kolb aß. Frau Kolb ging. Wir danken Ida Moll.")], full=True)
    rows = sorted(m.bearers)
    assert describe(m, [Cluster(rows, rows[-1], ANY, [])]) == [("Frau Kolb", "person")]


def test_a_plain_mention_names_the_entity(resolve_all):
    (lene,) = resolve_all("Man rief: ›Lene, komm!‹ Dann kam Lene.")._.anaphora_entities
    assert (lene.mentions[0].text, lene.name.text) == ("›Lene", "Lene")


def test_an_entity_has_its_fullest_name(resolve_all):
    doc = resolve_all("Linds Werk wächst. Eva Lind lobt die Badischen Glaswerke (BGW). BGW dankt Frau Lind.")
    assert {"Eva Lind", "Badische Glaswerke"} <= {entity.label for entity in doc._.anaphora_entities}
