"""Our classifiers beside Debian's `timbl` and `weka`, and the study's time, at the paper's size.

python -m training.benchmarks.sampling CORPORA [peers] [study]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from spacy_anasample.experiments.sampling import Study, cut_folds
from spacy_anasample.experiments.sampling_report import Report
from spacy_anasample.learning.classifiers import fit
from spacy_anasample.learning.feature_trainer import training_instances
from spacy_anasample.learning.instances import Instances
from spacy_anasample.model.config import load_setup
from spacy_anasample.support.arrays import Array
from spacy_anasample.support.measures import of_decisions
from spacy_anasample.support.registry import Choice
from training.common import gold_docs

PAPER_PAIRS = 146_153 + 16_239
WEKA = {"tree": "trees.J48 -C 0.25 -M 2 -S", "maxent": "functions.Logistic -R 1.0E-8 -M -1"}


def write_pairs(path: Path, instances: Instances) -> None:
    """As ARFF for Weka, or as plain rows for TiMBL."""
    lines = []
    if path.suffix == ".arff":
        columns = zip((*instances.names, "class"), (*instances.levels, 2), strict=True)
        lines = ["@relation pairs", *(f"@attribute {n} {set(range(size))}" for n, size in columns), "@data"]
    rows = np.column_stack([instances.values, instances.labels]).astype(int).tolist()
    path.write_text("\n".join([*lines, *(",".join(map(str, row)) for row in rows)]) + "\n")


def peer(name: str, training: Instances, test: Instances, folder: Path) -> tuple[Array, float]:
    """The other program's decisions, and its seconds."""
    suffix = "data" if name == "memory" else "arff"
    write_pairs(folder / f"train.{suffix}", training)
    write_pairs(folder / f"test.{suffix}", test)
    command = "timbl -f train.data -t test.data -mM -k20 -o out"
    if name != "memory":
        command = (
            f"java -cp /usr/share/java/weka.jar weka.classifiers.{WEKA[name]} -t train.arff -T test.arff -p 0"
        )
    started = time.perf_counter()
    printed = subprocess.run(command.split(), cwd=folder, check=True, capture_output=True, text=True).stdout
    seconds = time.perf_counter() - started
    if name == "memory":
        return np.array([line.endswith("1") for line in (folder / "out").read_text().split()]), seconds
    return np.array(
        [line.split()[2] == "2:1" for line in printed.splitlines() if line.count(":") == 2]
    ), seconds


def compare(training: Instances, test: Instances, folder: Path) -> None:
    """Print how far each of ours agrees with its peer."""
    for name in ("memory", "tree", "maxent"):
        theirs, their_seconds = peer(name, training, test, folder)
        started = time.perf_counter()
        ours = fit(training, Choice(name), 0).logits(test.values) > 0
        seconds = time.perf_counter() - started
        print(
            f"{name}: same decisions {np.mean(ours == theirs):.2%},",
            "F {:.3f} beside {:.3f},".format(*(of_decisions(p, test.labels)["f1"] for p in (ours, theirs))),
            f"{seconds:.2f} s beside {their_seconds:.2f} s ({seconds / their_seconds:.2f})",
            flush=True,
        )


if __name__ == "__main__":
    corpora, parts = Path(sys.argv[1]), sys.argv[2:] or ["peers", "study"]
    docs = gold_docs(corpora / "model-labelled") + gold_docs(corpora / "gerdracor")
    pairs = training_instances(docs, load_setup("paper")).select(np.arange(PAPER_PAIRS))
    folds = cut_folds(pairs, 10, by_document=False, seed=0)
    with tempfile.TemporaryDirectory() as scratch:
        if "peers" in parts:
            compare(pairs.select(folds != 0), pairs.select(folds == 0), Path(scratch))
        if "study" in parts:
            start = time.perf_counter()
            study = Study(pairs, folds, [Choice(name) for name in ("memory", "tree", "maxent")], 0, orders=0)
            Report(study, study.run(Path(scratch), 2)).write(Path(scratch))
            print(f"Tables 2 and 3 on {len(pairs):,} pairs: {time.perf_counter() - start:.0f} s")
