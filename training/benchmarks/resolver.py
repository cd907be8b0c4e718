"""The resolver's CPU time beside the pipeline's, its cost a token by length, and its time to load.

python -m training.benchmarks.resolver CORPORA [MODEL]
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc

from training.common import MODELS, PIPELINE, records

TURNS = 6
LENGTHS = (1_000, 10_000, 50_000, 150_000)


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    """CPU time and time on the clock."""
    cpu, clock = time.process_time(), time.perf_counter()
    work()
    return time.process_time() - cpu, time.perf_counter() - clock


def main(corpora: Path, model: str) -> None:
    nlp = spacy.load(PIPELINE)
    started = time.perf_counter()
    resolver = nlp.add_pipe("anaphora_resolver", config={"model": model})
    nlp("Der Hund bellt. Er hat Hunger.")
    size = sum(path.stat().st_size for path in [*(MODELS / model).iterdir(), *MODELS.glob("*.npz")]) / 1e6
    print(f"load and first text: {time.perf_counter() - started:.2f} s; with the lexicon {size:.1f} MB")
    nlp.disable_pipe("anaphora_resolver")
    is_slow = model == "accurate"
    files = sorted((corpora / "unlabelled").glob("*.jsonl"))
    texts = [record["text"] for path in files for record in records(path)[:: 250 if is_slow else 12]]
    docs: list[Doc] = []

    def compare(name: str, inputs: list[str]) -> None:
        docs.clear()
        parsing, resolving = np.zeros(2), np.zeros(2)
        # In turns, since a shared machine's speed drifts.
        for turn in range(TURNS):
            done = len(docs)
            parsing += seconds(partial(docs.extend, nlp.pipe(inputs[turn::TURNS])))
            resolving += seconds(partial(list, resolver.pipe(docs[done:])))  # type: ignore[attr-defined]
        tokens = sum(map(len, docs))
        print(
            f"{name}, {tokens:,} tokens: pipeline {1e6 * parsing[0] / tokens:.0f} µs a token, resolver adds",
            f"{resolving[0] / parsing[0]:.1%} in CPU time and {resolving[1] / parsing[1]:.1%} on the clock",
        )

    compare("documents", texts)
    if is_slow:
        return
    whole = Doc.from_docs(docs, exclude=["tensor", "user_data"])  # type: ignore[call-arg]
    compare("sentences", [sentence.text for sentence in whole.sents if sentence.end < 30_000])
    for length in LENGTHS:
        # The same tokens each time, cut into Docs of this length.
        parts = [whole[start : start + length].as_doc() for start in range(0, LENGTHS[-1], length)]
        cpu = seconds(lambda parts=parts: [resolver(part) for part in parts])[0]  # type: ignore[misc]
        print(f"Docs of {length:,} tokens: {1e6 * cpu / sum(map(len, parts)):.1f} µs a token")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "default")
