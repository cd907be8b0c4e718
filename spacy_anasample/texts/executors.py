"""Run batches here, on several cores or on a Dask cluster, and give their results in order."""

import os
import signal
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from functools import partial

import joblib
from spacy.training.batchers import minibatch_by_words

from ..errors import AnasampleError
from .inputs import Problem, Text
from .worker import Settings, process

BATCH_CHARACTERS, BATCH_TEXTS = 25_000, 256
BATCHES_A_WORKER = 4
CONNECT_SECONDS = 10

Batch = list[Text | Problem]
Results = list[str | Problem]
Job = Callable[[], Results]


def batches(items: Iterable[Text | Problem]) -> Iterator[Batch]:
    """Texts in their order, bundled to about `BATCH_CHARACTERS`."""

    def weight(item: Text | Problem) -> int:
        # spaCy's batcher would let an oversized text overtake the others.
        length = len(item.text) if isinstance(item, Text) else 0
        return min(max(length, BATCH_CHARACTERS // BATCH_TEXTS), BATCH_CHARACTERS)

    return iter(minibatch_by_words(items, BATCH_CHARACTERS, tolerance=0, get_length=weight))


def _prepare_worker(parent: int) -> None:
    """The parent deals with Ctrl-C, and a worker does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


def _on_cores(jobs: Iterator[Job], cores: int) -> Iterator[Results]:
    """joblib limits each worker's threads, and runs a single job in this process."""
    with joblib.parallel_config("loky", initializer=_prepare_worker, initargs=(os.getpid(),)):
        running = joblib.Parallel(cores, return_as="generator", batch_size=1)
    try:
        yield from running(joblib.delayed(job)() for job in jobs)
    except BrokenProcessPool as error:
        raise AnasampleError(
            "A worker died, perhaps for lack of memory. Run again, with fewer --jobs."
        ) from error


def _on_cluster(jobs: Iterator[Job], address: str) -> Iterator[Results]:
    try:
        from distributed import Client, Future, KilledWorker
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
            room = BATCHES_A_WORKER * sum(client.nthreads().values())
            waiting: deque[Future[Results]] = deque()
            for job in jobs:
                waiting.append(client.submit(job, pure=False))
                if len(waiting) > room:
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)
        except (KilledWorker, FutureCancelledError, TimeoutError) as error:
            raise AnasampleError(
                f"The cluster at {address} has no working workers. Mend it and run again."
            ) from error


def processed(
    items: Iterable[Text | Problem], first: int, settings: Settings, cores: int, scheduler: str | None
) -> Iterator[tuple[Batch, Results]]:
    """Each batch with its results. Only a few batches for each worker are under way at a time."""
    run, under_way = uuid.uuid4().hex, deque[Batch]()

    def jobs() -> Iterator[Job]:
        number = first
        for batch in batches(items):
            under_way.append(batch)
            yield partial(process, settings, run, number, batch)
            number += len(batch)

    for results in _on_cluster(jobs(), scheduler) if scheduler else _on_cores(jobs(), cores):
        yield under_way.popleft(), results
