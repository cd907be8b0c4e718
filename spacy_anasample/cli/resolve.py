"""`anasample resolve`: link the pronouns of users' files, and write them in one of the formats."""

import json
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Annotated, Any

import typer
from spacy.util import get_package_version

from ..doc.store import REWRITE_THRESHOLD
from ..errors import AnasampleError
from ..model.folder import fingerprint, load_model, shipped_models
from ..model.model import Request
from ..pipelines import DEFAULT_PIPELINE
from ..support.files import check_output, check_regular, naming
from ..support.progress import showing_progress, track
from ..support.streams import visible_files
from ..support.terminal import harmless
from ..texts.executors import processed
from ..texts.formats import BY_SUFFIX, WRITERS, Writer
from ..texts.formats.jsonl import error_line
from ..texts.inputs import KIND_BY_SUFFIX, STANDARD_INPUT, InputKind, Source, list_sources, read_texts
from ..texts.items import Item, Problem, Text
from ..texts.journal import Journal
from ..texts.known import read_known
from ..texts.layouts import PROSE, Layout
from ..texts.worker import Settings
from .options import (
    Force,
    Format,
    KnownFile,
    Mentions,
    MentionsOption,
    ModelName,
    Pipeline,
    Pronouns,
    RewriteThreshold,
    Threshold,
    given_text,
    kinds_of,
    warn,
)

# Plain prose under these suffixes would be a broken file.
_WITH_MARKUP = {InputKind.HTML, InputKind.DOCX, InputKind.SRT, InputKind.EML, InputKind.XML}
_LAYOUT_OF = {InputKind.CSV: "table", InputKind.TSV: "table", InputKind.JSON: "JSON", InputKind.JSONL: "JSON"}


def _is_behind(stream: IO[Any], path: Path) -> bool:
    """Whether the shell has redirected a standard stream to or from this file."""
    with suppress(OSError, ValueError):
        behind = os.fstat(stream.fileno())
        return stat.S_ISREG(behind.st_mode) and os.path.samestat(behind, path.stat())
    return False


def _sources(paths: list[Path], output: Path | None) -> list[Source]:
    if not paths and sys.stdin.isatty():
        raise AnasampleError("Nothing to resolve. Give files or --text, or pipe text in.")
    sources = list_sources(paths or [STANDARD_INPUT])
    if output:
        check_output(output, [source.path for source in sources])
        if _is_behind(sys.stdin, output) and any(source.path == STANDARD_INPUT for source in sources):
            raise AnasampleError(f"{output} would overwrite the standard input. Choose another --output.")
        return sources
    if own := next((path for path in paths if _is_behind(sys.stdout, path)), None):
        raise AnasampleError(f"{own} is both an input and the standard output. Write to another file.")
    return [source for source in sources if not _is_behind(sys.stdout, source.path)]


def _format(given: Format | None, output: Path | None, rewrite: bool, keep_errors: bool) -> str:
    suffix = output.suffix.lower() if output else ""
    if suffix == ".gz":
        raise AnasampleError(f"Output is not compressed. Leave .gz out of {output}, or pipe it through gzip.")
    name = given.value if given else BY_SUFFIX.get(suffix, "text")
    if rewrite and name not in ("text", "rewritten", "jsonl"):
        raise AnasampleError(f"--rewrite works with --format jsonl or rewritten, not {name}.")
    if keep_errors and name != "jsonl":
        raise AnasampleError("--keep-errors needs --format jsonl.")
    if name in ("text", "rewritten") and KIND_BY_SUFFIX.get(suffix) in _WITH_MARKUP:
        raise AnasampleError(
            f"The result is plain text, and would be no {suffix} file. End --output in .txt."
        )
    return "rewritten" if rewrite and name == "text" else name


def _in_one_layout(items: Iterator[Item], output: Path | None) -> tuple[Iterator[Item], Layout]:
    """The same items, and the layout that rewriting gives them back in: that of the first text."""
    opening: list[Item] = []
    for first in items:
        opening.append(first)
        if isinstance(first, Text):
            break
    else:
        return iter(opening), PROSE
    layout, place = first.layout, first.place
    named = KIND_BY_SUFFIX.get(output.suffix.lower(), InputKind.TEXT) if output else InputKind.TEXT
    if _LAYOUT_OF.get(named, layout.kind) != layout.kind:
        raise AnasampleError(
            f"{place} is rewritten in its own format ({layout.kind}). Give --output a suffix that fits."
        )

    def checked(item: Item) -> Item:
        if isinstance(item, Text) and item.layout != layout:
            raise AnasampleError(
                f"{item.place} has another format or other columns than {place}, and each is rewritten in "
                "its own. Give them runs of their own, or use --format jsonl --rewrite."
            )
        return item

    return map(checked, chain(opening, items)), layout


def resolve(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Files or folders.", show_default="standard input"),
    ] = None,
    text: Annotated[str | None, typer.Option(help="Resolve this text.")] = None,
    input_kind: Annotated[
        InputKind | None, typer.Option("--as", help="What the input is.", show_default="by its suffix")
    ] = None,
    field: Annotated[str, typer.Option(help="The field or column of a record that holds its text.")] = "text",
    output_format: Annotated[
        Format | None, typer.Option("--format", help="What to write.", show_default="by --output, else text")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write to this file. An interrupted run resumes.")
    ] = None,
    force: Force = False,
    rewrite: Annotated[
        bool, typer.Option("--rewrite", help="Replace pronouns by what they stand for.")
    ] = False,
    keep_errors: Annotated[
        bool, typer.Option("--keep-errors", help="Write a line for a bad record too.")
    ] = False,
    jobs: Annotated[int, typer.Option(min=1, max=256, help="Cores to use.")] = 1,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler to run on.")] = None,
    model: ModelName = "default",
    mentions: MentionsOption = Mentions.PRONOUNS,
    threshold: Threshold = None,
    rewrite_threshold: RewriteThreshold = REWRITE_THRESHOLD,
    pronouns: Pronouns = None,
    known: KnownFile = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """Link the pronouns of German text to their antecedents."""
    if text is not None and files:
        raise AnasampleError("Give files or --text, not both.")
    sources = [] if text is not None else _sources(files or [], output)
    if output and known:
        check_output(output, [known])
    name, kinds = _format(output_format, output, rewrite, keep_errors), kinds_of(pronouns)
    load_model(model).kinds_for(Request(kinds=kinds, mentions=mentions))
    is_coloured = name == "text" and not output and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    settings = Settings(
        # Workers on a cluster have another working folder.
        str(Path(pipeline).resolve()) if Path(pipeline).exists() else pipeline,
        model if model in shipped_models() else str(Path(model).expanduser().resolve()),
        mentions.value,
        threshold,
        tuple(kinds) if kinds else None,
        "terminal" if is_coloured else name,
        rewrite or name == "rewritten",
        rewrite_threshold,
        json.dumps(read_known(known) if known else []),
    )

    def read() -> tuple[Iterator[Item], Writer]:
        given = [] if text is None else [Text("text", given_text(text), "--text")]
        items = read_texts(sources, input_kind, field) if text is None else iter(given)
        writer = WRITERS[settings.format]
        if name == "rewritten":
            items, layout = _in_one_layout(items, output)
            writer = Writer(writer.document, layout.opening, layout.closing, layout.separator)
        return items, writer

    is_piped = any(source.path == STANDARD_INPUT or source.path.is_fifo() for source in sources)
    with ExitStack() as stack:
        (items, writer), journal = read(), None
        if output:
            check_regular(output)
            identity = (
                f"{settings}{writer.opening}{keep_errors}{fingerprint(model)}{_pipeline_state(pipeline)}"
            )
            journal = stack.enter_context(Journal(output, identity, force))
            items = _resumed(journal, items, None if is_piped else lambda: read()[0])
        stack.enter_context(showing_progress(bool(output) or not sys.stdout.isatty()))
        run = partial(
            processed, settings=settings, cores=jobs, scheduler=scheduler, answers=is_piped and not output
        )
        batches = run(track(items, "Texts read"), journal.items if journal else 0)
        problems = _write(batches, settings, writer, journal, keep_errors)
    if problems:
        raise typer.Exit(1)


def _pipeline_state(pipeline: str) -> object:
    """What changes when a pipeline is upgraded, or saved again in its folder."""
    if not Path(pipeline).is_dir():
        return get_package_version(pipeline)
    states = {file.relative_to(pipeline): file.stat() for file in visible_files(Path(pipeline))}
    return [(str(name), state.st_size, state.st_mtime_ns) for name, state in states.items()]


def _resumed(
    journal: Journal, items: Iterator[Item], read_again: Callable[[], Iterator[Item]] | None
) -> Iterator[Item]:
    """The items that an interrupted run has not written."""
    if journal.skip_done(items):
        if journal.items:
            warn(f"Resuming after {journal.items:,} texts, of which {journal.problems:,} had failed.")
        return items
    if read_again is None:
        raise AnasampleError("The interrupted run had other input or settings, and was dropped. Run again.")
    return read_again()


def _show(text: str, settings: Settings) -> None:
    with naming("standard output"):
        sys.stdout.write(harmless(text) if sys.stdout.isatty() and settings.format != "terminal" else text)
        sys.stdout.flush()


def _write(
    batches: Iterator[tuple[list[Item], list[str | Problem]]],
    settings: Settings,
    writer: Writer,
    journal: Journal | None,
    keep_errors: bool,
) -> int:
    """Write the results as they come. Returns the number of texts that failed."""
    problems = journal.problems if journal else 0
    separator = writer.separator if journal and journal.items > problems else ""
    opening = "" if journal and journal.items else writer.opening
    if journal:
        journal.check_next(opening)
    for batch, results in batches:
        failures = [result for result in results if isinstance(result, Problem)]
        for failure in failures:
            warn(f"Error: {failure.message}")
        problems += len(failures)
        parts = []
        for result in results:
            if isinstance(result, str):
                parts += [separator, result]
                separator = writer.separator
            elif keep_errors:
                parts.append(error_line(result))
        written, opening = opening + "".join(parts), ""
        if journal:
            journal.write(batch, written, len(failures))
        else:
            _show(written, settings)
    if journal:
        journal.finish(opening + writer.closing, keep_errors)
    else:
        _show(opening + writer.closing, settings)
    return problems
