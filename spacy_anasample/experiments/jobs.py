"""Run a study's jobs in parallel, and keep each result so that an interrupted study can go on."""

from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import TypeVar

import joblib
from threadpoolctl import threadpool_limits

from ..support.arrays import Array
from ..support.progress import track

Key = TypeVar("Key", bound=Hashable)
Result = dict[str, Array]
CACHE = "jobs"


def _package_checksum() -> str:
    """Changes with any of the package's code, word lists and weights."""
    package = Path(__file__).parent.parent
    files = sorted(path for path in package.rglob("*") if path.suffix in (".py", ".toml", ".npz"))
    return str(joblib.hash([path.read_bytes() for path in files]))


def _run(identity: str, job: Callable[[], Result]) -> Result:
    with threadpool_limits(1):
        return job()


def run_jobs(
    jobs: Mapping[Key, Callable[[], Result]], data: object, output: Path, workers: int
) -> dict[Key, Result]:
    """Each job's result. A stored one is used again if its key, the `data` and our code are the same."""
    remembered = joblib.Memory(output / CACHE, compress=True, verbose=0).cache(_run, ignore=["job"])
    prefix = joblib.hash((_package_checksum(), data))  # hashing the data for each job would be slow
    running = joblib.Parallel(workers, return_as="generator", batch_size=1)
    results = running(joblib.delayed(remembered)(f"{prefix}{key}", job) for key, job in jobs.items())
    return dict(zip(jobs, track(results, "Running", len(jobs)), strict=True))
