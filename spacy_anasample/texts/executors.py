"""Run batches here, on several cores or on a Dask cluster, and give their results in order."""

import multiprocessing
import os
import signal
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..errors import AnasampleError
from .inputs import Problem, Text
from .worker import Settings, process

BATCH_CHARACTERS, BATCH_TEXTS = 25_000, 256
CONNECT_SECONDS = 10

Batch = list[Text | Problem]


def batches(items: Iterable[Text | Problem]) -> Iterator[Batch]:
    batch: Batch = []
    size = 0
    for item in items:
        batch.append(item)
        size += len(item.text) if isinstance(item, Text) else 0
        if size >= BATCH_CHARACTERS or len(batch) >= BATCH_TEXTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _prepare_worker(threads: int) -> None:
    """The parent deals with Ctrl-C, and a worker does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    parent = multiprocessing.parent_process()

    def exit_with_parent() -> None:
        if parent:
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def _cores(jobs: int) -> Iterator[tuple[Callable[..., Any], int]]:
    threads = max((os.cpu_count() or 1) // jobs, 1)
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _prepare_worker, (threads,))
    try:
        yield pool.submit, jobs
    except BrokenProcessPool as error:
        raise AnasampleError(
            "A worker died, perhaps for lack of memory. Run again, with fewer --jobs."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Callable[..., Any], int]]:
    try:
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
    except ImportError as error:
        raise AnasampleError("--scheduler needs Dask: pip install 'spacy-anasample[dask]'.") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AnasampleError(f"No Dask scheduler answers at {address}. Check the address.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * CONNECT_SECONDS)
            yield partial(client.submit, pure=False), sum(client.nthreads().values())
        except (KilledWorker, FutureCancelledError, TimeoutError) as error:
            raise AnasampleError(
                f"The cluster at {address} has no working workers. Mend it and run again."
            ) from error


def processed(
    items: Iterable[Text | Problem], first: int, settings: Settings, jobs: int, scheduler: str | None
) -> Iterator[tuple[Batch, list[str | Problem]]]:
    """Each batch with its results. Only a few batches for each worker are under way at a time."""
    if jobs == 1 and not scheduler:
        for batch in batches(items):
            yield batch, process(settings, "", first, batch)
            first += len(batch)
        return
    run = uuid.uuid4().hex
    with _cluster(scheduler) if scheduler else _cores(jobs) as (submit, workers):
        waiting: deque[tuple[Batch, Any]] = deque()
        for batch in batches(items):
            waiting.append((batch, submit(partial(process, settings, run, first, batch))))
            first += len(batch)
            if len(waiting) > 4 * workers:
                batch, future = waiting.popleft()
                yield batch, future.result()
        for batch, future in waiting:
            yield batch, future.result()
