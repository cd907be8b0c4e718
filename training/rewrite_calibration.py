"""Fit `rewriting/sureness.toml` on the held-out sources of `model-chains`. Run it after training new models.

python -m training.rewrite_calibration CORPORA
"""

import sys
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import spacy
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from spacy_anasample.doc.cleaning import is_tidy
from spacy_anasample.learning.training_set import is_held_out
from spacy_anasample.rewriting.replacements import plans_of
from spacy_anasample.rewriting.sureness import WEIGHTS, Way
from training.benchmarks.rewriting import Gold
from training.common import HELD_OUT_PARTS, PIPELINE, records

BANDS = (0, 0.5, 0.7, 0.8, 0.9, 0.95, 1)


def judged_ways(corpora: Path) -> Iterator[tuple[Way, bool, str]]:
    """Each replacement that a model would make with no threshold, whether it is right, and its source."""
    found = (
        record for path in sorted((corpora / "model-chains").glob("*.jsonl")) for record in records(path)
    )
    # An untidy Doc stores its plans without their ways.
    held_out = [r for r in found if is_held_out(r["source"], HELD_OUT_PARTS) and is_tidy(r["text"])]
    docs = list(spacy.load(PIPELINE).pipe(record["text"] for record in held_out))
    for model, mentions in product(("default", "accurate"), ("pronouns", "all")):
        config = {"model": model, "mentions": mentions, "rewrite_threshold": 0.0}
        resolver = spacy.blank("de").add_pipe("anaphora_resolver", config=config)
        for record, doc in zip(held_out, map(resolver, docs), strict=True):
            gold = Gold(record, doc)
            for start, end, text, entity_id, _, way in plans_of(doc[:]):
                if way and start not in gold.unclear:
                    yield way, gold.is_right(start, end, text, entity_id), record["source"]


def main(corpora: Path) -> None:
    """Write the weights, and print how well they hold on sources that they were not fitted on."""
    ways, right, sources = zip(*judged_ways(corpora), strict=True)
    table, labels = DictVectorizer(sparse=False), np.array(right)
    evidence = table.fit_transform([way.evidence() for way in ways])
    regression = LogisticRegression(fit_intercept=False, max_iter=1000).fit(evidence, labels)
    lines = [
        f"{name} = {weight:.3f}\n"
        for name, weight in zip(table.feature_names_, *regression.coef_, strict=True)
    ]
    WEIGHTS.write_text("".join(["# Written by training/rewrite_calibration.py.\n", *lines]), encoding="utf-8")
    _, unseen = cross_val_predict(
        regression, evidence, labels, groups=sources, cv=GroupKFold(), method="predict_proba"
    ).T
    for low, high in pairwise(BANDS):
        if (band := (unseen >= low) & (unseen < high)).any():
            print(f"sureness {low} to {high}: {labels[band].mean():.3f} of {band.sum()} right")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
