"""Run batches here, on several cores or on a Dask cluster, and give their results in order."""

import os
import signal
import sys
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice

import joblib
from spacy.training.batchers import minibatch_by_words
from threadpoolctl import threadpool_limits

from ..errors import AnasampleError, needs_extra
from .bursts import bursts
from .items import Item, Problem, Text
from .worker import Settings, process

BATCH_CHARACTERS, BATCH_TEXTS = 25_000, 256
BATCHES_A_WORKER, ROUND = 4, 200
MOST_ON_WINDOWS = 60
CONNECT_SECONDS = 10

Batch = list[Item]
Results = list[str | Problem]
Job = Callable[[], Results]
Runner = Callable[[Iterator[Job]], Iterator[Results]]


def batches(items: Iterable[Item]) -> Iterator[Batch]:
    """Texts in their order, bundled to about `BATCH_CHARACTERS`."""

    def weight(item: Item) -> int:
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


@contextmanager
def _cores(cores: int) -> Iterator[Runner]:
    """joblib limits each worker's threads, and runs a single job in this process."""
    cores = min(cores, MOST_ON_WINDOWS) if sys.platform == "win32" else cores
    with joblib.parallel_config("loky", initializer=_prepare_worker, initargs=(os.getpid(),)):
        running = joblib.Parallel(cores, return_as="generator", batch_size=1)

    def run(jobs: Iterator[Job]) -> Iterator[Results]:
        # In rounds, since joblib would go on and hold all results while a slow reader takes the first.
        for first in jobs:
            yield from running(joblib.delayed(job)() for job in chain([first], islice(jobs, ROUND * cores)))

    try:
        yield run
    except BrokenProcessPool as error:
        raise AnasampleError(
            "A worker died, perhaps for lack of memory. Run again, with fewer --jobs."
        ) from error


def _on_one_thread(job: Job) -> Results:
    with threadpool_limits(1):
        return job()


@contextmanager
def _cluster(address: str) -> Iterator[Runner]:
    with needs_extra("dask", "--scheduler"):
        from distributed import Client, Future
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AnasampleError(f"No Dask scheduler answers at {address}. Check the address.") from error

    def run(jobs: Iterator[Job]) -> Iterator[Results]:
        waiting: deque[Future[Results]] = deque()
        try:
            client.wait_for_workers(1, timeout=6 * CONNECT_SECONDS)
            room = BATCHES_A_WORKER * sum(client.nthreads().values())
            for job in jobs:
                waiting.append(client.submit(partial(_on_one_thread, job), pure=False))
                if len(waiting) > room:
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)
        except AnasampleError:
            raise
        except Exception as error:  # whatever the scheduler or a worker raised
            raise AnasampleError(
                f"The cluster at {address} could not do the work ({type(error).__name__}). It needs working "
                "workers, and this version of spacy-anasample on them and on the scheduler."
            ) from error

    with client:
        yield run


def processed(
    items: Iterable[Item], first: int, settings: Settings, cores: int, scheduler: str | None, answers: bool
) -> Iterator[tuple[Batch, Results]]:
    """Resolve the items, and give each batch with its results.

    With `answers`, a batch starts when the input pauses, even if it is not full.
    """
    run, under_way = uuid.uuid4().hex, deque[Batch]()

    def jobs(burst: Iterable[Item]) -> Iterator[Job]:
        nonlocal first
        for batch in batches(burst):
            under_way.append(batch)
            job = partial(process, settings, run, first, batch)
            first += len(batch)
            yield job

    with _cluster(scheduler) if scheduler else _cores(cores) as runner:
        for burst in bursts(items) if answers else [iter(items)]:
            for results in runner(jobs(burst)):
                yield under_way.popleft(), results
