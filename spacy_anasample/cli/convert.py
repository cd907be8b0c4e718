from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import DocBin

from ..corpora.conversion import Conversion
from ..corpora.reading import read_paths
from ..files import check_output, whole_or_nothing
from ..pipelines import DEFAULT_PIPELINE
from ..progress import showing_progress
from .options import Corpora, Pipeline


def convert(
    corpora: Corpora,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .spacy file to write.")],
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """Convert corpora to a .spacy file of gold Docs."""
    check_output(output, corpora)
    with showing_progress():
        converted = DocBin(docs=read_paths(corpora, Conversion(pipeline)))
    with whole_or_nothing(output) as draft:
        converted.to_disk(draft)
    typer.echo(f"Wrote {len(converted)} documents to {output}")
