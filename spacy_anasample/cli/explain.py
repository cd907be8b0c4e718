"""`anasample explain`."""

from typing import Annotated

import numpy as np
import typer

from ..candidates.filters import EXPLANATIONS, Reason
from ..candidates.pairs import removal_reasons, window_pairs
from ..errors import AnasampleError
from ..grammar.forms import Form
from ..grammar.parse import check_annotation
from ..grammar.pronouns import KINDS
from ..model.folder import load_model
from ..model.model import Request
from ..pipelines import DEFAULT_PIPELINE, parser
from ..texts.cleaning import CleanText
from ..texts.formats.text import harmless
from ..texts.inputs import mended
from .options import ModelName, Pipeline, Pronouns, Threshold, kinds_of, print_table


def explain(
    text: Annotated[str, typer.Option(help="The text to explain.")],
    model: ModelName = "default",
    threshold: Threshold = None,
    pronouns: Pronouns = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """Show each pronoun's candidates with their scores, and what the filter removed and why."""
    loaded, nlp = load_model(model), parser(pipeline)
    request = Request(threshold, kinds_of(pronouns))
    kinds, threshold = loaded.kinds_for(request), loaded.threshold_for(request)
    if len(text) > nlp.max_length:
        raise AnasampleError(f"The text is longer than {nlp.max_length:,} characters. Explain a part of it.")
    doc = nlp(CleanText(mended(text)).text)
    check_annotation(doc)
    _, ranking, resolution = loaded.run([doc], request)
    m, links = resolution.markables, {link.anaphor: link for link in resolution.links}
    by_pair, by_entity = ranking.best_first(), resolution.options
    window = window_pairs(m, loaded.setup.pairs)
    reasons = removal_reasons(window, loaded.setup.pairs)

    def named(row: int) -> str:
        return harmless(f"{m.span(row).text} ({m.head[row]})")

    anaphors = np.flatnonzero(np.isin(m.kind, [KINDS.index(kind) for kind in kinds])).tolist()
    for row in anaphors:
        verdict = named(links[row].antecedent) if row in links else f"no link: no score reaches {threshold}"
        if m.form[row] == Form.OTHER_PERSON:
            typer.echo(f"{named(row)} -> no link: polite or second person\n")
            continue
        pairs, entities = dict(by_pair.get(row, ())), dict(by_entity.get(row, ()))
        rows = [
            [named(c), *(f"{scores[c]:.3f}" if c in scores else "-" for scores in (pairs, entities)), ""]
            for c in entities | pairs
        ]
        removed = (window.anaphor == row) & (reasons != Reason.KEPT)
        for candidate, reason in zip(window.candidate[removed].tolist(), reasons[removed], strict=True):
            rows.append([named(candidate), "-", "-", EXPLANATIONS[reason]])
        header = ["candidate (token)", "pair score", "final score", "removed by the filter"]
        print_table(f"{named(row)}, {KINDS[m.kind[row]]} -> {verdict}", header, rows)
    if not anaphors:
        typer.echo("The text has no pronoun that the model resolves.")
