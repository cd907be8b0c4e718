"""Time and memory on odd and oversized input, each beside a smaller or plainer input.

python -m training.benchmarks.limits CORPORA
"""

import gzip
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from training.benchmarks.measuring import run_measured
from training.common import records

SENTENCES = "Der Hund bellt. Er hat Hunger."
MEMORY_CAP = 2 << 30


def growth(folder: Path, corpora: Path) -> None:
    """Each pair of inputs should differ in time by no more than in size, and little in memory."""
    prose = "\n\n".join(record["text"] for record in records(corpora / "unlabelled" / "klexikon.jsonl"))[
        :1_600_000
    ]

    def corpus(size: int) -> str:
        return "\n".join(
            json.dumps({"text": prose[n : n + size], "links": []}) for n in range(0, len(prose), size)
        )

    inputs = {
        "underscores.txt": {count: f"{SENTENCES} {'_' * count}" for count in (4_000, 16_000)},
        "list.txt": {count: "Hund, Katze, Maus, " * (count // 6) for count in (4_500, 18_000)},
        "rows.csv": {
            count: "id;text\n" + "".join(f"{n};Nr. {n} fehlt.\n" for n in range(count))
            for count in (10_000, 100_000)
        },
        "characters-a-text.jsonl": {size: corpus(size) for size in (3_000, 200_000)},
    }
    for name, contents in inputs.items():
        for size, content in contents.items():
            (folder / name).write_text(content, encoding="utf-8")
            command = ["convert", "-o", folder / "out.spacy"] if name.endswith("jsonl") else ["resolve"]
            print(
                "{} {:,}: {:.1f} s, {:.0f} MB".format(name, size, *run_measured(*command, folder / name)),
                flush=True,
            )


def answers() -> None:
    """The wait of a client that writes one line at a time."""
    command, waits = [sys.executable, "-m", "spacy_anasample", "resolve", "--format", "jsonl"], []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        for _ in range(21):
            started = time.perf_counter()
            print(json.dumps({"text": SENTENCES}), file=process.stdin, flush=True)
            process.stdout.readline()
            waits.append(time.perf_counter() - started)
    print(f"an answer in a stream: {1000 * sorted(waits)[10]:.0f} ms")


def refusals(folder: Path) -> None:
    """A line of 1 GB, under a cap on memory."""
    for name in ("huge.jsonl.gz", "huge.txt.gz"):
        (folder / name).write_bytes(
            gzip.compress(b'{"text": "') + gzip.compress(b"Er kam. " * 1_250_000) * 100
        )
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    for *command, name in (
        ["resolve", "huge.jsonl.gz"],
        ["resolve", "huge.txt.gz"],
        ["evaluate", "huge.jsonl.gz"],
    ):
        seconds, megabytes = run_measured(*command, folder / name, status=1)
        print(*command, f"{name}: refused in {seconds:.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        growth(Path(scratch), Path(sys.argv[1]))
        answers()
        refusals(Path(scratch))
