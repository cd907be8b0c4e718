from pathlib import Path
from typing import Annotated

import typer

from ..corpora.source import encoding_of
from ..pipelines import DEFAULT_PIPELINE, resolving_pipeline
from ..progress import showing_progress, track
from .options import ModelName, Pipeline, Pronouns, Threshold, kinds_of


def resolve(
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...", help="Text files.")] = None,
    text: Annotated[str | None, typer.Option(help="Resolve this text.")] = None,
    model: ModelName = "default",
    threshold: Threshold = None,
    pronouns: Pronouns = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """Link the pronouns of German text to their antecedents."""
    texts = [text] if text is not None else [path.read_text(encoding_of(path)) for path in files or []]
    nlp = resolving_pipeline(pipeline, model=model, threshold=threshold, pronouns=kinds_of(pronouns))
    with showing_progress():
        for doc in track(nlp.pipe(texts), "Resolving", len(texts)):
            typer.echo(doc._.anaphora_text)
