"""The `anasample` command."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from typing import Annotated, Any

import typer

from ..errors import AnasampleError
from . import experiment
from .convert import convert
from .evaluate import evaluate
from .explain import explain
from .options import warn
from .resolve import resolve
from .train import train

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _with_short_errors(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        try:
            command(*args, **kwargs)
            sys.stdout.flush()
        except BrokenPipeError:  # `| head`; Python would complain again as it flushes on exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(141) from None
        except (AnasampleError, OSError) as error:
            if isinstance(error, OSError) and error.filename:
                warn(f"Error: {error.filename}: {error.strerror}.")
            else:
                warn(f"Error: {error}")
            raise typer.Exit(1) from None

    return run


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(version("spacy-anasample"))
        raise typer.Exit


@app.callback()
def _about(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Resolve German pronouns, and train and evaluate the models that do it."""


for _command in (resolve, explain, convert, train, evaluate):
    app.command()(_with_short_errors(_command))

studies = typer.Typer(no_args_is_help=True, help="Run the studies of the two papers on a corpus.")
app.add_typer(studies, name="experiment")
for _study in (experiment.sampling, experiment.cotraining):
    studies.command()(_with_short_errors(_study))


def main() -> None:
    """The entry point of the command."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that workers are stopped
    gc.set_threshold(20_000)  # readers make millions of objects that die without the collector
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    app(prog_name="anasample")
