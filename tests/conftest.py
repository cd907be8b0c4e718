import os
import shutil
from pathlib import Path

import pytest
import spacy
from hypothesis import settings
from typer.testing import CliRunner

from spacy_anasample.cli import app
from spacy_anasample.corpora import read_corpus
from spacy_anasample.pipelines import parser as shared_parser

# Some tests import Transformers before the package does.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def parser():
    return shared_parser("de_core_news_md")


@pytest.fixture(scope="session")
def nlp():
    pipeline = spacy.load("de_core_news_md")
    pipeline.add_pipe("anaphora_resolver")
    return pipeline


@pytest.fixture(scope="session")
def resolve_all(parser):
    """From a text to a Doc with all kinds of mention."""
    component = spacy.blank("de").add_pipe("anaphora_resolver", config={"mentions": "all"})
    return lambda text: component(parser(text))


@pytest.fixture(scope="session")
def sample_docs():
    return read_corpus("sample")


@pytest.fixture(scope="session")
def corpora():
    folder = Path(__file__).parents[2] / "shared" / "corpora"
    if not folder.is_dir():
        pytest.skip("the real corpora are not here")
    return folder


@pytest.fixture(scope="session")
def float_cache(tmp_path_factory):
    """Graphs in floats must stay out of the user's cache, and are too large to leave behind."""
    folder = tmp_path_factory.mktemp("floats")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def float_products(monkeypatch, float_cache):
    """Have every encoder multiply floats, since the results of 8-bit products differ by CPU."""
    from spacy_anasample.learning.encoder import frozen
    from spacy_anasample.legacy.attention import network
    from spacy_anasample.scoring.encoder import graph

    load_encoder = network.load_encoder
    monkeypatch.setattr(network, "load_encoder", lambda name, int8: load_encoder(name, False))
    monkeypatch.setattr(frozen, "has_fast_int8", lambda device: False)
    monkeypatch.setattr(graph._Graph, "int8_linear", graph._Graph.linear)
    monkeypatch.setenv("ANASAMPLE_CACHE", str(float_cache))


@pytest.fixture(scope="session")
def run():
    """Run the command line, and check its exit status."""

    def invoke(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke
