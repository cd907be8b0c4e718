"""What can be done with an old model folder beside running it, which `test_stored_formats.py` checks."""

import pytest
import spacy
from helpers import DATA, TEXT, decoded, everything, resolver
from spacy.tokens import Doc

from spacy_anasample import AnasampleError
from spacy_anasample.corpora import read_corpus
from spacy_anasample.grammar import words
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.learning.adapting import adapt
from spacy_anasample.model.folder import load_model, save_model, to_files

STORED = DATA / "stored"
CAST = "\n\nKURT. Ich gehe.\n\nHANNE. Ich bleibe.\n\nKURT. Ich nicht."


@pytest.fixture
def stored_bert(monkeypatch, tmp_path):
    monkeypatch.setenv("ANASAMPLE_ENCODER", str(STORED / "bert"))
    monkeypatch.setenv("ANASAMPLE_CACHE", str(tmp_path))


@pytest.mark.parametrize("name", ["model-1-network", "model-1-memory", "model-3-plays", "model-5-encoder"])
def test_saved_again_it_gives_the_same_links(name, tmp_path, stored_bert):
    save_model(load_model(STORED / name), tmp_path / "again")
    play = Doc(spacy.blank("de").vocab).from_bytes((STORED / "play.bin").read_bytes())
    old, again = (
        resolver(model=str(f), threshold=0.01)(play.copy()) for f in (STORED / name, tmp_path / "again")
    )
    assert old._.anaphora
    assert everything(again) == everything(old)


@pytest.mark.parametrize(
    ("name", "kept", "changed"),
    [
        ("model-3-plays", "weights-in-plays.npz", "weights.npz"),
        ("model-5-encoder", "reviser.npz", "tuned.npz"),
    ],
)
def test_trained_further_it_keeps_its_part_for_plays(name, kept, changed, sample_docs, tmp_path, stored_bert):
    (tmp_path / "play.marked").write_text(f"HANNE. Ich hole [den Wirt|1]. [Er|1] trinkt!{CAST}", "utf-8")
    start = load_model(STORED / name)
    before, after = (
        to_files(start),
        to_files(adapt(start, [*sample_docs[:5], *read_corpus(tmp_path / "play.marked")])),
    )
    assert (after[kept] == before[kept], after[changed] == before[changed]) == (True, False)


def test_two_passes_are_not_trained(sample_docs):
    with pytest.raises(AnasampleError, match="two passes"):
        adapt(load_model(STORED / "model-1-network"), sample_docs[:5])


def test_it_keeps_its_word_lists(parser, monkeypatch):
    def result():
        component = resolver(model=str(STORED / "model-1-features-2"), threshold=0.01)
        return everything(component(parser(f"Es gibt Tee. {TEXT} Wir gehen mit ihr.")))

    before = result()
    for name, word in {"prepositions": "ab", "verbs_of_es": "ahnen", "speech_verbs": "parken"}.items():
        monkeypatch.setitem(words._LISTS, name, f"{word} {words._LISTS[name]}")
    assert result() == before


@pytest.mark.parametrize(("cast", "antecedent"), [(CAST, "dem Wirt"), ("", "den Hut")])
def test_a_pronoun_in_a_play_may_leave_the_doubtful_entity_of_the_last(parser, cast, antecedent):
    doc = parser(f"HANNE. Ich gab dem Wirt den Hut. Wo ist er? Ich rufe ihn.{cast}")
    rows = {doc[head].text: row for row, head in enumerate(Markables([doc], full=True).head.tolist())}
    scores = {("er", "Hut"): 0.55, ("er", "Wirt"): 0.45, ("ihn", "er"): 0.9}
    resolution = decoded(
        "legacy.chains", doc, {(rows[a], rows[b]): score for (a, b), score in scores.items()}
    )
    found = {link.anaphor: resolution.markables.span(link.antecedent).text for link in resolution.links}
    assert (found[rows["er"]], found[rows["ihn"]]) == ("den Hut", antecedent)


@pytest.mark.parametrize(
    "config",
    ['[features]\nname = "legacy.default"', '[pairs]\nfilter = "lenient"', '[decoder]\nname = "entity"'],
)
def test_no_new_model_is_trained_with_its_parts(run, tmp_path, config):
    (tmp_path / "old.cfg").write_text(config)
    error = run("train", "sample", "--config", tmp_path / "old.cfg", "-o", tmp_path / "m", status=1).stderr
    assert "only runs stored models" in error or "Choose from" in error
