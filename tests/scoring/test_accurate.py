"""The accurate model with its real encoder, which is downloaded on first use."""

import subprocess
import sys

import pytest
from helpers import TEXT, links, resolver
from hypothesis import given
from hypothesis import strategies as st

from spacy_anasample import AnasampleError
from spacy_anasample.scoring.attention.network import Window, load_encoder
from spacy_anasample.scoring.attention.windows import stretches


@pytest.fixture(scope="module")
def accurate():
    return resolver(model="accurate")


@pytest.mark.parametrize(
    ("text", "antecedent"),
    [
        ("Die Frau öffnete die Flasche, weil sie Durst hatte.", "Die Frau"),
        ("Die Frau warf die Flasche weg, weil sie leer war.", "die Flasche"),
        ("Der Mann trank den Kaffee nicht, weil er zu bitter schmeckte.", "den Kaffee"),
    ],
)
def test_meaning_decides(accurate, parser, text, antecedent):
    assert accurate(parser(text))._.anaphora[-1].antecedent.text == antecedent


def test_long_texts_and_texts_with_no_pronoun(accurate, parser):
    long = " ".join([TEXT, "Im Tal liegt Nebel. " * 120, *["Der Hund bellt. Er hat Hunger."] * 80])
    docs = list(accurate.pipe(parser.pipe(["", "Im Tal liegt Nebel.", long, TEXT])))
    expected = [("ihren", "Die Ärztin"), ("Sie", "Die Ärztin")]
    assert [links(doc) for doc in docs] == [[], [], [*expected, *[("Er", "Der Hund")] * 80], expected]


@given(st.lists(st.integers(0, 2999), unique=True).map(sorted), st.sampled_from([126, 510]))
def test_windows_serve_each_pronoun_once_with_context(anchors, size):
    found = stretches(anchors, 3000, size)
    assert [number for stretch in found for number in stretch.anchors] == list(range(len(anchors)))
    for start, end, served in found:
        assert end - start <= size
        assert start <= max(anchors[served[0]] - size // 5, 0)
        assert end > min(anchors[served[-1]] + size // 25, 2999)


def test_batched_floats_match_the_encoders_own_attention():
    import torch

    encoder = load_encoder("deepset/gbert-base", False)
    subwords = [piece for word in encoder.subwords("Der Hund bellt und er frisst".split()) for piece in word]
    short = Window(subwords, [4], [(1, 2, 1)])
    ours = next(encoder.read([short, Window(subwords * 3, [4], [(1, 2, 1)])]))[0, 0]
    encoder.model.set_attn_implementation("eager")
    marked = torch.tensor([[encoder.tokenizer.cls_token_id, *subwords, encoder.tokenizer.sep_token_id]])
    theirs = torch.cat(encoder.model(marked.to(encoder.device), output_attentions=True).attentions)[
        :, :, 5, 2
    ]
    assert ours == pytest.approx(theirs.flatten().tolist(), abs=2e-3)


def test_training_on_ones_own_corpus(run, parser, tmp_path, monkeypatch):
    monkeypatch.setenv("ANASAMPLE_CACHE", str(tmp_path / "cache"))
    run("train", "sample", "--config", "accurate", "-o", tmp_path / "m")
    assert any((tmp_path / "cache").iterdir())
    assert links(resolver(model=str(tmp_path / "m"))(parser(TEXT)))[0] == ("ihren", "Die Ärztin")


def test_a_folder_that_holds_no_encoder(accurate, parser, tmp_path, monkeypatch):
    monkeypatch.setenv("ANASAMPLE_ENCODER", str(tmp_path))
    with pytest.raises(AnasampleError, match="Cannot load the encoder"):
        accurate(parser(TEXT))


def test_without_the_extra_the_error_names_the_install_command():
    program = (
        "import sys; sys.modules['torch'] = sys.modules['transformers'] = None\n"
        "from spacy_anasample.cli import main; main()"
    )
    command = [sys.executable, "-c", program, "resolve", "--text", "Der Hund bellt. Er hat Hunger."]
    assert subprocess.check_output(command, text=True) == "Der Hund bellt. Er [Der Hund] hat Hunger.\n"
    failed = subprocess.run([*command, "--model", "accurate"], capture_output=True, text=True)
    assert failed.returncode == 1
    assert failed.stderr.endswith("pip install 'spacy-anasample[transformer]'.\n")
