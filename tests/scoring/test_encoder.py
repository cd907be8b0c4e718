"""The accurate model with its real encoder, which is downloaded, and its training on a tiny one."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import DATA, TEXT, entities, everything, links, resolver
from huggingface_hub import constants
from hypothesis import given
from hypothesis import strategies as st
from transformers import BertConfig, BertModel

from spacy_anasample import AnasampleError
from spacy_anasample.corpora import read_corpus
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.learning.encoder import frozen, tuning
from spacy_anasample.learning.encoder.network import Network
from spacy_anasample.learning.encoder.targets import TargetMaker
from spacy_anasample.learning.fitting import train
from spacy_anasample.learning.labels import Labels
from spacy_anasample.model.config import load_setup
from spacy_anasample.model.folder import load_model, save_model
from spacy_anasample.scoring.encoder import graph
from spacy_anasample.scoring.encoder.inputs import inputs_of
from spacy_anasample.scoring.encoder.pretrained import FILES, VOCABULARY
from spacy_anasample.scoring.encoder.session import GRAPH, Runners, _session
from spacy_anasample.scoring.encoder.telemetry import without_hub_telemetry, without_runtime_telemetry
from spacy_anasample.scoring.encoder.windows import Subwords, WindowShape, stretches, windows
from spacy_anasample.support.arrays import from_npz
from spacy_anasample.support.registry import Choice

SHAPE = WindowShape(510, 130)


@pytest.fixture
def accurate(float_products):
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


def test_whole_entities(parser, float_products):
    doc = resolver(model="accurate", mentions="all")(
        parser("Bosch baut ein Werk. Der Konzern hofft auf Aufträge.")
    )
    assert entities(doc) == [["Bosch", "Der Konzern"]]


def test_a_text_has_the_same_result_alone_and_among_long_ones(accurate, parser):
    long = " ".join([TEXT, "Im Tal liegt Nebel. " * 120, *["Eva Lind singt. Sie ist froh."] * 80])
    texts = ["", "Im Tal liegt Nebel.", long, TEXT]
    docs = list(accurate.pipe(parser.pipe(texts)))
    assert [len(entity.mentions) for entity in docs[2]._.anaphora_entities] == [3, 160]
    assert everything(docs[3]) == everything(accurate(parser(TEXT)))


def test_it_needs_no_pytorch_and_a_forked_worker_does_not_hang():
    program = (
        "import spacy; nlp = spacy.load('de_core_news_md'); "
        "nlp.add_pipe('anaphora_resolver', config={'model': 'accurate'});"
        f"nlp({TEXT!a}); docs = nlp.pipe([{TEXT!a}] * 2, n_process=2, batch_size=1);"
        "print(*(doc._.anaphora_resolved for doc in docs))"
    )
    hidden = "import sys; sys.modules['torch'] = None;"
    assert subprocess.check_output(
        [sys.executable, "-c", hidden + program], text=True, timeout=200
    ).split() == ["True", "True"]


def test_without_the_extra_the_error_names_the_install_command():
    program = "import sys; sys.modules['onnxruntime'] = None\nfrom spacy_anasample.cli import main; main()"
    command = [sys.executable, "-c", program, "resolve", "--text", TEXT, "--model", "accurate"]
    assert (
        "pip install 'spacy-anasample[accurate]'"
        in subprocess.run(command, capture_output=True, text=True).stderr
    )


@given(st.lists(st.integers(1, 2999), unique=True).map(sorted))
def test_windows_cover_a_text_once_and_fit(breaks):
    found = list(stretches([0, *breaks], 3000, SHAPE))
    assert [new for _, new, _ in found] == [0, *(end for _, _, end in found[:-1])]
    assert found[-1][2] == 3000
    assert all(start <= new < end <= start + SHAPE.size for start, new, end in found)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, sample_docs):
    """The set-up of the accurate model, on a small BERT with random weights."""
    folder = tmp_path_factory.mktemp("bert")
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted({t.text for doc in sample_docs for t in doc if t.is_alpha}),
    ]
    (folder / VOCABULARY).write_text("\n".join(words), "utf-8")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(words), initializer_range=0.2, **sizes)).save_pretrained(folder)
    options = {"encoder": str(folder), "frozen_layers": 1, "epochs": 12, "learning_rate": 0.003}
    return replace(load_setup("accurate"), scorer=Choice("encoder", options))


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ANASAMPLE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_training_learns_and_resumes_to_the_same_weights(
    tiny, sample_docs, parser, tmp_path, float_products, monkeypatch
):
    whole, calls, loss = train(sample_docs, tiny), [], tuning._loss

    def counted_loss(*arguments):
        calls.append(1)
        if len(calls) == 600:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(tuning, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(tuning, "_loss", counted_loss)
    with pytest.raises(KeyboardInterrupt):
        train(sample_docs, tiny, tmp_path / "checkpoint")
    resumed = train(sample_docs, tiny, tmp_path / "checkpoint")
    assert len(calls) < 12 * len(sample_docs) + 100
    assert resumed.scorer.tuned == whole.scorer.tuned
    save_model(whole, tmp_path / "m")
    assert ("ihre", "Die Anwohner") in links(resolver(model=str(tmp_path / "m"))(parser(sample_docs[1].text)))


def test_onnx_runtime_and_pytorch_agree_and_pytorch_with_transformers(tiny, sample_docs, float_products):
    scorer = train(sample_docs[:20], tiny).scorer
    network, m = (
        Network(scorer.pretrained.load(), 16, 1, torch.device("cpu")),
        Markables(sample_docs[1:2], full=True),
    )
    session, subwords = Runners(scorer.pretrained, scorer.tuned).get()
    inputs, hidden = inputs_of(m, next(windows(m, subwords, SHAPE))), []
    network.layers[-1].register_forward_hook(lambda _, __, output: hidden.append(output[0]))
    network([inputs])
    theirs = BertModel.from_pretrained(scorer.pretrained.name).eval()(torch.tensor(inputs.subwords)[None])
    assert torch.allclose(hidden[0], theirs.last_hidden_state[0], atol=1e-4)
    network.load_state_dict({name: torch.tensor(array) for name, array in from_npz(scorer.tuned).items()})
    for ours, logits in zip(
        session.run(["antecedents", "members"], inputs._asdict()), network([inputs])[0], strict=True
    ):
        assert ours == pytest.approx(logits.softmax(1).detach().numpy(), abs=0.002)


def test_the_graphs_8_bit_layer_errs_by_no_more_than_its_rounding(tmp_path):
    """The bound holds on any CPU, unless a sum overflows."""
    rows, weight, (bias, *_) = np.random.default_rng(0).uniform(-1, 1, (3, 64, 64)).astype("f")
    rows[0] = weight[0] = 1
    op = graph._Graph()
    result = op.int8_linear("rows", weight, bias)
    header = f"{graph._VERSIONS} layer (float[n, n] rows) => (float[n, n] result)"
    (tmp_path / GRAPH).write_bytes(op.serialised(header, f"result = Identity({result})"))
    (found,) = _session(tmp_path).run(None, {"rows": rows})
    assert found == pytest.approx(rows @ weight.T + bias, abs=64 * 2 / 254)


def test_products_in_8_bits_have_nearly_the_right_gradient(monkeypatch):
    monkeypatch.setattr(torch, "_int_mm", lambda one, other: one.int() @ other.int())  # exact on any CPU
    torch.manual_seed(0)
    weight, rows, gradients = (
        np.random.default_rng(0).normal(size=(48, 64)).astype("f"),
        torch.randn(20, 64),
        [],
    )
    for is_fast in (True, False):
        monkeypatch.setattr(frozen, "has_fast_int8", lambda _, answer=is_fast: answer)
        given = rows.clone().requires_grad_()
        frozen.FrozenLinear(weight, np.ones(48, "f"), 0, torch.device("cpu"))(given).square().sum().backward()
        gradients.append(given.grad)
    assert 0 < (gradients[0] - gradients[1]).norm() / gradients[1].norm() < 0.03


def test_links_alone_teach_no_nouns_and_whole_chains_do(tiny, tmp_path):
    text = {"text": "Der Hund bellt. Er frisst das Brot."}
    labels = [
        {"links": [{"pronoun": "Er", "antecedent": "Der Hund"}]},
        {"chains": [[{"head": [4, 8]}, {"head": [16, 18]}]]},
    ]
    subwords, weights = Subwords(Path(tiny.scorer.options["encoder"]) / VOCABULARY), []
    for label in labels:
        (tmp_path / "a.jsonl").write_text(json.dumps(text | label))
        docs = read_corpus(tmp_path / "a.jsonl")
        m = Markables(docs, full=True)
        weights.append(
            TargetMaker(Labels(m, docs)).targets(next(windows(m, subwords, SHAPE))).weights.tolist()
        )
    assert weights == [[0, 2.5, 0], [1, 2.5, 1]]


@pytest.mark.parametrize(
    ("damage", "message"), [(b"", "is missing"), (b"{}", "cut off, or not what the model was trained with")]
)
def test_a_wrong_or_incomplete_encoder_is_refused(parser, tmp_path, cache, monkeypatch, damage, message):
    pretrained = load_model("accurate").scorer.pretrained
    for name in FILES[:2]:
        shutil.copy(pretrained.file(name), tmp_path)
    if damage:
        (tmp_path / FILES[2]).write_bytes(damage)
    monkeypatch.setenv("ANASAMPLE_ENCODER", str(tmp_path))
    with pytest.raises(AnasampleError, match=f"{message}.*Download config.json"):
        resolver(model="accurate")(parser(TEXT))
    assert not any(path.is_dir() for path in cache.iterdir())


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        (VOCABULARY, lambda path: path.write_bytes(path.read_bytes()[:-20]), "vocab.txt is damaged. Delete"),
        (VOCABULARY, Path.unlink, "vocab.txt is damaged. Delete"),
        (
            GRAPH,
            lambda path: path.write_bytes(path.read_bytes()[:-20]),
            "cannot load.*INVALID_PROTOBUF.*delete",
        ),
    ],
)
def test_a_damaged_cache_is_refused_with_the_cause(cache, monkeypatch, name, damage, message):
    monkeypatch.setenv("ANASAMPLE_ENCODER", str(DATA / "stored" / "bert"))
    scorer = load_model(DATA / "stored" / "model-2-encoder").scorer
    Runners(scorer.pretrained, scorer.tuned).get()
    damage(*cache.glob(f"*/{name}"))
    with pytest.raises(AnasampleError, match=message):
        Runners(scorer.pretrained, scorer.tuned).get()


def printed_with_no_telemetry_settings(program):
    inherited = {
        name: value for name, value in os.environ.items() if not name.endswith(("TELEMETRY", "TRACK"))
    }
    return subprocess.check_output([sys.executable, "-c", program], env=inherited, text=True).split()


# Stops at the import, so that the library never starts, even if its telemetry were on.
SETTING_AT_IMPORT = """
import os, sys
class Finder:
    def find_spec(self, name, *_):
        if name == {library!r}:
            print(os.environ.get({variable!r}), flush=True)
            os._exit(0)
sys.meta_path.insert(0, Finder())
import spacy_anasample.{module}
"""


@pytest.mark.parametrize(
    ("module", "library", "variable"),
    [
        ("scoring.encoder.scorer", "onnxruntime", "ORT_DISABLE_TELEMETRY"),
        ("scoring.encoder.scorer", "huggingface_hub", "HF_HUB_DISABLE_TELEMETRY"),
        ("legacy.attention.network", "huggingface_hub", "HF_HUB_DISABLE_TELEMETRY"),
    ],
)
def test_telemetry_is_off_before_a_library_is_imported(module, library, variable):
    program = SETTING_AT_IMPORT.format(module=module, library=library, variable=variable)
    assert printed_with_no_telemetry_settings(program) == ["1"]


def test_libraries_that_were_imported_before_are_told_and_the_users_setting_stays(monkeypatch):
    calls = []
    monkeypatch.setattr("onnxruntime.disable_telemetry_events", lambda: calls.append("off"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "true")
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "0")
    with without_runtime_telemetry(), without_hub_telemetry():
        assert (os.environ["ORT_DISABLE_TELEMETRY"], os.environ["HF_HUB_DISABLE_TELEMETRY"]) == ("true", "0")
    assert (calls, constants.HF_HUB_DISABLE_TELEMETRY) == (["off"], False)
    monkeypatch.delenv("HF_HUB_DISABLE_TELEMETRY")
    with without_hub_telemetry():
        pass
    assert constants.HF_HUB_DISABLE_TELEMETRY
