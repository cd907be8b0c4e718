from typing import Annotated

import numpy as np
import typer

from ..candidates.filters import EXPLANATIONS, Reason
from ..candidates.pairs import removal_reasons, window_pairs
from ..decoding.resolution import link
from ..errors import AnasampleError
from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.parse import check_annotation
from ..grammar.pronouns import KINDS
from ..model.config import check_kinds
from ..model.folder import load_model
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
    kinds = kinds_of(pronouns) or loaded.setup.pairs.kinds
    check_kinds(kinds, loaded.setup.pairs.kinds)
    if len(text) > nlp.max_length:
        raise AnasampleError(f"The text is longer than {nlp.max_length:,} characters. Explain a part of it.")
    doc = nlp(CleanText(mended(text)).text)
    check_annotation(doc)
    m = Markables([doc])
    threshold = loaded.setup.decoder.threshold if threshold is None else threshold
    pair_scores = loaded.score_pairs(m)
    final = loaded.score_entities(pair_scores)
    links = {found.anaphor: found for found in link(final, threshold).links}
    by_pair, by_entity = pair_scores.best_first(), final.best_first()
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
