"""Plays, whose turns open with the name of the speaker."""

import unicodedata

import pytest
from helpers import decoded, entities, links

from spacy_anasample.candidates.filters import Reason
from spacy_anasample.doc.cleaning import CleanText
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.grammar.repairs import repaired_parse
from spacy_anasample.grammar.turns import TurnKind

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
    return [" ".join(parse.words[first:end]) for first, end in parse.label_names.items()]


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
    assert len(m.parse.labels) == len(TURNS)
    assert (m.turn_kind[m.doc != 1] == TurnKind.NARRATION).all()
