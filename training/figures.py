"""The figures of the model card.

python -m training.figures CORPORA scores [MODEL...]   a shipped model on the scoring corpora
python -m training.figures CORPORA pipelines           the default model behind other pipelines
python -m training.figures CORPORA curve               precision and recall by threshold
python -m training.figures CORPORA held-out CONFIG...  trained without the held-out sources, scored on them
python -m training.figures CORPORA groups              the same without each group of features
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc

from spacy_anasample.corpora import read_corpus
from spacy_anasample.evaluation.report import HEADLINE, Evaluation, labels_from_raw_text
from spacy_anasample.experiments.output import markdown, new_figure, write_figure
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.learning.fitting import train
from spacy_anasample.learning.labels import Labels
from spacy_anasample.model.config import load_setup
from spacy_anasample.model.folder import load_model
from spacy_anasample.model.model import Model
from spacy_anasample.scoring.features.default import GROUPS
from spacy_anasample.support.registry import Choice
from training.common import ANSWERED, PIPELINE, ROOT, gold_docs, split_held_out, training_docs

SCORING = ("pcc", "parcorfull-news", "parcorfull-talks")


def scoring_docs(corpora: Path) -> list[Doc]:
    return [doc for name in SCORING for doc in gold_docs(corpora / name)]


def summary(model: Model, labels: Labels) -> list[Any]:
    report = Evaluation(model, labels).report()
    entity, kinds = report["model"]["entity"], report["by_kind"]
    by_kind = (f"{kind} {found['entity']['f1']:.3f}" for kind, found in kinds.items())
    return [entity["gold"], f"{entity['f1']:.3f}", entity["f1_interval"], ", ".join(by_kind)]


def curve(corpora: Path) -> list[list[Any]]:
    labels, model = labels_from_raw_text(scoring_docs(corpora), spacy.load(PIPELINE)), load_model("default")
    thresholds, rows = np.arange(1, 20) / 20, []
    for threshold in thresholds.tolist():
        evaluation = Evaluation(model, labels, threshold=threshold)
        found = evaluation.pronoun_figures(evaluation.outcomes)["entity"]
        rows.append([threshold, found["precision"], found["recall"], found["f1"]])
    outcomes = Evaluation(model, labels, threshold=0.05).outcomes
    scores, right = np.array(
        [(o.link.score, o.entity_right) for o in outcomes if o.link and o.kind in HEADLINE]
    ).T
    bins = np.array_split(np.argsort(scores), 8)
    figure = new_figure(8, 3.4)
    left, other = figure.subplots(1, 2)
    left.plot(thresholds, np.array(rows)[:, 1:], label=["precision", "recall", "F1"])
    left.set(xlabel="threshold", ylim=(0, 1))
    left.legend()
    other.plot([scores[part].mean() for part in bins], [right[part].mean() for part in bins], marker="o")
    other.plot([0, 1], [0, 1], color="grey", linestyle=":")
    other.set(xlabel="mean score of an eighth of the links", ylabel="share that is right")
    write_figure(figure, ROOT / "docs" / "figures" / "threshold.png")
    return rows


def held_out(corpora: Path, task: str, names: list[str]) -> list[list[Any]]:
    prose, held = split_held_out(gold_docs(corpora / "model-labelled"))
    labels = Labels(Markables(held), held)
    if task == "held-out":
        return [[n, *summary(train(training_docs(corpora, prose, n), load_setup(n)), labels)] for n in names]
    # Without the plays and the teacher's labels, which would triple the time.
    docs, base = [*prose, *read_corpus(ANSWERED)], load_setup("default")
    setups = {"all features": base}
    for group in GROUPS:
        options = {**base.features.options, "without": [group]}
        setups[f"without {group}"] = replace(base, features=Choice("default", options))
    setups["features of version 1"] = replace(base, features=Choice("default"))
    setups["with a second pass"] = replace(base, decoder=replace(base.decoder, rerank=True))
    setups["negatives sampled to 1:2"] = base.override(ratio=2.0)
    return [[name, *summary(train(docs, setup), labels)] for name, setup in setups.items()]


def main(corpora: Path, task: str, names: list[str]) -> list[list[Any]]:
    if task == "curve":
        return curve(corpora)
    if task in ("held-out", "groups"):
        return held_out(corpora, task, names)
    docs = scoring_docs(corpora)
    if task == "scores":
        labels = labels_from_raw_text(docs, spacy.load(PIPELINE))
        return [[name, *summary(load_model(name), labels)] for name in names or ["default"]]
    variants = [("de_core_news_sm", []), (PIPELINE, []), (PIPELINE, ["ner"]), ("de_core_news_lg", [])]
    return [
        [
            f"{name} {off}",
            *summary(load_model("default"), labels_from_raw_text(docs, spacy.load(name, exclude=off))),
        ]
        for name, off in variants
    ]


if __name__ == "__main__":
    header = (
        ["threshold", "precision", "recall", "F1"]
        if sys.argv[2] == "curve"
        else ["", "n", "F1", "95%", "kinds"]
    )
    print(markdown(header, main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])))
