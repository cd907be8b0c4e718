"""`anasample resolve` on the 2 million unlabelled words: two jobs beside one, and memory by size.

One job gets every second text, to save time.

python training/benchmark_corpus.py CORPORA
"""

import json
import sys
import tempfile
from pathlib import Path

from common import records, run_measured

if __name__ == "__main__":
    texts = [
        record
        for path in sorted((Path(sys.argv[1]) / "unlabelled").glob("*.jsonl"))
        for record in records(path)
    ]
    rates = []
    with tempfile.TemporaryDirectory() as scratch:
        corpus, output = Path(scratch) / "in.jsonl", Path(scratch) / "out.jsonl"
        for jobs, part in ((2, texts[::10]), (1, texts[::2]), (2, texts)):
            corpus.write_text("".join(json.dumps(record) + "\n" for record in part), encoding="utf-8")
            seconds, megabytes = run_measured(
                "resolve", corpus, "--format", "jsonl", "-o", output, "--jobs", jobs
            )
            words = sum(len(record["text"].split()) for record in part)
            rates.append(words / seconds)
            print(
                f"--jobs {jobs}, {words:,} words: {seconds:.0f} s, largest process {megabytes:.0f} MB",
                flush=True,
            )
    print(f"two jobs run at {rates[2] / rates[1]:.2f} times the rate of one")
