"""The command `anasample train`, which trains a model or adapts one."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..doc.cleaning import CleanText
from ..doc.pieces import PIECE_CHARACTERS, parse_all, pieces
from ..errors import AnasampleError
from ..evaluation.report import Evaluation, parsed_again
from ..learning import fitting
from ..learning.adapting import adapt, split_for_check
from ..learning.cotraining.training import cotrain
from ..model.config import load_setup
from ..model.folder import (
    DESCRIPTION,
    check_model_output,
    check_same_model,
    check_same_setup,
    folder_of,
    load_model,
    save_model,
)
from ..model.model import Model, Request
from ..pipelines import DEFAULT_PIPELINE, parser
from ..support.files import check_output
from ..support.measures import paired_difference
from ..support.progress import showing_progress, track
from ..texts.inputs import Source, list_sources, read_texts
from ..texts.items import Problem
from .options import Corpora, Force, Level, Pipeline, difference_line, print_table, read_gold, warn

# With fewer tokens, a model trained from nothing is worse than the shipped ones.
ENOUGH_TOKENS = 100_000


def _parsed(sources: list[Source], pipeline: str) -> Iterator[Doc]:
    def parts() -> Iterator[str]:
        for item in read_texts(sources):
            if isinstance(item, Problem):
                raise AnasampleError(item.message)
            yield from pieces(CleanText(item.text).text, PIECE_CHARACTERS)

    return track(parse_all(parser(pipeline), parts()), "Parsing unlabelled texts")


def _adapted(
    start: Model, docs: list[Doc], seed: int | None, checkpoint: Path, pipeline: str
) -> tuple[Model, list[str]]:
    """The new model, and what the held-out documents say of it."""
    training, held_out = split_for_check(docs, seed or 0)
    model = adapt(start, training, seed, checkpoint, parser(pipeline))
    if not held_out:
        return model, ["One document is too few to hold some out, so nothing shows whether this helped."]
    inputs = parsed_again(held_out, parser(pipeline))
    found = paired_difference(
        *(Evaluation(m, inputs, held_out, Request()).entity_counts() for m in (model, start))
    )
    lines = [
        f"F1 on {len(held_out):,} held-out texts: {found['against_f1']:.3f} before, {found['f1']:.3f} after.",
        difference_line(found),
    ]
    if found["difference"] <= 0:
        lines.append("The new model is no better. Keep the old one, or correct more texts.")
    return model, lines


def _cotraining_notes(model: Model) -> list[str]:
    notes = ["To fix these views, put them in the config's [cotraining] section:"]
    notes += [f"{view} = {json.dumps(model.summary[view])}" for view in ("view_1", "view_2")]
    if model.summary["best_iteration"] == 0:
        notes.append("The unlabelled texts did not help: iteration 0 was best on held-out data, and is kept.")
    return notes


def train(
    corpora: Corpora,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    force: Force = False,
    start: Annotated[
        str | None, typer.Option("--from", help="Go on from this model: default, accurate or a folder.")
    ] = None,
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
    seed: Annotated[int | None, typer.Option(min=0, help="The same seed gives the same model.")] = None,
    level: Level = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """Train a model, or adapt one. Flags override the config."""
    if start and (config or unlabelled or sampler or classifier or ratio is not None):
        raise AnasampleError("--from keeps that model's set-up. Give it no flags for training but --seed.")
    config = config or ("cotraining-pronouns" if unlabelled else "default")
    setup = load_setup(config).override(sampler=sampler, ratio=ratio, classifier=classifier, seed=seed)
    base, sources = load_model(start) if start else None, list_sources(unlabelled or [])
    if base:
        setup = base.setup if seed is None else base.setup.with_seed(seed)
    check_output(output, [*corpora, *(unlabelled or ()), *([folder_of(start)] if start else ())])
    check_model_output(output)
    if not force and (output / DESCRIPTION).exists():
        check_same_setup(output, setup)
        warn(
            f"{output} holds a model. Without --force, this run can only confirm that it comes out the same."
        )
    checkpoint = output.resolve().parent / f".{output.resolve().name}.checkpoint"
    with showing_progress():
        docs = read_gold(corpora, pipeline, level)
        if base:
            model, notes = _adapted(base, docs, seed, checkpoint, pipeline)
        elif sources:
            model = cotrain(docs, _parsed(sources, pipeline), setup)
            notes = _cotraining_notes(model)
        else:
            model, notes = fitting.train(docs, setup, checkpoint), []
    if not force:
        check_same_model(output, model)
    save_model(model, output)
    checkpoint.unlink(missing_ok=True)
    rows = [
        (key.replace("_", " "), f"1:{value:.2f}" if key.startswith("ratio") else value)
        for key, value in model.summary.items()
        if isinstance(value, int | float)
    ]
    title = f"Wrote {output}"
    if not base and setup.scorer.name == "features":
        title += f" ({setup.classifier.name}, sampler {setup.sampler.name})"
    print_table(title, [], rows)
    for note in notes:
        typer.echo(note)
    if not base and sum(map(len, docs)) < ENOUGH_TOKENS:
        warn("This is little data to learn from nothing. `--from default` keeps what that model knows.")
