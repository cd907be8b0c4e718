"""The reader behind the default features."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import links, resolver

from spacy_anasample.candidates.pairs import filtered_pairs
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.learning.feature_trainer import feature_set
from spacy_anasample.learning.fitting import train
from spacy_anasample.model.config import load_setup
from spacy_anasample.model.folder import save_model


def shares(docs, *, with_none=True, **settings):
    """The reader's share for each pair of the last Doc, by the heads of its anaphor and candidate."""
    setup, m = load_setup("default"), Markables(docs, full=True)
    pairs = filtered_pairs(m, replace(setup.pairs, **settings), with_none=with_none)
    table = feature_set(setup).table(pairs)
    column, heads = table.matrix()[:, table.names.index("reader.share")], m.head - m.parse.offsets[-2]
    found = zip(heads[pairs.anaphor].tolist(), heads[pairs.candidate].tolist(), column.tolist(), strict=True)
    return {(anaphor, candidate): share for anaphor, candidate, share in found if anaphor >= 0}


@pytest.fixture(scope="module")
def long_doc(parser, sample_docs):
    return parser("\n\n".join(doc.text for doc in sample_docs[:12]))


@pytest.mark.parametrize("before", [1, 7])
def test_a_text_is_read_alike_alone_and_behind_others(sample_docs, long_doc, before):
    alone = shares([long_doc])
    assert len(alone) > 1000
    assert shares([*sample_docs[:before], long_doc]) == pytest.approx(alone, abs=1e-3)


@pytest.mark.parametrize("request_", [{"kinds": ["personal"]}, {"with_none": False}])
def test_a_pairs_share_does_not_depend_on_what_else_is_asked(long_doc, request_):
    every, some = shares([long_doc]), shares([long_doc], **request_)
    assert 0 < len(some) < len(every)
    assert some == pytest.approx({pair: every[pair] for pair in some}, abs=1e-3)


def test_the_shares_of_an_anaphor_add_up_to_one(long_doc):
    found = shares([long_doc], kinds=["personal"])
    totals = np.bincount([anaphor for anaphor, _ in found], list(found.values()))
    assert totals[totals > 0] == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("sampler", "classifier"),
    [("random", "tree"), ("local", "maxent"), ("distance", "svm"), ("ib2", "boosting"), ("random", "memory")],
)
def test_every_sampler_and_classifier_works_on_it(sample_docs, parser, tmp_path, sampler, classifier):
    setup = load_setup("default").override(sampler=sampler, classifier=classifier)
    setup = replace(setup, training=replace(setup.training, members=1))
    save_model(train(sample_docs[:20], setup), tmp_path / "model")
    doc = resolver(model=str(tmp_path / "model"))(parser("Der Geiger stimmt seine Geige."))
    assert links(doc) == [("seine", "Der Geiger")]
