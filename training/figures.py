"""The figures in the docs that are about accuracy.

python -m training.figures CORPORA scores MODEL...     on the scoring corpora
python -m training.figures CORPORA held-out MODEL...   on the held-out sources of the training data
python -m training.figures CORPORA texts MODEL...      by kind of text, on the model-labelled test texts
python -m training.figures CORPORA plays MODEL...      on held-out plays
python -m training.figures CORPORA curve MODEL...      precision and recall by threshold, and the figure
python -m training.figures CORPORA adapting MODEL...   adapted to ten texts, and to plays
python -m training.figures CORPORA untidy MODEL...     the share of links that untidy text changes
"""

import random
import re
import sys
import textwrap
import time
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc

from spacy_anasample.corpora.gold import about
from spacy_anasample.doc.cleaning import CleanText, is_tidy
from spacy_anasample.evaluation.chains import chain_report
from spacy_anasample.evaluation.report import HEADLINE, Evaluation, parsed_again
from spacy_anasample.evaluation.speakers import speaker_figures
from spacy_anasample.experiments.output import new_figure, write_figure
from spacy_anasample.learning.adapting import adapt
from spacy_anasample.model.folder import load_model
from spacy_anasample.model.model import Model, Request
from spacy_anasample.pipelines import parser
from spacy_anasample.support.measures import paired_difference
from training.common import PIPELINE, ROOT, gold_docs, records, split_held_out, split_plays

SCORING = ("pcc", "parcorfull-news", "parcorfull-talks")
ACTS = 12


class Corpus:
    """Gold Docs, and a parse of their raw text."""

    def __init__(self, docs: list[Doc]) -> None:
        self.docs, self.parsed = docs, parsed_again(docs, parser())

    def evaluated(self, model: Model, **request: Any) -> Evaluation:
        """A model's run on it."""
        return Evaluation(model, self.parsed, self.docs, Request(**request))

    def f1(self, model: Model) -> float:
        """The entity measure."""
        evaluation = self.evaluated(model)
        return float(evaluation.pronoun_figures(evaluation.outcomes)["entity"]["f1"])


def _scoring(corpora: Path) -> Corpus:
    return Corpus([doc for name in SCORING for doc in gold_docs(corpora / name)])


def _summaries(corpus: Corpus, names: list[str]) -> Iterator[object]:
    for name in names:
        report = corpus.evaluated(model := load_model(name)).report()
        kinds = {kind: found["entity"]["f1"] for kind, found in report["by_kind"].items()}
        yield name, report["model"]["entity"], kinds
        whole = corpus.evaluated(model, mentions="all")
        chains = chain_report(whole.labels, whole.resolution, corpus.docs)["by head, without singletons"]
        yield (
            "CoNLL",
            chains["CoNLL"]["f1"],
            "speakers",
            speaker_figures(whole.labels, whole.resolution)["f1"],
        )


def scores(corpora: Path, names: list[str]) -> Iterator[object]:
    """The entity measure and the CoNLL score on the scoring corpora."""
    return _summaries(_scoring(corpora), names)


def held_out(corpora: Path, names: list[str]) -> Iterator[object]:
    """The same on the held-out sources of the whole chains."""
    _, docs = split_held_out(gold_docs(corpora / "model-chains"))
    return _summaries(Corpus(docs), names)


def by_kind_of_text(corpora: Path, names: list[str]) -> Iterator[object]:
    """The same for each file of the model-labelled test texts."""
    for path in sorted((corpora / "model-chains-test").glob("*.jsonl")):
        yield path.stem
        yield from _summaries(Corpus(gold_docs(path)), names)


def curve(corpora: Path, names: list[str]) -> Iterator[object]:
    """Precision and recall from some scores upwards. Draws the figure too."""
    corpus, figure = _scoring(corpora), new_figure(8, 3.4)
    left, right = figure.subplots(1, 2)
    for name in names:
        outcomes = [o for o in corpus.evaluated(load_model(name)).outcomes if o.kind in HEADLINE]
        links = sorted(((o.link.score, o.entity_right) for o in outcomes if o.link), reverse=True)
        score, is_right = np.array(links).T
        recall = is_right.cumsum() / sum(bool(outcome.nearest) for outcome in outcomes)
        precision = is_right.cumsum() / np.arange(1, len(links) + 1)
        for least in (0, 0.5, 0.7, 0.9):
            yield name, least, f"{precision[score >= least][-1]:.2f} / {recall[score >= least][-1]:.2f}"
        left.plot(recall[50:], precision[50:], label=name)
        parts = np.array_split(np.arange(len(links)), 8)
        right.plot(
            [score[part].mean() for part in parts], [is_right[part].mean() for part in parts], marker="o"
        )
    left.set(xlabel="recall", ylabel="precision")
    left.legend()
    right.plot([0, 1], [0, 1], color="grey", linestyle=":")
    right.set(xlabel="mean score of an eighth of the links", ylabel="share that is right")
    write_figure(figure, ROOT / "docs" / "figures" / "threshold.png")


def plays(corpora: Path, names: list[str]) -> Iterator[object]:
    """The same on the plays that no shipped model was trained on."""
    return _summaries(Corpus(split_plays(corpora)[1]), names)


def adapting(corpora: Path, names: list[str]) -> Iterator[object]:
    """F1 on the scoring corpora before and after draws of ten texts, and on held-out plays after others."""
    scoring, (taught, scored) = _scoring(corpora), split_plays(corpora)
    used = {about(doc)["source"] for doc in (*taught, *scored)}
    acts = [doc for doc in gold_docs(corpora / "gerdracor") if about(doc)["source"] not in used][:ACTS]
    other_plays, (_, unseen) = Corpus(scored), split_held_out(gold_docs(corpora / "model-labelled"))
    for name in names:
        model = load_model(name)
        draws = 1 if model.setup.scorer.name == "encoder" else 5
        after = [scoring.f1(adapt(model, random.Random(seed).sample(unseen, 10))) for seed in range(draws)]
        yield name, "ten texts", scoring.f1(model), min(after), max(after)
        before, started = other_plays.evaluated(model).entity_counts(), time.perf_counter()
        adapted = adapt(model, acts, nlp=parser())
        took = f"{ACTS} acts in {time.perf_counter() - started:.0f} s"
        yield name, took, paired_difference(other_plays.evaluated(adapted).entity_counts(), before)


def _hyphenated(text: str) -> str:
    wrapped = _by_paragraph(lambda paragraph: textwrap.fill(paragraph, 70, break_on_hyphens=False))(text)
    return re.sub(r"\n(\w[a-zäöü]{2})(?=[a-zäöü]{5})", r" \1-\n", wrapped)


def _by_paragraph(change: Callable[[str], str]) -> Callable[[str], str]:
    return lambda text: "\n\n".join(map(change, text.split("\n\n")))


UNTIDINESS: dict[str, Callable[[str], str]] = {
    "soft hyphens": lambda text: re.sub(r"(?<=[a-z][aeiou])(?=[^\Waeiou][aeiou]\w)", "\u00ad", text),
    "wrapped and hyphenated": _hyphenated,
    "decomposed umlauts": lambda text: unicodedata.normalize("NFD", text),
    "no-break spaces": lambda text: re.sub(r"(?<=\b\w{3}) ", "\u00a0", text),
    "double spaces": lambda text: text.replace(". ", ".  ").replace(", ", ",  "),
    "e-mail quoting": lambda text: textwrap.indent(
        _by_paragraph(lambda paragraph: textwrap.fill(paragraph, 70, break_on_hyphens=False))(text),
        "> ",
        lambda _: True,
    ),
}


def untidy(corpora: Path, names: list[str]) -> Iterator[object]:
    """The links that each kind of untidiness changes in 80 texts."""
    texts = [
        r["text"] for path in sorted((corpora / "model-labelled").glob("*.jsonl")) for r in records(path)
    ]
    texts = random.Random(0).sample(list(filter(is_tidy, texts)), 80)
    for name in names:
        (nlp := spacy.load(PIPELINE)).add_pipe("anaphora_resolver", config={"model": name})

        def links(versions: list[str], nlp: Any = nlp) -> set[tuple[int, ...]]:
            """By the number of letters before the pronoun and before its antecedent's head."""
            return {
                (
                    number,
                    *(
                        len(re.findall(r"\w", CleanText(doc.text[: told[key][0]]).text))
                        for key in ("pronoun", "head")
                    ),
                )
                for number, doc in enumerate(nlp.pipe(versions))
                for told in (link.to_dict() for link in doc._.anaphora)
            }

        clean = links(texts)
        for kind, spoil in UNTIDINESS.items():
            changed = {link[:2] for link in clean ^ links(list(map(spoil, texts)))}
            yield name, kind, f"{len(changed)} of {len(clean)}"


if __name__ == "__main__":
    _, folder, task, *models = sys.argv
    tasks = {
        "scores": scores,
        "held-out": held_out,
        "texts": by_kind_of_text,
        "plays": plays,
        "curve": curve,
        "adapting": adapting,
        "untidy": untidy,
    }
    for row in tasks[task](Path(folder), models):
        print(row, flush=True)
