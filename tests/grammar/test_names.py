"""Names that nobody has listed: which are one, and which are none."""

import pytest
from helpers import built

from spacy_anasample.grammar.markables import Markables


def named(doc):
    """The mentions of each thing that has a name, as grammar joins them."""
    m, found = Markables([doc], full=True), {}
    firsts = {m.identity[row] for row in m.bearers}
    for row, first in enumerate(m.identity.tolist()):
        if first in firsts:
            found.setdefault(first, []).append(m.span(row).text)
    return list(found.values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Die Talberg Stahlbau GmbH baut Kräne. Talberg wächst. Herr Talberg ist stolz.",
            [["Die Talberg Stahlbau GmbH", "Talberg"], ["Herr Talberg"]],
        ),
        (
            "Die Badischen Glaswerke (BGW) bauen um. BGW streicht Stellen.",
            [["Die Badischen Glaswerke", "BGW", "BGW"]],
        ),
        ("Severin Thalbach zog ein. Im Mai zog Severin aus.", [["Severin Thalbach", "Severin"]]),
        (
            "Marie Krause ist zwölf. Frau Krause holt ihre Tochter ab. Marie freut sich.",
            [["Marie Krause", "Marie"], ["Frau Krause"]],
        ),
        ("Marie Krause sprach. Frau Krause lobte das Gesetz.", [["Marie Krause", "Frau Krause"]]),
        ("Er liebte Käthe von Arnstedt. Später kam Käthe.", [["Käthe von Arnstedt", "Käthe"]]),
        ("»O Lene, komm her.« »Ach Paul, laß das.«", [["Lene"], ["Paul"]]),
        ("Grete kam. Er sah Gretens Hand.", [["Grete", "Gretens"]]),
        ("Andrea lachte. Andreas kam.", [["Andrea"], ["Andreas"]]),
        ("Frau Kolbs Augen glänzten. Frau Kolb ging.", [["Frau Kolbs", "Frau Kolb"]]),
        ("Guten Tag, Herr Baron. Herr Koch kam.", [["Herr Koch"]]),
        (
            "Jott, is det schön. Un dann kam er un ging. Jott, nee. Un Lene lachte. Jott, wie spät.",
            [["Lene"]],
        ),
        ("Er sagte: ›Nein, das geht nicht.‹ Sie rief: ›Lene, komm!‹ Lene kam.", [["›Lene", "Lene"]]),
    ],
)
def test_names_in_sentences(parser, text, expected):
    assert named(parser(text)) == expected


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Herr/NN/ROOT/0 und/KON/cd/-1 Frau/NN/cj/-1 Kolb/NE/nk/-3", [["Frau Kolb"]]),
        ("Ach/ITJ/pnc/1 Paul/NE/ROOT/0", [["Paul"]]),
        ("Paul/NE/ROOT/0 Pauls/NE/pnc/1 Arm/NE/ROOT/0", [["Paul", "Pauls"]]),
        ("Serge/NE/pnc/1 Begrüßte/NE/ROOT/0", [["Serge"]]),
        ("eine/ART/nk/1 Kalesche/NE/ROOT/0 die/ART/nk/1 Kalesche/NE/ROOT/0", []),
    ],
)
def test_the_parsers_mistakes_in_names(description, expected):
    assert named(built(description)) == expected
