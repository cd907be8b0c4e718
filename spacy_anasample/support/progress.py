"""Progress bars on standard error, shown only while the command line asks for them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

T = TypeVar("T")
_BARS: ContextVar[Progress | None] = ContextVar("bars", default=None)


@contextmanager
def showing_progress(wanted: bool = True) -> Iterator[None]:
    """Let `track` draw bars within this block, if standard error is a terminal."""
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    if not (wanted and console.is_terminal):
        yield
        return
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bars:
        previous = _BARS.set(bars)
        try:
            yield
        finally:
            _BARS.reset(previous)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """The items, with a bar where bars are shown."""
    bars = _BARS.get()
    if bars is None:
        yield from items
        return
    task = bars.add_task(description, total=total)
    yield from bars.track(items, total=total, task_id=task)
    bars.remove_task(task)
