"""`anasample resolve` on the 2 million unlabelled words: two jobs beside one, and memory by size.

A shared machine's speed drifts, so one job does half of the texts before the two jobs, and half after.

python -m training.benchmarks.corpus CORPORA
"""

import json
import sys
import tempfile
from pathlib import Path

from training.benchmarks.measuring import run_measured
from training.common import records


def resolve(texts: list[dict[str, str]], jobs: int) -> float:
    """Run the command, print its figures and return its seconds."""
    with tempfile.TemporaryDirectory() as scratch:
        corpus, output = Path(scratch) / "in.jsonl", Path(scratch) / "out.jsonl"
        corpus.write_text("".join(json.dumps(record) + "\n" for record in texts), encoding="utf-8")
        seconds, megabytes = run_measured(
            "resolve", corpus, "--format", "jsonl", "-o", output, "--jobs", jobs
        )
    words = sum(len(record["text"].split()) for record in texts)
    print(f"--jobs {jobs}, {words:,} words: {seconds:.0f} s, largest process {megabytes:.0f} MB", flush=True)
    return seconds


if __name__ == "__main__":
    files = sorted((Path(sys.argv[1]) / "unlabelled").glob("*.jsonl"))
    texts = [record for path in files for record in records(path)]
    start_up = resolve([{"text": "Er kam."}], 1)
    resolve(texts[::10], 2)
    first_half, both_jobs, second_half = resolve(texts[::2], 1), resolve(texts, 2), resolve(texts[1::2], 1)
    one_job = first_half + second_half - start_up  # a single run would start only once
    print(f"two jobs run at {one_job / both_jobs:.2f} times the rate of one")
