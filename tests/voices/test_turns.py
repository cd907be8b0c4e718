"""Where the turns of a text are, and whom the text names as their speakers."""

import pytest

from spacy_anasample.doc.cleaning import CleanText
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.grammar.speech import named_speakers
from spacy_anasample.grammar.turns import TurnKind


@pytest.fixture
def turns(parser):
    def find(text):
        doc = parser(CleanText(text).text)
        m = Markables([doc], full=True)
        return [
            (doc[turn.start : turn.end].text, m.span(row).text if row >= 0 else None)
            for turn, row in zip(m.turns, named_speakers(m).named, strict=True)
            if turn.kind != TurnKind.NARRATION
        ]

    return find


@pytest.mark.parametrize("marks", ["„“", "„”", "»«", "«»", '""', "“”", "‚‘", "›‹"])
def test_each_style_of_marks(turns, marks):
    first, second = (marks[0] + words + marks[1] for words in ("Der Zug ist weg", "Dann laufen wir."))
    assert turns(f"{first}, rief die Wirtin.\n\n{second}") == [(first, "die Wirtin"), (second, None)]


@pytest.mark.parametrize("again", ["", "»"])
def test_a_quotation_over_several_paragraphs_is_one(turns, again):
    speech = f"»Es war Winter.\n\n{again}Ich fror.\n\n{again}Dann kam der Frühling«"
    assert turns(f"{speech}, erzählte der Alte.") == [(speech, "der Alte")]


def test_a_quotation_inside_another_has_its_own_speaker(turns):
    inner = "‚Ich komme nicht‘"
    outer = f"„{inner}, sagte der Arzt, und ich ging“"
    assert turns(f"{outer}, klagte Ida.") == [(outer, "Ida"), (inner, "der Arzt")]


def test_a_mark_that_is_never_closed_ends_with_its_paragraph(turns):
    assert [text for text, _ in turns("„Ich gehe jetzt.\n\nEs wurde still.")] == ["„Ich gehe jetzt."]


@pytest.mark.parametrize(
    ("clause", "speaker"),
    [
        ("flüsterte Frau Kolb", "Frau Kolb"),
        ("sagte ihm darauf der Wirt", "der Wirt"),
        ("fragte mich mein Nachbar", "mein Nachbar"),
        ("sagte Idas Bruder", "Idas Bruder"),
        ("so Lindner", "Lindner"),
        ("riefen Ida und Ole", "Ida und Ole"),
        ("rief Ida und Ole lachte", "Ida"),
    ],
)
def test_the_clause_after_a_quotation_names_its_speaker(turns, clause, speaker):
    assert turns(f"»Das Brot ist alle«, {clause}.") == [("»Das Brot ist alle«", speaker)]


@pytest.mark.parametrize(
    "text",
    [
        "Der Film „Ich war noch nie am Meer“ läuft ab Montag.",
        "Sie nannte den Plan „eine Zumutung“.",
        "„Nachtzug“ ist sein bester Roman.",
        'Der Schirm misst 15" und kostet wenig.',
        "Handball: Wir stehen im Finale\n\nDie Halle war voll.",
        "Patient: Udo Reim\n\nWir berichten über den Verlauf.",
        "Achtung: Ich streiche.\nHinweis: Wir schließen früher.",
    ],
)
def test_titles_and_topics_are_no_turns(turns, text):
    assert turns(text) == []


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("[10:0{n}] {name}: {words}", ("Mia Thiel", "Karl Ost")),
        ("12.03.24, 10:0{n} - {name}: {words}", ("mia_t", "Karl")),
        ("{name} (00:0{n}:10): {words}", ("Mia", "Karl")),
        ("{name}: {words}", ("Sprecherin 1", "Sprecherin 2")),
        ("{name}: {words}", ("SPEAKER_03", "SPEAKER_04")),
        ("<v {name}>{words}", ("Mia", "Karl")),
    ],
)
def test_a_line_after_a_label(turns, pattern, names):
    said = list(zip(["Ich bin da.", "Wo stehst du?", "Am Tor.", "Ich sehe dich."], names * 2, strict=True))
    lines = [pattern.format(n=n, name=name, words=words) for n, (words, name) in enumerate(said)]
    assert turns("\n".join(lines)) == said


def test_a_mail_starts_below_its_header_and_ends_at_the_next(turns):
    first = "Von: Mia Thiel <m@example.org>\nAn: Karl Ost\nBetreff: Plan\n\nIch komme."
    text = f"{first}\n\nVon: Karl Ost\nAn: Mia\n\nGut."
    assert turns(text) == [("Ich komme.", "Mia Thiel"), ("Gut.", "Karl Ost")]


def test_a_lone_label_has_only_its_line(turns):
    assert turns("Ministerin: Ich bleibe\n\nDer Streit geht weiter.") == [("Ich bleibe", "Ministerin")]


def test_no_turn_reaches_into_the_next_doc(parser):
    texts = ["Er rief: „Warte", "", "nur“, sagte sie.", "Mia: Ich warte.\n\nKarl: Ich auch.", "Es regnet."]
    m = Markables(list(parser.pipe(texts)), full=True)
    assert all(m.parse.doc_of[turn.start] == m.parse.doc_of[turn.end - 1] for turn in m.turns)
    assert (m.turn_kind[m.doc == 4] == TurnKind.NARRATION).all()
