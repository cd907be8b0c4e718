"""The time of the co-training study on PCC.

python -m training.benchmarks.cotraining CORPORA [JOBS]
"""

import sys
import tempfile
from pathlib import Path

from training.benchmarks.measuring import run_measured

if __name__ == "__main__":
    corpus, jobs = Path(sys.argv[1]) / "pcc", sys.argv[2] if len(sys.argv) > 2 else "2"
    with tempfile.TemporaryDirectory() as scratch:
        seconds, _ = run_measured("experiment", "cotraining", corpus, "--output", scratch, "--jobs", jobs)
    print(f"The co-training study with {jobs} jobs: {seconds:.0f} s")
