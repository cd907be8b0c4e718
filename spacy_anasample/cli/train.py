from pathlib import Path
from typing import Annotated

import typer

from ..config import load_setup
from ..files import check_output, check_replaceable
from ..model_files import FILES, save_model
from ..pipelines import DEFAULT_PIPELINE
from ..progress import showing_progress
from .options import ConfigName, Corpora, Pipeline, print_table, read_gold


def train(
    corpora: Corpora,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    config: ConfigName = "default",
    sampler: Annotated[str | None, typer.Option(help="Which negative pairs to train on.")] = None,
    ratio: Annotated[float | None, typer.Option(help="Negative pairs to keep for each positive.")] = None,
    classifier: Annotated[str | None, typer.Option(help="The pair classifier.")] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same model.")] = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """Train a model. Flags override the config."""
    from .. import training

    setup = load_setup(config).override(sampler=sampler, ratio=ratio, classifier=classifier, seed=seed)
    check_output(output, corpora)
    check_replaceable(output, FILES)
    with showing_progress():
        model = training.train(read_gold(corpora, pipeline), setup)
    save_model(model, output)
    rows = [
        (key.replace("_", " "), f"1:{value:.2f}" if key.startswith("ratio") else value)
        for key, value in model.summary.items()
    ]
    print_table(f"Wrote {output} ({setup.classifier.name}, sampler {setup.sampler.name})", [], rows)
