"""The command `anasample experiment`, which runs the studies of the two papers."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..errors import AnasampleError
from ..experiments.cotraining import PAPER_CONFIGS, run_study
from ..experiments.output import new_figure, study_folder
from ..experiments.sampling import Study, cut_folds
from ..experiments.sampling_report import Report
from ..learning.feature_trainer import training_instances
from ..model.config import load_setup
from ..pipelines import DEFAULT_PIPELINE
from ..support.progress import showing_progress
from .options import ConfigName, Corpora, Force, Pipeline, read_gold

Output = Annotated[Path, typer.Option("--output", "-o", file_okay=False, help="The folder for the results.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Processes to use.", show_default="all cores")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same results.")]


class FoldUnit(StrEnum):
    """What a cross-validation divides."""

    PAIRS = "pairs"
    DOCUMENTS = "documents"


class Positives(StrEnum):
    """Which coreferent pairs count as positive. The paper can be read in both ways."""

    CLOSEST = "closest"
    ENTITY = "entity"


def sampling(
    corpora: Corpora,
    output: Output,
    force: Force = False,
    config: ConfigName = "paper",
    classifier: Annotated[
        list[str] | None, typer.Option(help="Repeat to compare.", show_default="memory, tree, maxent")
    ] = None,
    folds: Annotated[int, typer.Option(min=2, help="Folds of the cross-validation.")] = 10,
    fold_by: Annotated[FoldUnit, typer.Option(help="The paper cuts its folds over pairs.")] = FoldUnit.PAIRS,
    labels: Annotated[
        Positives | None,
        typer.Option(help="Which coreferent pairs are positive.", show_default="the config's"),
    ] = None,
    orders: Annotated[int, typer.Option(min=1, help="Orders of presentation to try for IB2.")] = 5,
    tables_only: Annotated[
        bool, typer.Option("--tables-only", help="Only the paper's tables and figure.")
    ] = False,
    seed: Seed = 0,
    jobs: Jobs = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """The instance-sampling study. Run it again to go on after an interruption."""
    new_figure(1, 1)  # a missing library shows before the work
    setup = load_setup(config)
    names = [name for listed in classifier or ["memory,tree,maxent"] for name in listed.split(",")]
    choices = [setup.override(classifier=name).classifier for name in dict.fromkeys(names)]
    if labels:
        setup = replace(setup, pairs=replace(setup.pairs, labels=labels.value))
    with study_folder(output, corpora, force) as results_folder, showing_progress():
        instances = training_instances(read_gold(corpora, pipeline), setup)
        cut = cut_folds(instances, folds, fold_by == FoldUnit.DOCUMENTS, seed)
        study = Study(instances, cut, choices, seed, 0 if tables_only else orders)
        table = Report(study, study.run(output, jobs or -1)).write(results_folder)
    typer.echo(f"{len(instances):,} pairs, {folds} folds over {fold_by}\n\n{table}")
    typer.echo(f"Wrote the tables and figure2.png to {output}")


def cotraining(
    corpora: Corpora,
    output: Output,
    force: Force = False,
    config: Annotated[
        list[str] | None, typer.Option(help="Repeat for several.", show_default="the paper's four")
    ] = None,
    classifier: Annotated[str | None, typer.Option(help="In place of the decision tree.")] = None,
    runs: Annotated[int, typer.Option(min=1, help="Seeded runs to average.")] = 5,
    seed: Seed = 0,
    jobs: Jobs = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """The co-training study. Run it again to go on after an interruption."""
    new_figure(1, 1)
    setups = {
        Path(n).stem: load_setup(n).override(classifier=classifier, seed=seed)
        for n in config or PAPER_CONFIGS
    }
    if len(setups) < len(set(config or ())):
        raise AnasampleError("Two --config files have the same name, and so would their results. Rename one.")
    with study_folder(output, corpora, force) as results_folder, showing_progress():
        report = run_study(
            read_gold(corpora, pipeline), setups, runs, seed, output, results_folder, jobs or -1
        )
    typer.echo(f"{report}\nWrote the tables and figures to {output}")
