"""The command `anasample evaluate`, which scores a model against a corpus."""

from collections import Counter
from typing import Annotated, Any

import typer

from ..corpora.gold import MARKABLES
from ..evaluation.chains import chain_report
from ..evaluation.comparison import compare
from ..evaluation.report import Evaluation, parsed_again
from ..evaluation.speakers import speaker_figures
from ..model.folder import load_model
from ..model.model import Request
from ..pipelines import DEFAULT_PIPELINE, parser
from ..support.json_text import plain_json
from ..support.measures import FEWEST_DOCUMENTS
from ..support.progress import showing_progress
from ..support.terminal import harmless
from .options import (
    Corpora,
    Level,
    Mentions,
    MentionsOption,
    ModelName,
    Pipeline,
    Pronouns,
    Threshold,
    difference_line,
    kinds_of,
    print_table,
    read_gold,
)

_COLUMNS = ["", "gold", "precision", "recall", "F1", "95% interval"]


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
    against: Annotated[
        str | None, typer.Option(help="Compare with this model, and list the links that differ.")
    ] = None,
    mentions: MentionsOption = Mentions.PRONOUNS,
    level: Level = None,
    threshold: Threshold = None,
    pronouns: Pronouns = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """Score a model against a corpus, end to end from raw text unless --gold-markables is given."""
    loaded, other = load_model(model), load_model(against) if against else None
    request = Request(threshold, kinds_of(pronouns), MARKABLES if gold_markables else None, mentions)
    loaded.kinds_for(request)
    with showing_progress():
        docs = read_gold(corpora, pipeline, level)
        inputs = docs if gold_markables else parsed_again(docs, parser(pipeline))
        evaluation = Evaluation(loaded, inputs, docs, request)
        compared = other and compare(evaluation, Evaluation(other, inputs, docs, request))
    report = {"mode": "gold markables" if gold_markables else "end to end", **evaluation.report()}
    if mentions == Mentions.ALL:
        report["chains"] = chain_report(evaluation.labels, evaluation.resolution, docs)
        if evaluation.labels.quotations:
            report["speakers"] = speaker_figures(evaluation.labels, evaluation.resolution)
    if compared:
        report["against"] = {"model": against, **compared}
    if errors:
        mistakes = evaluation.mistakes()
        report["mistakes"] = mistakes[:: max(len(mistakes) // errors, 1)][:errors]
    if as_json:
        typer.echo(plain_json(report, indent=1))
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
        print_table(title, _COLUMNS, rows)
    if not report["model"]["entity"]["f1_interval"]:
        typer.echo(f"An interval needs {FEWEST_DOCUMENTS} texts with such pronouns, and scores that vary.\n")
    lost = [*report["lost"].items(), ("linked, but does not refer", report["non_referring_linked"])]
    print_table("Where personal and possessive pronouns are lost", [], lost)
    found = report["filter"]
    rows = [
        [key.replace("_", " "), f"{found[key]:.2%}", f"{paper:.2%}"] for key, paper in found["paper"].items()
    ]
    print_table(f"The filter, on {found['pairs']:,} pairs", ["", "here", "paper"], rows)
    if report["inherent_reflexives"]["gold"]:
        print_table("Inherent reflexives, scored apart", [], report["inherent_reflexives"].items())
    for title, measures in report.get("chains", {}).items():
        rows = [[name, *(f"{value:.3f}" for value in found.values())] for name, found in measures.items()]
        print_table(f"Chains, {title}", ["", "precision", "recall", "F1"], rows)
    if "speakers" in report:
        print_table("Speakers of quotations", _COLUMNS, [_cells("model", report["speakers"])])
    for mistake in report.get("mistakes", ()):
        _print_in_context(mistake, "found: {found}; expected: {expected}; {cause}")
    if found := report.get("against"):
        for change in found["changed"]:
            _print_in_context(change, "{change}: {found}; the other model: {against}")
        counts = sorted(Counter(change["change"] for change in found["changed"]).items())
        print_table(f"{len(found['changed']):,} links differ from those of {found['model']}", [], counts)
        typer.echo(f"Entity F1 {found['f1']:.3f} against {found['against_f1']:.3f}. {difference_line(found)}")


def _print_in_context(case: dict[str, Any], verdict: str) -> None:
    context, verdict = (
        harmless(" ".join(pattern.format(**case).split()))
        for pattern in ("{document}: ... {before}[[{pronoun}]]{after}", verdict)
    )
    typer.echo(f"{context}\n    {verdict}\n")
