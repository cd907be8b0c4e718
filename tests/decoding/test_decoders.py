"""Each decoder on hand-made scores."""

import pytest
from helpers import built, decoded

from spacy_anasample.decoding.calibration import Calibration

# Rows: 0 Wirt, 1 Koch, 2 Er, 3 Er.
MEN = built(
    "Wirt/NN/sb/1/ms kam/VVFIN/ROOT/0 Koch/NN/sb/1/ms kam/VVFIN/ROOT/0 "
    "Er/PPER/sb/1/ms aß/VVFIN/ROOT/0 Er/PPER/sb/1/ms ging/VVFIN/ROOT/0"
)


def antecedents(decoder, scores, **options):
    return {
        link.anaphor: (link.antecedent, link.score) for link in decoded(decoder, MEN, scores, **options).links
    }


def test_best_takes_the_highest_score_and_of_equals_the_nearer():
    assert antecedents("best", {(2, 0): 0.9, (2, 1): 0.6}) == {2: (0, 0.9)}
    assert antecedents("best", {(2, 0): 0.6, (2, 1): 0.6}) == {2: (1, 0.6)}
    assert antecedents("best", {(2, 0): 0.4, (2, 1): 0.3}) == {}


def test_best_closes_no_cycle():
    assert antecedents("best", {(2, 3): 0.9, (3, 2): 0.9, (3, 0): 0.6}) == {2: (0, 0.9), 3: (0, 0.6)}


def test_closest_takes_the_nearest_pair_over_the_threshold():
    assert antecedents("closest", {(2, 0): 0.9, (2, 1): 0.6}) == {2: (1, 0.6)}
    assert antecedents("closest", {(2, 0): 0.9, (2, 1): 0.4}) == {2: (0, 0.9)}


SPLIT_VOTE = {(2, 0): 0.9, (2, 2): 0.1, (3, 0): 0.25, (3, 1): 0.35, (3, 2): 0.3, (3, 3): 0.1}


def test_entity_adds_what_a_pronoun_passes_on():
    assert antecedents("legacy.entity", SPLIT_VOTE)[3] == (0, 0.52)
    assert antecedents("best", SPLIT_VOTE, threshold=0.3)[3] == (1, 0.35)


@pytest.mark.parametrize("decoder", ["best", "closest", "legacy.entity"])
def test_the_threshold_applies_to_calibrated_scores(decoder):
    scores, humble = {(2, 0): 0.8, (2, 2): 0.2}, Calibration({"personal": (0.5, 0.0)})
    assert antecedents(decoder, scores, calibration=humble) == {2: (0, 0.6667)}
    assert antecedents(decoder, scores, calibration=humble, threshold=0.7) == {}
