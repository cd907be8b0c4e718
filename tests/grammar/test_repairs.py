"""The pipeline's typical mistakes, on hand-built parses that have them."""

import pytest
from helpers import built, links, resolver
from spacy.tokens import Doc, Span

from spacy_anasample import AnasampleError
from spacy_anasample.grammar.agreement import FEMININE, MASCULINE
from spacy_anasample.grammar.clauses import Function
from spacy_anasample.grammar.markables import Markables


def roles(doc):
    m = Markables([built(doc) if isinstance(doc, str) else doc])
    return {m.span(row).text: Function(m.function[row]).name for row in range(len(m))}


def test_a_span_never_crosses_a_blank_line():
    words, tags = ["Die", "Jugend", "\n\n", "Kleist", "reiste"], ["ART", "NN", "_SP", "NE", "VVFIN"]
    doc = Doc(
        built("a/NN/ROOT/0").vocab,
        words,
        tags=tags,
        heads=[1, 4, 1, 1, 4],
        deps=["nk", "sb", "dep", "nk", "ROOT"],
    )
    assert roles(doc) == {"Die Jugend": "FRAGMENT", "Kleist": "SUBJECT"}


def test_a_span_never_crosses_a_speakers_label():
    assert list(roles("Weber/NE/pnc/2 :/$./punct/1 Lind/NE/sb/1 kommt/VVFIN/ROOT/0")) == ["Weber", "Lind"]


def test_a_subject_before_a_bracket_is_found_again():
    parse = (
        "Ida/NE/pnc/1 Moll/NE/ROOT/0 (/$(/punct/-1 1880/CARD/ROOT/0 )/$(/punct/-1 "
        "war/VAFIN/ROOT/0//sein eine/ART/nk/1 Malerin/NN/sb/-2/fs"
    )
    assert roles(parse) == {"Ida Moll": "SUBJECT", "eine Malerin": "PREDICATE"}


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Ida/NE/sb/1 lobt/VVFIN/ROOT/0 Ole/NE/sb/-1", {"Ida": "SUBJECT", "Ole": "ACCUSATIVE"}),
        ("Ida/NE/sb/1 lobt/VVFIN/ROOT/0 er/PPER/sb/-1", {"Ida": "ACCUSATIVE", "er": "SUBJECT"}),
        ("Die/ART/sb/1 lachen/VVFIN/ROOT/0", {"Die": "SUBJECT"}),
        ("Pauls/NE/pnc/1 Arm/NE/ROOT/0", {"Pauls Arm": "FRAGMENT"}),
        ("Pauls/NN/ROOT/0 Arm/NN/nk/-1", {"Pauls": "GENITIVE", "Pauls Arm": "FRAGMENT"}),
        ("Fahrt/VVIMP/ROOT/0 in/APPR/mo/-1 Richtung/NN/nk/-1 Gera/NE/nk/-1", {"Gera": "ADVERBIAL"}),
    ],
)
def test_roles(description, expected):
    assert roles(description) == expected


def test_forms_for_any_gender():
    doc = built("Jede*r/NE/pnc/1 Mieter*in/NE/sb/1 putzt/VVFIN/ROOT/0 ihre*seine/NE/nk/1 Treppe/NN/oa/-2/fs")
    assert links(resolver()(doc)) == [("ihre*seine", "Jede*r Mieter*in")]


@pytest.mark.parametrize(
    "description",
    [
        "Man/PIS/sb/1/s irrt/VVFIN/ROOT/0 sich/PRF/oa/-1",
        "Es/PPER/sb/1/ns dreht/VVFIN/ROOT/0//drehen sich/PRF/oa/-1 um/APPR/op/-2 Geld/NN/nk/-1/ns",
        "Ole/NE/sb/1/ms ging/VVFIN/ROOT/0 Man/PIS/sb/1/s soll/VMFIN/ROOT/0 "
        "sein/PPOSAT/nk/1 Wort/NN/oa/1/ns halten/VVINF/oc/-3",
    ],
)
def test_man_and_an_empty_es_are_no_entities(description):
    assert links(resolver()(built(description))) == []


def test_a_husband_and_his_wife_are_two():
    names = [
        "Kolb/NE/ROOT/0",
        "Frau/NN/ROOT/0 Kolb/NE/nk/-1",
        "die/ART/nk/1 Kolb/NE/ROOT/0",
        "Herr/NN/ROOT/0 Kolb/NE/nk/-1",
    ]
    m = Markables([built(" ".join([*names, names[0]]))])
    assert m.identity.tolist() == [0, 1, 1, 0, 0]
    assert (m.bearers[0].gender, m.bearers[1].gender) == (MASCULINE, FEMININE)


def test_a_full_name_joins_a_first_name_and_a_surname():
    doc = built("Kurt/NE/ROOT/0 Ahl/NE/ROOT/0 Kurt/NE/ROOT/0 von/APPR/mnr/-1 Ahl/NE/nk/-1 Ahl/NE/ROOT/0")
    doc.set_ents([Span(doc, start, end, "PER") for start, end in [(0, 1), (1, 2), (2, 5), (5, 6)]])
    assert Markables([doc]).identity.tolist() == [0] * 4


def test_universal_dependencies_are_refused():
    with pytest.raises(AnasampleError, match="Universal Dependencies"):
        resolver()(built("Er/PPER/nsubj/1/ms kam/VVFIN/ROOT/0"))
