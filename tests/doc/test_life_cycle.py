"""The component and its links through everything that spaCy does with them."""

import json
import pickle
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from helpers import DATA, TEXT, everything, links, resolver
from hypothesis import given
from hypothesis import strategies as st
from spacy import displacy
from spacy.pipeline.functions import merge_entities
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_anasample import AnasampleError
from spacy_anasample.model.config import CONFIGS
from spacy_anasample.model.folder import SHIPPED

NAMES = "Eva Lindner wohnt in Bad Homburg. Lindner liebt ihren Garten. Sie pflegt ihn täglich."


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: Doc(spacy.blank("de").vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(Doc(spacy.blank("de").vocab).from_bytes(doc.to_bytes()))),
        lambda doc: next(
            DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(doc.vocab)
        ),
        lambda doc: resolver()(doc.copy()),
    ],
    ids=["bytes", "pickle", "DocBin", "twice"],
)
def test_links_survive(nlp, copy):
    doc = nlp(NAMES)
    assert len(doc._.anaphora) == 3
    assert everything(copy(doc)) == everything(doc)


def test_a_second_run_replaces_the_first(parser):
    doc = resolver(span_prefix="c")(parser(NAMES))
    resolver(span_prefix="c", threshold=1.0)(doc)
    assert (doc._.anaphora, doc._.anaphora_chains, any(doc.spans.values())) == ([], [], False)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes(nlp, method, tmp_path):
    (tmp_path / "program.py").write_text(
        "import multiprocessing, spacy\n"
        "if __name__ == '__main__':\n"
        f"    multiprocessing.set_start_method({method!r})\n"
        "    nlp = spacy.load('de_core_news_md'); nlp.add_pipe('anaphora_resolver')\n"
        f"    for doc in nlp.pipe([{NAMES!r}] * 4, n_process=2, batch_size=1): print(doc._.anaphora_text)\n",
        "utf-8",
    )
    printed = subprocess.check_output([sys.executable, "-X", "utf8", tmp_path / "program.py"]).decode()
    assert printed.splitlines() == [nlp(NAMES)._.anaphora_text] * 4


def test_threads_share_a_pipeline(nlp, sample_docs):
    texts = [doc.text for doc in sample_docs]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: links(nlp(text)), texts)) == [links(nlp(text)) for text in texts]


def test_merging_entities_before_or_after(nlp, parser):
    expected = nlp(NAMES)
    for doc in (merge_entities(nlp(NAMES)), resolver()(merge_entities(parser(NAMES)))):
        assert len(doc) < len(expected)
        saved = Doc(doc.vocab).from_bytes(doc.to_bytes())
        assert links(saved) == links(expected)
        assert everything(saved)[2:] == everything(expected)[2:]


def test_a_merge_that_swallows_the_pronoun_drops_only_its_link(nlp):
    doc = nlp(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
    assert links(doc) == [("Sie", "Die Ärztin")]


def test_joining_and_cutting(nlp):
    first, second = nlp(TEXT), nlp(NAMES)
    assert links(Doc.from_docs([first, second])) == links(first) + links(second)
    assert links(first[:6].as_doc(copy_user_data=True)) == [("ihren", "Die Ärztin")]
    tail = first[6:].as_doc(copy_user_data=True)
    assert (tail[0]._.antecedent, tail._.anaphora, tail._.anaphora_chains) == (None, [], [])
    # Other text now stands where the link points.
    assert links(Doc.from_docs([nlp("Der Lehrer wäscht einen Wagen."), tail])) == []


def test_displacy_shows_the_chains(parser):
    doc = resolver(span_prefix="chain")(parser(NAMES))
    page = displacy.render(doc, style="span", options={"spans_key": "chain_1"}, jupyter=False)
    marked = re.findall(r"font-weight: bold; display: inline-block[^>]*>\s*(\S+)", page)
    assert marked == ["Eva", "Lindner", "Lindner", "ihren", "Sie"]


@pytest.mark.parametrize("base", ["blank:de", "de_core_news_md"])
def test_a_saved_pipeline_loads_when_its_relative_folder_is_gone(base, parser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SHIPPED / "paper", "mine")
    nlp = spacy.load(base)
    expected = everything(nlp.add_pipe("anaphora_resolver", config={"model": "mine"})(parser(TEXT)))
    nlp.to_disk("saved")
    shutil.rmtree("mine")
    assert everything(spacy.load("saved").get_pipe("anaphora_resolver")(parser(TEXT))) == expected


def test_a_loaded_pipeline_refuses_a_missing_folder_at_once(parser):
    with pytest.raises(AnasampleError, match="Unknown model 'mine'"):
        parser.add_pipe("anaphora_resolver", config={"model": "mine"})


def test_saved_and_packaged_pipelines_need_no_model_folder(tmp_path):
    shutil.copytree(SHIPPED / "paper", tmp_path / "mine")
    nlp = spacy.load("de_core_news_md")
    nlp.add_pipe("anaphora_resolver", config={"model": str(tmp_path / "mine"), "threshold": 0.4})
    expected = everything(nlp(TEXT))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "mine")
    (tmp_path / "packages").mkdir()
    command = [
        sys.executable,
        "-m",
        "spacy",
        "package",
        tmp_path / "saved",
        tmp_path / "packages",
        "--build",
        "none",
    ]
    subprocess.run(command, check=True, capture_output=True)
    (packaged,) = (tmp_path / "packages").glob("*/*/*/config.cfg")
    assert everything(spacy.load(packaged.parent)(TEXT)) == expected
    strict = spacy.load(tmp_path / "saved", config={"components.anaphora_resolver.threshold": 1.0})
    assert links(strict(TEXT)) == []


def test_the_component_as_bytes_and_pickle(parser):
    paper = resolver(model="paper")
    expected = everything(paper(parser(TEXT)))
    for restored in (resolver().from_bytes(paper.to_bytes()), pickle.loads(pickle.dumps(paper))):
        assert everything(restored(parser(TEXT))) == expected


def test_initialize_and_score(parser, sample_docs):
    def score(component):
        return component.score([Example(component(parser(doc.text)), doc) for doc in sample_docs])[
            "anaphora_f"
        ]

    component = resolver(model="paper")
    before = score(component)
    component.initialize(lambda: [Example.from_dict(parser.make_doc("x y z"), {})])
    assert score(component) == before
    component.initialize(lambda: [Example(parser.make_doc(doc.text), doc) for doc in sample_docs], nlp=parser)
    assert before < 0.8 < score(component)
    assert component.score([Example(parser(doc.text), doc) for doc in sample_docs])["anaphora_f"] == 0


def test_spacy_train(run, tmp_path):
    run("convert", "sample", "-o", tmp_path / "s.spacy", "--split", "80,20,0")
    paths = ["--paths.train", tmp_path / "s.train.spacy", "--paths.dev", tmp_path / "s.dev.spacy"]
    command = [sys.executable, "-m", "spacy", "train", CONFIGS / "spacy.cfg", "--output", tmp_path, *paths]
    subprocess.run(command, check=True)
    trained = spacy.load(tmp_path / "model-best")
    assert trained.get_pipe("anaphora_resolver").load().summary["documents"] == 72
    assert trained.meta["performance"]["anaphora_f"] > 0.4
    assert links(trained(TEXT))[0] == ("ihren", "Die Ärztin")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "weights.npz").unlink(), "damaged .*weights.npz"),
        (lambda folder: (folder / "weights.npz").write_bytes(b"PK"), "damaged .*checksum"),
        (lambda folder: (folder / "model.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "model.json").write_text(json.dumps({"format_version": 99})), "Upgrade"),
    ],
)
def test_damaged_and_newer_models(tmp_path, damage, message):
    damage(shutil.copytree(SHIPPED / "paper", tmp_path / "m"))
    with pytest.raises(AnasampleError, match=message):
        resolver(model=str(tmp_path / "m"))


def check_invariants(doc):
    chain_of = {(s.start, s.end): number for number, chain in enumerate(doc._.anaphora_chains) for s in chain}
    assert len(chain_of) == sum(map(len, doc._.anaphora_chains))
    found = {link.pronoun.i: link for link in doc._.anaphora}
    assert list(found) == [token.i for token in doc if token._.antecedent is not None]
    for token, link in found.items():
        scores = [score for _, score in link.candidates]
        assert scores == sorted(scores, reverse=True)
        assert 0 <= scores[-1] <= link.score == scores[0] <= 1
        assert link.antecedent.start <= link.head.i < link.antecedent.end
        chain = chain_of[link.antecedent.start, link.antecedent.end]
        if link.kind in ("name", "definite", "speaker"):
            assert any(span.start <= token < span.end for span in doc._.anaphora_chains[chain])
        else:
            assert chain_of[token, token + 1] == chain
    for token in list(found)[:50]:
        seen = set()
        while token in found and len(found[token].antecedent) == 1:
            assert token not in seen
            seen.add(token)
            token = found[token].antecedent.start


WORDS = "er sie es ihr Sie seine sich der die dieser Hund Kind Eva Lind und , . \n\n „ “ sieht zu dass 😀"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=40), st.sampled_from(["default", "paper"]))
def test_invariants_on_word_salad(parser, words, model):
    check_invariants(resolver(model=model, threshold=0.05)(parser(" ".join(words))))


HEADINGS = [
    "HANNE.",
    "DER WIRT (",
    "ER.",
    "KURT UND EVA\n",
    "ALLE:",
    "EVA, DIE MAGD",
    "Hanne.",
    "DIE.",
    "VON UND.",
]


@pytest.fixture(scope="module", params=["default", "with a reviser"])
def reader_of_plays(request, parser, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANASAMPLE_ENCODER", str(DATA / "stored" / "bert"))
        patch.setenv("ANASAMPLE_CACHE", str(tmp_path_factory.mktemp("cache")))
        model = "default" if request.param == "default" else str(DATA / "stored" / "model-5-encoder")
        component = resolver(model=model, mentions="all", threshold=0.05)
        component(parser(TEXT))  # opens the encoder
    return component


@given(
    st.lists(
        st.tuples(
            st.sampled_from(HEADINGS), st.lists(st.sampled_from([*WORDS.split(" "), "ich", ")"]), max_size=6)
        ),
        max_size=8,
    )
)
def test_invariants_on_the_salad_of_a_play(parser, reader_of_plays, turns):
    text = "HANNE. Ich komme.\nKURT. Du gehst.\n" * 4
    text += "\n".join(" ".join([heading, *words]) for heading, words in turns)
    check_invariants(reader_of_plays(parser(text)))


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "!",
        "sich",
        "Name\tAlter\ner\t3\n| sie | 4 |\n" * 50,
        "She told him that the die was cast, er, yesterday.",
        "Der Hund, " + "die Katze, sein Ball und " * 1500 + "das Kind freuen sich.",
        "der Mann sieht ihn und er sieht seinen Hund " * 500,
    ],
    ids=["empty", "space", "mark", "fragment", "table", "English", "conjuncts", "no full stop"],
)
def test_odd_text(nlp, text):
    check_invariants(nlp(text))
