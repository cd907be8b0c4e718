"""What a long list of known names costs, and how the tables and the page grow with the text.

python -m training.benchmarks.known CORPORA
"""

import json
import os
import sys
import tempfile
from itertools import islice, product
from pathlib import Path

from training.benchmarks.measuring import run_measured
from training.common import records

TEXTS, FIRMS = 200, 10_000
SYLLABLES = "bra lu hal ven tor mi dex ko ra sen wal gri no pel tis".split()


def processor_seconds(*arguments: object) -> float:
    """Of one run. Other work on the machine hardly changes these, unlike the time on the clock."""
    before = os.times().children_user
    run_measured(*arguments)
    return os.times().children_user - before


def long_list(folder: Path, corpora: Path) -> None:
    """The same news with no list, and with one of invented firms."""
    news = islice(records(corpora / "model-chains" / "wikinews.jsonl"), TEXTS)
    (texts := folder / "news.jsonl").write_text("\n".join(json.dumps({"text": r["text"]}) for r in news))
    names = ["".join(parts).title() for parts in islice(product(SYLLABLES, repeat=4), FIRMS)]
    rows = ["name;aliases", *(f"{name} Logistik GmbH;{name}" for name in names)]
    (firms := folder / "firms.csv").write_text("\n".join(rows))
    without = processor_seconds("resolve", texts, "--mentions", "all")
    listed = processor_seconds("resolve", texts, "--mentions", "all", "--known", firms)
    print(f"{FIRMS:,} firms: {listed / without:.2f} times the {without:.1f} s of no list", flush=True)


def growth(folder: Path, corpora: Path) -> None:
    """A quarter of a novel beside all of it, in each format."""
    novel = next((corpora / "whole-novel").glob("*.txt")).read_text("utf-8")
    for name, size in product(["mentions", "html"], [len(novel) // 4, len(novel)]):
        (path := folder / "novel.txt").write_text(novel[:size], "utf-8")
        seconds = processor_seconds("resolve", path, "--mentions", "all", "--format", name)
        print(f"{name}, {size:,} characters: {seconds:.1f} s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        long_list(Path(scratch), Path(sys.argv[1]))
        growth(Path(scratch), Path(sys.argv[1]))
