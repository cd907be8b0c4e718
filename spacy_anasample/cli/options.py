"""Options and output that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from spacy.tokens import Doc

from ..corpora.conversion import Conversion
from ..corpora.reading import read_paths
from ..errors import AnasampleError

Corpora = Annotated[
    list[Path], typer.Argument(metavar="CORPUS...", help="Files or folders in any format, or `sample`.")
]
Pipeline = Annotated[str, typer.Option(help="The German spaCy pipeline that parses: a name or a folder.")]
ModelName = Annotated[str, typer.Option("--model", help="A shipped model or a model folder.")]
Threshold = Annotated[
    float | None, typer.Option(min=0, max=1, help="No link below this score.", show_default="the model's")
]
Pronouns = Annotated[
    list[str] | None, typer.Option(help="Kinds to resolve, such as personal,possessive.", show_default="all")
]
ConfigName = Annotated[str, typer.Option("--config", help="A shipped set-up or a config file.")]


def kinds_of(pronouns: list[str] | None) -> list[str] | None:
    """The kinds in all `--pronouns` flags."""
    return [kind.strip() for listed in pronouns for kind in listed.split(",")] if pronouns else None


def plain_console() -> Console:
    """Users' text is never read as markup."""
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 120
    return console


def print_table(title: str, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Numbers get separators, and all columns but the first are set to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_header=bool(header), pad_edge=False)
    for number, name in enumerate(header or ["", ""]):
        table.add_column(name, justify="right" if number else "left")
    for row in rows:
        table.add_row(*(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row))
    console = plain_console()
    console.print(title, style="bold")
    console.print(table)


def read_gold(corpora: list[Path], pipeline: str) -> list[Doc]:
    """The gold Docs of the corpora. What was skipped goes to standard error."""
    conversion = Conversion(pipeline)
    docs = list(read_paths(corpora, conversion))
    for what, count in conversion.skipped.items():
        typer.echo(f"Skipped {count:,} {what}.", err=True)
    if not docs:
        raise AnasampleError(f"{', '.join(map(str, corpora))}: the corpus has no documents.")
    return docs
