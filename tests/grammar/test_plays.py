"""Plays, whose turns open with the name of the speaker."""

import unicodedata
from dataclasses import replace

import pytest
from helpers import decoded, entities, links

from spacy_anasample.candidates.filters import Reason
from spacy_anasample.candidates.pairs import filtered_pairs
from spacy_anasample.doc.cleaning import CleanText
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.grammar.repairs import repaired_parse
from spacy_anasample.grammar.turns import turns_of
from spacy_anasample.model.config import load_setup

TURNS = [
    ("Hanne", "", "Wo bleibt die Wirtin? Ich habe Durst."),
    ("Der Förster", " (legt seinen Hut ab)", "Ich weiß es nicht."),
    ("Hanne", "", "Hast du sie nicht gesehen?"),
    ("Der Förster", "", "Nein, ich komme aus dem Wald."),
]
LAYOUTS = {
    "capitals": lambda name, direction, speech: f"{name.upper()}{direction}. {speech}\n\n",
    "running text": lambda name, direction, speech: f"{name.upper()}{direction}. {speech} ",
    "own line": lambda name, direction, speech: f"{name.upper()}{direction}\n{speech}\n\n",
    "full stop": lambda name, direction, speech: f"{name}{direction}. {speech}\n",
    "colon": lambda name, direction, speech: f"{name}{direction}: {speech}\n\n",
}


def play(layout="capitals", turns=TURNS):
    return "".join(LAYOUTS[layout](*turn) for turn in turns).strip()


def headings(*docs):
    parse = repaired_parse(docs)
    return [" ".join(parse.words[first:end]) for first, end in parse.headings.items()]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_speaker_is_the_subject_of_a_direction_and_no_third_person_in_speech(nlp, parser, layout):
    assert headings(parser(play(layout))) == [name for name, _, _ in TURNS]
    found = {pronoun: antecedent.lower() for pronoun, antecedent in links(nlp(play(layout)))}
    assert (found["seinen"], found["sie"]) == ("der förster", "die wirtin")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("\n", "\0\n"),
        lambda text: text.replace("Hanne", "\x1b[1mHanne\x1b[0m"),
    ],
)
def test_turns_on_single_lines_stay_apart_in_untidy_text(spoil):
    assert CleanText(spoil(play("full stop"))).text == play("full stop").replace("\n", "\n\n")


def test_each_speaker_is_one_entity_with_the_persons_that_mean_it(resolve_all):
    assert entities(resolve_all(play())) == [
        ["HANNE", "Ich", "HANNE"],
        ["die Wirtin", "sie"],
        ["DER FÖRSTER", "seinen", "Ich", "du", "DER FÖRSTER", "ich"],
    ]


def test_two_speakers_are_never_joined(parser):
    doc = parser(play(turns=[(name, "", "Ich gehe.") for name in ("Der Wirt", "Brehm") * 2]))
    resolution = decoded("chains", doc, {(2, 0): 0.99})
    assert resolution.vetoes == {(2, 0): Reason.OTHER_NAME}


@pytest.mark.parametrize(
    ("layout", "antecedent"), [(play, "dem Wirt"), (lambda turns: turns[0][2], "den Hut")]
)
def test_a_pronoun_in_a_play_may_leave_the_doubtful_entity_of_the_last(parser, layout, antecedent):
    doc = parser(
        layout(turns=[("Hanne", "", "Ich gab dem Wirt den Hut. Wo ist er? Ich rufe ihn."), *TURNS[1:]])
    )
    rows = {
        doc[head].text: row for row, head in [*enumerate(Markables([doc], full=True).head.tolist())][::-1]
    }
    scores = {("er", "Hut"): 0.55, ("er", "Wirt"): 0.45, ("ihn", "er"): 0.9}
    resolution = decoded("chains", doc, {(rows[a], rows[b]): score for (a, b), score in scores.items()})
    found = {link.anaphor: resolution.markables.span(link.antecedent).text for link in resolution.links}
    assert (found[rows["er"]], found[rows["ihn"]]) == ("den Hut", antecedent)


def test_a_pronoun_reaches_further_in_a_play(parser):
    speech = "Die Wirtin fehlt." + " Ich warte." * 10 + " Ich suche sie."
    settings = replace(load_setup("default").pairs, kinds=["personal"])
    for text, is_reached in (
        (play(turns=[*TURNS[1::2] * 2, *[("Kurt", "", speech)] * 2]), True),
        (speech, False),
    ):
        pairs = filtered_pairs(m := Markables([parser(text)], full=True), settings, with_none=False)
        assert ("Die Wirtin" in [m.span(row).text for row in pairs.candidate]) == is_reached


def test_husband_and_wife_are_two_speakers(resolve_all):
    turns = [(name, "", "Ich gehe nicht.") for name in ("Brehm", "Frau Brehm") * 2]
    found = [
        [name for name in mentions if name != "Ich"] for mentions in entities(resolve_all(play(turns=turns)))
    ]
    assert found == [["BREHM"] * 2, ["FRAU BREHM"] * 2]


def test_rewriting_takes_a_name_in_capitals_and_inflects_nothing_in_them(nlp):
    turns = [("Hanne", "", "Ich warte. (Sie setzt sich.)"), ("Der Förster", "", "Ich auch. (Er trinkt.)")]
    rewritten = nlp(play(turns=TURNS + turns))._.anaphora_rewritten
    assert rewritten.endswith("(HANNE setzt sich.)\n\nDER FÖRSTER. Ich auch. (Er trinkt.)")


@pytest.mark.parametrize(
    "text",
    [
        "BERLIN. Wir bauen.\n\nBONN. Wir sparen.\n\nBERLIN. Wir warten.\n\nBONN. Wir zahlen.",
        "Montag. Ich las.\nDienstag. Ich schlief.\nMontag. Ich schrieb.\nDienstag. Ich ruhte.",
        "II. Ich kam an.\n\nIII. Ich blieb.\n\nII. Ich ging.\n\nIII. Ich schrieb.",
        "Ja. Ich will.\nNein. Ich nicht.\nJa. Du auch.\nNein. Wir nicht.",
        "MÜLLER. Der Bäcker starb.\n\nKOCH. „Ich backe“, hieß es.\n\nMÜLLER. Ein Brand.\n\nKOCH. Ein Fest.",
        "HANNE. Ich rede allein.\n\nHANNE. Ich rede weiter.",
        "Wir fragten bei der NATO. ARD und ZDF kamen zu uns. Wir mögen die NATO. ARD",
    ],
)
def test_what_only_looks_like_a_cast(parser, text):
    assert headings(parser(text)) == []


def test_a_play_ends_with_its_doc(parser):
    docs = [parser(text) for text in ("HANNE. Ich kam.", play() + " HANNE", "", "Sie lacht. HANNE.")]
    m = Markables(docs, full=True)
    turns = m.shared(turns_of)
    assert len(m.parse.headings) == len(TURNS)
    assert (m.in_play == (m.doc == 1)).all()
    assert (turns.heading[m.doc != 1] == -1).all()
    assert [m.span(row).text for row in turns.heading_after[turns.is_heading][:-1]] == [
        name.upper() for name, _, _ in TURNS[1:]
    ]
    assert turns.heading_before[turns.is_heading][0] == turns.heading_after[turns.is_heading][-1] == -1
