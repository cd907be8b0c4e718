"""`anasample resolve`."""

import os
import sys
from collections.abc import Callable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..candidates.settings import check_kinds
from ..errors import AnasampleError
from ..model.folder import fingerprint, load_model, shipped_models
from ..pipelines import DEFAULT_PIPELINE
from ..support.files import check_output
from ..support.progress import showing_progress, track
from ..texts.executors import processed
from ..texts.formats import WRITERS
from ..texts.inputs import STANDARD_INPUT, Problem, Text, list_files, mended, read_texts
from ..texts.journal import Journal
from ..texts.worker import Settings
from .options import ModelName, Pipeline, Pronouns, Threshold, kinds_of


class Format(StrEnum):
    """The values of `--format`."""

    TEXT = "text"
    JSONL = "jsonl"
    CONLLU = "conllu"
    HTML = "html"


def _reader(
    paths: list[Path], text: str | None, output: Path | None
) -> Callable[[], Iterator[Text | Problem]]:
    if text is not None and paths:
        raise AnasampleError("Give files or --text, not both.")
    if text is None and not paths and sys.stdin.isatty():
        raise AnasampleError("Nothing to resolve. Give files or --text, or pipe text in.")
    if output and output.exists() and not output.is_file():
        raise AnasampleError(f"{output} is not a regular file. Give --output a file's name.")
    if text is not None:
        return lambda: iter([Text("text", mended(text), "--text")])
    files = list_files(paths or [STANDARD_INPUT])
    if output:
        check_output(output, [path for path, _ in files])
    return lambda: read_texts(files)


def resolve(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...", help="Text files, JSONL or folders.", show_default="standard input"
        ),
    ] = None,
    text: Annotated[str | None, typer.Option(help="Resolve this text.")] = None,
    output_format: Annotated[Format, typer.Option("--format", help="What to write.")] = Format.TEXT,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write to this file. An interrupted run resumes.")
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, max=256, help="Cores to use.")] = 1,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler to run on.")] = None,
    model: ModelName = "default",
    threshold: Threshold = None,
    pronouns: Pronouns = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """Link the pronouns of German text to their antecedents."""
    read, kinds = _reader(files or [], text, output), kinds_of(pronouns) or []
    check_kinds(kinds, load_model(model).setup.pairs.kinds)
    to_terminal = output is None and sys.stdout.isatty()
    is_coloured = to_terminal and output_format == Format.TEXT and not os.environ.get("NO_COLOR")
    settings = Settings(
        # Workers on a cluster have another working folder.
        str(Path(pipeline).resolve()) if Path(pipeline).exists() else pipeline,
        model if model in shipped_models() else str(Path(model).expanduser().resolve()),
        threshold,
        tuple(kinds) or None,
        "terminal" if is_coloured else output_format.value,
    )
    items, writer = read(), WRITERS[settings.format]
    journal = Journal(output, f"{settings}{fingerprint(model)}") if output else None
    if journal and not journal.skip_done(items):
        if text is None and STANDARD_INPUT in (files or [STANDARD_INPUT]):
            raise AnasampleError(
                "The interrupted run had other input or settings, and was dropped. Run again."
            )
        items = read()
    done, problems = (journal.items, journal.problems) if journal else (0, 0)
    if done:
        typer.echo(f"Resuming after {done:,} texts, of which {problems:,} had failed.", err=True)
    opening = "" if done else writer.opening
    with showing_progress(not to_terminal):
        for batch, results in processed(track(items, "Texts read"), done, settings, jobs, scheduler):
            failures = [result for result in results if isinstance(result, Problem)]
            for failure in failures:
                typer.echo(f"Error: {failure.message}", err=True)
            problems += len(failures)
            written = opening + "".join(result for result in results if isinstance(result, str))
            opening = ""
            if journal:
                journal.write(batch, written, len(failures))
            else:
                sys.stdout.write(written)
                sys.stdout.flush()
    (journal.finish if journal else sys.stdout.write)(opening + writer.closing)
    if problems:
        raise typer.Exit(1)
