"""The resolver's time beside the pipeline's, and its time and memory by the length of a Doc.

python -m training.benchmarks.resolver CORPORA [MODEL]
"""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc

from spacy_anasample.doc.cleaning import CleanText
from spacy_anasample.doc.pieces import parse_long
from spacy_anasample.support.arrays import Array
from training.common import MODELS, PIPELINE, records

TURNS = 6


def seconds(work: Callable[[], object]) -> Array:
    """CPU time and time on the clock."""
    cpu, clock = time.process_time(), time.perf_counter()
    work()
    return np.array([time.process_time() - cpu, time.perf_counter() - clock])


def _rewrite(docs: list[Doc]) -> list[str]:
    return [doc._.anaphora_rewritten for doc in docs]


def main(corpora: Path, model: str) -> None:
    """Print the figures for one model."""
    nlp, started = spacy.load(PIPELINE), time.perf_counter()
    resolvers: dict[str, Any] = {
        mentions: nlp.create_pipe("anaphora_resolver", config={"model": model, "mentions": mentions})
        for mentions in (("all",) if model == "accurate" else ("all", "pronouns"))
    }
    for resolver in resolvers.values():
        resolver(nlp("Der Hund bellt. Er hat Hunger."))
    size = sum(path.stat().st_size for path in [*(MODELS / model).iterdir(), *MODELS.glob("*.npz")]) / 1e6
    print(f"load and first text: {time.perf_counter() - started:.2f} s; with the lexicon {size:.1f} MB")

    def compare(name: str, texts: list[str]) -> list[Doc]:
        spent, everything = {key: np.zeros(2) for key in ("pipeline", *resolvers, "rewriting")}, []
        for turn in range(TURNS):  # in turns, since a shared machine's speed drifts
            docs: list[Doc] = []
            spent["pipeline"] += seconds(partial(docs.extend, nlp.pipe(texts[turn::TURNS])))
            for mentions, resolver in resolvers.items():
                spent[mentions] += seconds(partial(list, resolver.pipe(docs)))
            spent["rewriting"] += seconds(partial(_rewrite, docs))
            everything += docs
        parsing, tokens = spent.pop("pipeline"), sum(map(len, everything))
        print(f"{name}, {tokens:,} tokens: the pipeline takes {1e6 * parsing[0] / tokens:.0f} µs a token")
        for key, own in spent.items():
            print("  {} adds {:.1%} in CPU time and {:.1%} on the clock".format(key, *own / parsing))
        return everything

    files, step = sorted((corpora / "unlabelled").glob("*.jsonl")), 100 if model == "accurate" else 16
    docs = compare("documents", [record["text"] for path in files for record in records(path)[::step]])
    if model != "accurate":
        compare("sentences", [sentence.text for doc in docs[::6] for sentence in doc.sents])
    novel = CleanText(next((corpora / "whole-novel").glob("*.txt")).read_text(encoding="utf-8")).text
    for share in (16, 4, 1):
        parsed: list[Doc] = []
        parsing = seconds(
            partial(parsed.extend, map(partial(parse_long, nlp), [novel[: len(novel) // share]]))
        )
        added = [f"{key} {(seconds(partial(r, *parsed)) / parsing)[1]:.0%}" for key, r in resolvers.items()]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"one Doc of {len(*parsed):,} tokens adds on the clock: {', '.join(added)}; peak {peak:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "default")
