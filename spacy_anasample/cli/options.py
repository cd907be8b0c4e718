"""Options and output that several commands share."""

import io
import os
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from spacy.tokens import Doc

from ..corpora.conversion import Conversion
from ..corpora.reading import read_paths
from ..errors import AnasampleError
from ..support.streams import whole_text
from ..support.terminal import harmless


class Mentions(StrEnum):
    """The values of `--mentions`."""

    PRONOUNS = "pronouns"
    ALL = "all"


Corpora = Annotated[
    list[Path], typer.Argument(metavar="CORPUS...", help="Files or folders in any format, or `sample`.")
]
Pipeline = Annotated[str, typer.Option(help="The German spaCy pipeline that parses: a name or a folder.")]
ModelName = Annotated[str, typer.Option("--model", help="A shipped model or a model folder.")]
Threshold = Annotated[
    float | None, typer.Option(min=0, max=1, help="No link below this score.", show_default="the model's")
]
RewriteThreshold = Annotated[
    float, typer.Option(min=0, max=1, help="How sure the way back to a name must be to rewrite.")
]
Pronouns = Annotated[
    list[str] | None, typer.Option(help="Kinds to resolve, such as personal,possessive.", show_default="all")
]
MentionsOption = Annotated[
    Mentions, typer.Option("--mentions", help="`all` adds names, nouns, speakers and pronominal adverbs.")
]
KnownFile = Annotated[
    Path | None, typer.Option("--known", help="A CSV of known names: name, aliases, gender, type.")
]
Level = Annotated[str | None, typer.Option(help="The MMAX2 level with the coreference, where several fit.")]
Force = Annotated[bool, typer.Option("--force", help="Replace an existing output.")]
ConfigName = Annotated[str, typer.Option("--config", help="A shipped set-up or a config file.")]


class Format(StrEnum):
    """The formats that `resolve` and `convert` write."""

    TEXT = "text"
    JSONL = "jsonl"
    CONLLU = "conllu"
    HTML = "html"
    REWRITTEN = "rewritten"
    ENTITIES = "entities"
    MENTIONS = "mentions"
    MARKED = "marked"
    WEBANNO = "webanno"


def kinds_of(pronouns: list[str] | None) -> list[str] | None:
    """The kinds in all `--pronouns` flags."""
    return [kind.strip() for listed in pronouns for kind in listed.split(",")] if pronouns else None


def given_text(argument: str) -> str:
    """The text of `--text`, whose bytes Python may have failed to decode."""
    try:
        argument.encode()
    except UnicodeEncodeError:
        return whole_text(io.BytesIO(os.fsencode(argument)))
    return argument


def warn(message: object) -> None:
    """Print one line on standard error."""
    typer.echo(harmless(" ".join(str(message).splitlines())), err=True)


def difference_line(found: dict[str, Any]) -> str:
    """The result of `paired_difference` in words."""
    interval = (
        " (95% interval {:+.3f} to {:+.3f})".format(*found["interval"])
        if found["interval"]
        else " (too few texts for an interval)"
    )
    return f"Difference in F1: {found['difference']:+.3f}{interval}"


def plain_console() -> Console:
    """A console that never reads users' text as markup."""
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 120
    return console


def print_table(title: str, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Print a table. Numbers get separators, and all columns but the first are set to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_header=bool(header), pad_edge=False)
    for number, name in enumerate(header or ["", ""]):
        table.add_column(name, justify="right" if number else "left")
    for row in rows:
        table.add_row(*(f"{cell:,}" if isinstance(cell, int) else harmless(str(cell)) for cell in row))
    console = plain_console()
    console.print(harmless(title), style="bold")
    console.print(table)


def read_gold(corpora: list[Path], pipeline: str, level: str | None = None) -> list[Doc]:
    """The gold Docs of the corpora. What was skipped goes to standard error."""
    conversion = Conversion(pipeline, level=level)
    docs = list(read_paths(corpora, conversion))
    for what, count in conversion.skipped.items():
        warn(f"Skipped {count:,} {what}.")
    if not docs:
        raise AnasampleError(f"{', '.join(map(str, corpora))}: the corpus has no documents.")
    return docs
