"""Divide piped input where it pauses, so that a client which waits for an answer gets it."""

import queue
import threading
from collections.abc import Iterable, Iterator

from .items import Item

PAUSE_SECONDS = 0.02
MOST_WAITING = 256


def bursts(items: Iterable[Item]) -> Iterator[Iterator[Item]]:
    """Runs of items that came with no pause between them. Each must be used up before the next is taken."""
    waiting: queue.Queue[Item | Exception | None] = queue.Queue(MOST_WAITING)
    has_ended = False

    def read() -> None:
        try:
            for item in items:
                waiting.put(item)
        except Exception as error:
            waiting.put(error)
        waiting.put(None)

    def burst(item: Item | Exception | None) -> Iterator[Item]:
        nonlocal has_ended
        while item is not None:
            if isinstance(item, Exception):
                raise item
            yield item
            try:
                item = waiting.get(timeout=PAUSE_SECONDS)
            except queue.Empty:
                return
        has_ended = True

    threading.Thread(target=read, daemon=True).start()
    while not has_ended:
        yield burst(waiting.get())
