"""`anasample train`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..doc.cleaning import CleanText
from ..errors import AnasampleError
from ..learning import fitting
from ..learning.cotraining.training import cotrain
from ..model.config import load_setup
from ..model.folder import check_model_output, save_model
from ..pipelines import DEFAULT_PIPELINE, parser
from ..support.files import check_output
from ..support.progress import showing_progress, track
from ..texts.inputs import Source, list_sources, read_texts
from ..texts.items import Problem
from ..texts.pieces import PIECE_CHARACTERS, pieces
from .options import Corpora, Pipeline, print_table, read_gold


def _parsed(sources: list[Source], pipeline: str) -> Iterator[Doc]:
    def parts() -> Iterator[str]:
        for item in read_texts(sources):
            if isinstance(item, Problem):
                raise AnasampleError(item.message)
            yield from pieces(CleanText(item.text).text, PIECE_CHARACTERS)

    return track(parser(pipeline).pipe(parts(), batch_size=4), "Parsing unlabelled texts")


def train(
    corpora: Corpora,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    config: Annotated[
        str | None,
        typer.Option(
            help="A shipped set-up or a config file.", show_default="default, or cotraining-pronouns"
        ),
    ] = None,
    unlabelled: Annotated[
        list[Path] | None,
        typer.Option(help="Co-train with this text file, JSONL or folder. May be repeated."),
    ] = None,
    sampler: Annotated[str | None, typer.Option(help="Which negative pairs to train on.")] = None,
    ratio: Annotated[float | None, typer.Option(help="Negative pairs to keep for each positive.")] = None,
    classifier: Annotated[str | None, typer.Option(help="The pair classifier.")] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same model.")] = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """Train a model. Flags override the config."""
    config = config or ("cotraining-pronouns" if unlabelled else "default")
    setup = load_setup(config).override(sampler=sampler, ratio=ratio, classifier=classifier, seed=seed)
    check_output(output, [*corpora, *(unlabelled or ())])
    files = list_sources(unlabelled or [])
    check_model_output(output)
    with showing_progress():
        docs = read_gold(corpora, pipeline)
        model = cotrain(docs, _parsed(files, pipeline), setup) if files else fitting.train(docs, setup)
    save_model(model, output)
    rows = [
        (key.replace("_", " "), f"1:{value:.2f}" if key.startswith("ratio") else value)
        for key, value in model.summary.items()
        if not key.startswith("view")
    ]
    print_table(f"Wrote {output} ({setup.classifier.name}, sampler {setup.sampler.name})", [], rows)
    if unlabelled:
        typer.echo("To fix these views, put them in the config's [cotraining] section:")
        for view in ("view_1", "view_2"):
            typer.echo(f"{view} = {json.dumps(model.summary[view])}")
        if model.summary["best_iteration"] == 0:
            typer.echo(
                "The unlabelled texts did not help: iteration 0 was best on held-out data, and is kept."
            )
