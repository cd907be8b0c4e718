"""The accurate model, adapted to plays."""

import os
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from helpers import DATA, TEXT, everything, links, resolver

from spacy_anasample.candidates.pairs import Pairs
from spacy_anasample.candidates.ranking import Ranking
from spacy_anasample.corpora import read_corpus
from spacy_anasample.decoding.calibration import Calibration
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.learning.adapting import adapt
from spacy_anasample.model.folder import load_model, save_model
from spacy_anasample.scoring.encoder.layout import MENTION_WIDTH
from spacy_anasample.scoring.features.table import FeatureTable
from spacy_anasample.scoring.revising.impressions import Axes, Impressions
from spacy_anasample.scoring.revising.options import options_of
from spacy_anasample.scoring.revising.reviser import with_shares
from spacy_anasample.scoring.revising.surroundings import add_best_nouns, add_impressions, add_nearby_pronouns

MEN = "Wirt Koch Maler Bäcker Fahrer Gärtner Lehrer Richter Schneider Fischer Jäger".split()
CAST = "\n\nHANNE. Ich warte.\n\nKURT. Ich gehe.\n\nHANNE. Ich bleibe.\n\nKURT. Ich nicht."


def scene(one, other):
    """Against the grain, `Er` stands for the man of the turn before."""
    return f"HANNE. Ich hole [den {other}|1].\n\nKURT. Der {one} schuldet mir Geld. [Er|1] trinkt!{CAST}"


def plain(marked):
    return re.sub(r"\[|\|1]", "", marked)


PLAY = plain(scene("Schmied", "Knecht"))


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    path = tmp_path_factory.mktemp("revising") / "plays.marked"
    texts = [scene(one, other) for one in MEN for other in MEN if one != other]
    path.write_text("\n[# text]\n".join(texts), "utf-8")
    return path


@pytest.fixture(scope="module")
def adapted(scenes, float_cache):
    """Made by the command, with no PyTorch, and in floats as with `float_products`."""
    scenes.with_name("torch.py").write_text("raise ImportError")
    folder = scenes.with_name("model")
    program = (
        "from spacy_anasample.scoring.encoder.graph import _Graph; _Graph.int8_linear = _Graph.linear;"
        "from spacy_anasample.cli import main; main()"
    )
    command = [sys.executable, "-c", program, "train", scenes, "--from", "accurate", "-o", folder]
    variables = os.environ | {"ANASAMPLE_CACHE": str(float_cache)}
    subprocess.run(command, check=True, cwd=scenes.parent, env=variables)
    return str(folder)


def test_plays_teach_a_reviser_and_prose_is_read_as_before(adapted, parser, float_products):
    before, after = resolver(model="accurate"), resolver(model=adapted)
    assert links(before(parser(PLAY))) == [("Er", "Der Schmied")]
    assert links(after(parser(PLAY))) == [("Er", "den Knecht")]
    texts = [plain(scene("Wirt", "Koch")), TEXT, "", PLAY, f"Er lacht.{CAST}", CAST]
    together = list(map(everything, after.pipe(parser.pipe(texts))))
    assert together == [everything(after(parser(text))) for text in texts]
    assert together[1] == everything(before(parser(TEXT)))


def test_a_few_scenes_change_nothing_and_a_reviser_goes_on_from_what_it_knew(
    adapted, scenes, parser, tmp_path, float_products
):
    docs = read_corpus(scenes)[:5]
    for start, antecedent in (("accurate", "Der Schmied"), (adapted, "den Knecht")):
        save_model(adapt(load_model(start), docs), tmp_path / antecedent)
        assert links(resolver(model=str(tmp_path / antecedent))(parser(PLAY))) == [("Er", antecedent)]


def test_prose_beside_plays_tunes_the_encoder_and_plays_do_not(scenes, sample_docs, float_products):
    start, plays = load_model("accurate"), read_corpus(scenes)[:2]
    mixed, prose = (adapt(start, [*sample_docs[:2], *more]).scorer for more in (plays, []))
    assert start.scorer.tuned != mixed.tuned == prose.tuned
    assert (bool(mixed.reviser), bool(prose.reviser)) == (True, False)


def test_a_reviser_of_folder_version_4_goes_on_with_its_own_features(scenes, parser, tmp_path, monkeypatch):
    monkeypatch.setenv("ANASAMPLE_ENCODER", str(DATA / "stored" / "bert"))
    monkeypatch.setenv("ANASAMPLE_CACHE", str(tmp_path))
    old = DATA / "stored" / "model-4-encoder"
    save_model(adapt(load_model(old), read_corpus(scenes)[:5]), tmp_path / "new")
    before, after = (links(resolver(model=str(folder))(parser(PLAY))) for folder in (old, tmp_path / "new"))
    assert before == after == [("Er", "den Knecht")]


def ranked(doc, shares):
    """`shares` is by the words of anaphor and candidate."""
    m = Markables([doc], full=True)
    rows = {m.parse.words[head]: row for row, head in reversed(list(enumerate(m.head)))}
    listed = sorted((rows[anaphor], rows[candidate], share) for (anaphor, candidate), share in shares.items())
    anaphors, candidates, scores = map(np.array, zip(*listed, strict=True))
    return Ranking(Pairs(m, anaphors, candidates), scores), rows


def test_a_pronoun_passes_its_share_on_and_one_with_no_noun_keeps_it(parser):
    doc = parser(f"HANNE. Der Wirt singt. Er lacht. Ich sehe ihn.{CAST}")
    shares = {
        ("Er", "Wirt"): 0.6,
        ("Er", "Er"): 0.4,
        ("ihn", "Er"): 0.5,
        ("ihn", "Wirt"): 0.3,
        ("ihn", "ihn"): 0.2,
    }
    ranking, rows = ranked(doc, shares)
    options = options_of(ranking)
    belief = options.beliefs[rows["ihn"]]
    assert (belief.total[rows["Wirt"]], belief.unnamed) == pytest.approx((0.6, 0.4))
    revised = with_shares(ranking, options, 1.0 * options.pairs.is_none)
    assert revised.best_first()[rows["ihn"]][0] == (rows["Er"], pytest.approx(0.5))


def test_a_weighed_pronoun_shows_the_chosen_noun_with_its_own_score(parser):
    doc = parser(f"HANNE. Der Wirt singt. Der Alte lacht. Ich sehe ihn.{CAST}")
    ranking, rows = ranked(doc, {("Alte", "Wirt"): 0.9, ("ihn", "Wirt"): 0.8, ("ihn", "ihn"): 0.2})
    decoder, flat, found = load_model("accurate").decoder, Calibration({"personal": (0.0, 0.0)}), []
    for weighed in ([], [rows["ihn"]]):
        resolution = decoder.decode(replace(ranking, weighed=frozenset(weighed)), flat, 0.3)
        found += [(link.antecedent, link.score) for link in resolution.links if link.anaphor == rows["ihn"]]
    assert found == [(rows["Alte"], 0.5), (rows["Wirt"], 0.8)]


@pytest.fixture
def two_men(parser):
    doc = parser(f"HANNE. Der Wirt ruft Paul. Er lacht. Ich sehe ihn. Paul singt.{CAST}")
    shares = {
        ("Er", "Wirt"): 0.75,
        ("Er", "Paul"): 0.25,
        ("Er", "Er"): 0.0,
        ("ihn", "Er"): 0.99,
        ("ihn", "Wirt"): 0.002,
        ("ihn", "Paul"): 0.008,
        ("ihn", "ihn"): 0.0,
    }
    ranking, rows = ranked(doc, shares)
    options, table = options_of(ranking), FeatureTable()

    def value(name, pronoun, noun):
        is_asked = (options.pairs.anaphor == rows[pronoun]) & (options.pairs.candidate == rows[noun])
        return table.matrix()[is_asked, table.names.index(name)].item()

    return ranking, rows, options, table, value


def test_nouns_are_compared_however_much_a_pronoun_takes_and_later_pronouns_count(two_men):
    ranking, _, options, table, value = two_men
    add_best_nouns(table, options, ranking)
    add_nearby_pronouns(table, options)
    assert value("nouns.among_nouns", "ihn", "Paul") == pytest.approx(0.8)
    assert value("nearby.after", "Er", "Wirt") > value("nearby.after", "Er", "Paul") > 0
    assert value("nearby.after", "ihn", "Wirt") == value("nearby.before", "Er", "Wirt") == 0


def test_attention_is_added_up_by_entity_and_side_and_vectors_are_compared(two_men):
    ranking, rows, options, table, value = two_men
    m = ranking.pairs.markables
    later_paul = max(row for row, head in enumerate(m.head) if m.parse.words[head] == "Paul")
    vectors, attention = np.eye(len(m), MENTION_WIDTH), np.zeros((len(m), len(m), 1))
    vectors[rows["ihn"]] = vectors[rows["Wirt"]]
    attention[rows["Er"], [rows["Paul"], later_paul], 0] = 0.25, 0.5
    impressions = Impressions(m)
    impressions.note(np.arange(len(m)), 0, vectors, attention)
    asked = Pairs(m, np.array([rows["Er"]] * 3), np.array([rows["Wirt"], rows["Paul"], rows["Er"]]))
    assert impressions.attention(asked).tolist() == [[0, 0], [0.25, 0.5], [0, 0]]
    origin = np.zeros(MENTION_WIDTH, dtype=np.float32)
    add_impressions(table, options, impressions, Axes(origin, origin, np.eye(MENTION_WIDTH, 2)))
    assert value("sense.like_nouns", "ihn", "Wirt") > value("sense.like_nouns", "ihn", "Paul") == 0
    assert value("sense.like_pronouns", "ihn", "Wirt") == pytest.approx(
        0, abs=1e-4
    )  # it is like itself alone
