"""Run a study's jobs in parallel, and keep each result so that an interrupted study can go on."""

import hashlib
from collections.abc import Callable, Hashable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from ..support.arrays import Array
from ..support.files import whole_or_nothing
from ..support.progress import track

Key = TypeVar("Key", bound=Hashable)
Result = dict[str, Array]


def fingerprint(*arrays: Array) -> str:
    digest = hashlib.sha256(version("spacy-anasample").encode())
    for array in arrays:
        digest.update(np.ascontiguousarray(array).tobytes())
    return digest.hexdigest()


def _run_and_store(job: Callable[[], Result], path: Path) -> None:
    with threadpool_limits(1):
        result = job()
    with whole_or_nothing(path) as draft:
        np.savez_compressed(draft, **result)  # type: ignore[arg-type]


def run_jobs(
    jobs: Mapping[Key, Callable[[], Result]], data: str, output: Path, workers: int
) -> dict[Key, Result]:
    """A stored result is used again where the job's key and the fingerprint of its `data` are the same."""
    paths = {
        key: output / "jobs" / f"{hashlib.sha256(f'{data}{key}'.encode()).hexdigest()[:24]}.npz"
        for key in jobs
    }
    pending = [key for key in jobs if not paths[key].exists()]
    running = Parallel(workers, return_as="generator_unordered", batch_size=1)
    finished = running(delayed(_run_and_store)(jobs[key], paths[key]) for key in pending)
    for _ in track(finished, f"Running ({len(jobs) - len(pending)} done before)", len(pending)):
        pass
    results = {}
    for key, path in paths.items():
        with np.load(path) as stored:
            results[key] = dict(stored)
    return results
