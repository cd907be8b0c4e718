"""Kinds of case through the real pipeline: `[antecedent]` and `{pronoun}`. None is in the training data."""

import re

import pytest

CASES = {
    "gender": "[Der Kessel] steht auf der Platte. {Er} pfeift.",
    "feminine object": "[Die Pilotin] stieg aus. Alle begrüßten {sie}.",
    "referring es": "[Das Theater] feiert Jubiläum. {Es} zeigt drei Premieren.",
    "plural": "[Die Wanderer] rasten am Bach. Ein Bauer bringt {ihnen} Milch.",
    "through a pronoun": "[Greta] stand auf. Sie gähnte. {Sie} kochte Kaffee.",
    "possessive by stem": "[Der Geiger] stimmt {seine} Geige.",
    "possessive of an object": "Die Gäste lobten [den Koch] für {seine} Suppe.",
    "natural gender": "[Das Fräulein] nickte. {Sie} war einverstanden.",
    "coordination": "[Ida und Ole] wandern. {Sie} lieben die Berge.",
    "conjunct": "[Ole] und {seine} Schwester wandern.",
    "inclusive plural": "[Die Mieter:innen] klagen. {Sie} wollen Ruhe.",
    "inclusive plural with a star": "[Die Mieter*innen] klagen. {Sie} wollen Ruhe.",
    "reflexive before its binder": "Gestern hat {sich} [der Fahrer] verletzt.",
    "co-argument": "[Der Briefträger] klingelte. Der Nachbar grüßte {ihn}.",
    "relative": "Wir trafen den Sohn [der Wirtin], {die} den Hof geerbt hatte.",
    "relative genitive": "[Der Bauer], {dessen} Scheune brannte, ist versichert.",
    "welcher": "[Der Zug], {welcher} um acht fährt, ist voll.",
    "demonstrative": "Die Ärztin rief [den Pfleger]. {Dieser} kam sofort.",
    "possessive after a demonstrative": "Der Wirt rief [den Knecht]. Dieser holte {seinen} Mantel.",
    "announced clause": "Das Praktische an [dem Regal] ist, dass {es} in jede Ecke passt.",
    "cataphor": "Trotz {ihres} Alters fährt [die Lokomotive] noch jeden Tag.",
    "genitive in the span": "[Die Leiterin des Archivs] geht in Rente. {Sie} freut sich darauf.",
    "relative clause outside the span": "[Der Turm], der 1880 gebaut wurde, wankt. {Er} wird gestützt.",
    "article, no relative": "Der Wind weht, {die} Blätter fallen.",
    "weather es": "Das Zelt stand. {Es} schneite die ganze Nacht.",
    "es gibt": "Das Hotel ist neu. {Es} gibt dort eine Sauna.",
    "correlate es": "Das Auto ist alt. {Es} ist klar, dass wir sparen müssen.",
    "polite": "Die Akten fehlen. Haben {Sie} nachgesehen?",
    "polite dative": "Die Kunden warten. Ich helfe {Ihnen} gleich.",
    "second person": "Die Lehrerin ruft: Seid {ihr} fertig?",
    "the verb sein": "Der Weg muss kurz {sein}.",
    "nothing before": "{Sie} lachte.",
    "heading": "Ida Stern\n\nSie führt die Kasse.\n\n[Greta Ohm]\n\n{Sie} pflegt den Garten.",
    "polite at the start": "Wir haben die Lieferung verschickt. {Ihr} Konto belasten wir morgen.",
    "main subject before a noun": "{Er} hoffte, dass sein Onkel bald käme.",
    "object of its own group": "Ida und Ole kamen herein. Sie grüßten {ihn}.",
    "line break": "[Der Schaffner] prüfte am Abend\r\nalle Karten. {Er} war müde.",
    "decomposed umlaut": "[Die Ga\u0308rtnerin] gießt den Rasen. {Sie} singt.",
}


@pytest.mark.parametrize("marked", CASES.values(), ids=CASES)
def test_case(nlp, marked):
    doc = nlp(re.sub(r"[][{}]", "", marked))
    offset = re.sub(r"[][]", "", marked).index("{")
    found = next(token for token in doc if token.idx == offset)._.antecedent
    expected = re.search(r"\[(.*)\]", marked)
    assert (found and found.text) == (expected and expected[1])


def test_the_entity_is_the_fullest_name(nlp):
    doc = nlp("Eva Lindner leitet die Klinik. Lindner stammt aus Kiel. Sie segelt gern.")
    (link,) = doc._.anaphora
    assert (link.antecedent.text, link.entity.text) == ("Lindner", "Eva Lindner")
    assert [span.text for span in doc._.anaphora_chains[0]] == ["Eva Lindner", "Lindner", "Sie"]


def test_a_pronoun_is_the_antecedent_only_where_the_entity_has_no_noun(nlp):
    doc = nlp("Er kam spät. Er setzte sich.")
    assert [(link.pronoun.i, link.antecedent.text) for link in doc._.anaphora] == [(4, "Er"), (6, "Er")]


def test_without_named_entities(nlp):
    doc = nlp("Eva Lindner leitet die Klinik. Lindner stammt aus Kiel. Sie segelt gern.", disable=["ner"])
    assert doc._.anaphora[0].entity.text == "Eva Lindner"


def test_a_known_first_name_settles_the_gender_of_the_surname(nlp):
    doc = nlp("Eva Lindner fragt den Notar. Lindner braucht seine Unterschrift.")
    assert doc._.anaphora[0].antecedent.text == "den Notar"
