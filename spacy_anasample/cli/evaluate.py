"""`anasample evaluate`."""

import json
from typing import Annotated, Any

import typer

from ..corpora.gold import MARKABLES
from ..evaluation.report import Evaluation, parsed_again
from ..model.folder import load_model
from ..model.model import Request
from ..pipelines import DEFAULT_PIPELINE, parser
from ..support.progress import showing_progress
from .options import Corpora, ModelName, Pipeline, Pronouns, Threshold, kinds_of, print_table, read_gold


def evaluate(
    corpora: Corpora,
    gold_markables: Annotated[
        bool,
        typer.Option(
            "--gold-markables", help="Take markables and syntax from the corpus, as the paper does."
        ),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    errors: Annotated[int, typer.Option(min=0, help="List this many mistakes in context.")] = 0,
    model: ModelName = "default",
    threshold: Threshold = None,
    pronouns: Pronouns = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """Score a model against a corpus, end to end from raw text unless --gold-markables is given."""
    loaded = load_model(model)
    request = Request(threshold, kinds_of(pronouns), MARKABLES if gold_markables else None)
    loaded.kinds_for(request)
    with showing_progress():
        docs = read_gold(corpora, pipeline)
        inputs = docs if gold_markables else parsed_again(docs, parser(pipeline))
        evaluation = Evaluation(loaded, inputs, docs, request)
    report = {"mode": "gold markables" if gold_markables else "end to end", **evaluation.report()}
    if errors:
        mistakes = evaluation.mistakes()
        report["mistakes"] = mistakes[:: max(len(mistakes) // errors, 1)][:errors]
    if as_json:
        typer.echo(json.dumps(report, indent=1, ensure_ascii=False))
    else:
        _print_report(report)


def _cells(name: str, found: dict[str, Any]) -> list[object]:
    interval = "{:.3f}-{:.3f}".format(*found["f1_interval"]) if found["f1_interval"] else "-"
    return [name, found["gold"], *(f"{found[key]:.3f}" for key in ("precision", "recall", "f1")), interval]


def _print_report(report: dict[str, Any]) -> None:
    typer.echo(f"{report['documents']:,} documents, {report['mode']}, threshold {report['threshold']}\n")
    groups = {"model": report["model"], "nearest subject": report["baseline"]}
    groups |= {f"kind: {kind}": found for kind, found in report["by_kind"].items()}
    groups |= {f"sentences: {name}": found for name, found in report["by_distance"].items()}
    titles = {
        "entity": "Entity: the antecedent is a noun of the gold chain (totals: personal, es, possessive)",
        "link": "Direct link: the closest markable is in the gold chain",
        "pairwise": "Pairwise, as in the paper (totals: all kinds)",
    }
    for measure, title in titles.items():
        rows = [_cells(name, found[measure]) for name, found in groups.items() if found[measure]["gold"]]
        print_table(title, ["", "gold", "precision", "recall", "F1", "95% interval"], rows)
    lost = [*report["lost"].items(), ("linked, but does not refer", report["non_referring_linked"])]
    print_table("Where personal and possessive pronouns are lost", [], lost)
    found = report["filter"]
    rows = [
        [key.replace("_", " "), f"{found[key]:.2%}", f"{paper:.2%}"] for key, paper in found["paper"].items()
    ]
    print_table(f"The filter, on {found['pairs']:,} pairs", ["", "here", "paper"], rows)
    if report["inherent_reflexives"]["gold"]:
        print_table("Inherent reflexives, scored apart", [], report["inherent_reflexives"].items())
    for mistake in report.get("mistakes", ()):
        context = " ".join("{before}[[{pronoun}]]{after}".format(**mistake).split())
        typer.echo(f"{mistake['document']}: ... {context}")
        typer.echo("    found: {found}; expected: {expected}; {cause}\n".format(**mistake))
