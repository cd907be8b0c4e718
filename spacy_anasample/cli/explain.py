"""`anasample explain`: show why each pronoun of a text got its link."""

from typing import Annotated

import numpy as np
import typer

from ..candidates.filters import EXPLANATIONS, Reason
from ..candidates.pairs import removal_reasons, window_pairs
from ..doc.cleaning import CleanText
from ..errors import AnasampleError
from ..grammar.forms import Form
from ..grammar.known import Known
from ..grammar.parse import check_annotation
from ..grammar.pronouns import KINDS, NOUN_KINDS, Kind
from ..model.folder import load_model
from ..model.model import Request
from ..pipelines import DEFAULT_PIPELINE, parser
from ..support.terminal import harmless
from ..texts.known import read_known
from .options import (
    KnownFile,
    Mentions,
    MentionsOption,
    ModelName,
    Pipeline,
    Pronouns,
    Threshold,
    given_text,
    kinds_of,
    print_table,
)


def explain(
    text: Annotated[str, typer.Option(help="The text to explain.")],
    model: ModelName = "default",
    mentions: MentionsOption = Mentions.PRONOUNS,
    threshold: Threshold = None,
    pronouns: Pronouns = None,
    known: KnownFile = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """Show each pronoun's candidates with their scores, and what the filter removed and why."""
    loaded, nlp = load_model(model), parser(pipeline)
    request = Request(
        threshold, kinds_of(pronouns), mentions=mentions, known=Known(read_known(known)) if known else None
    )
    kinds, threshold = loaded.kinds_for(request), loaded.threshold_for(request)
    if len(text) > nlp.max_length:
        raise AnasampleError(f"The text is longer than {nlp.max_length:,} characters. Explain a part of it.")
    doc = nlp(CleanText(given_text(text)).text)
    check_annotation(doc)
    _, ranking, resolution = loaded.run([doc], request)
    m, links = resolution.markables, {link.anaphor: link for link in resolution.links}
    by_pair, by_entity = ranking.best_first(), resolution.options
    window = window_pairs(m, loaded.setup.pairs)
    reasons = removal_reasons(window, loaded.setup.pairs)

    def named(row: int) -> str:
        return harmless(f"{m.span(row).text} ({m.head[row]})")

    is_pronoun = np.array([phrase.is_pronoun for phrase in m.phrases], dtype=bool)
    is_polite = is_pronoun & (m.form == Form.OTHER_PERSON)
    is_asked = np.isin(m.kind, [KINDS.index(kind) for kind in kinds])
    if m.full and "definite" not in kinds:
        is_asked &= m.is_pronoun
    anaphors = np.flatnonzero(is_asked | is_polite).tolist()
    groups = {
        row: entity.members for entity in resolution.entities for row in entity.mentions if entity.members
    }
    for row in anaphors:
        is_noun = m.full and m.kind[row] in (*NOUN_KINDS, Kind.ADVERB)
        needed = max(threshold, loaded.setup.decoder.noun_threshold) if is_noun else threshold
        verdict = named(links[row].antecedent) if row in links else f"no link: no score reaches {needed}"
        if row in groups and row not in links:
            verdict = f"the group of {' and '.join(map(named, groups[row]))}"
        if m.form[row] == Form.OTHER_PERSON and "speaker" not in kinds:
            typer.echo(f"{named(row)} -> no link: polite or second person\n")
            continue
        pairs, entities = dict(by_pair.get(row, ())), dict(by_entity.get(row, ()))
        rows = [
            [
                named(c),
                *(f"{scores[c]:.3f}" if c in scores else "-" for scores in (pairs, entities)),
                EXPLANATIONS.get(resolution.vetoes.get((row, c), Reason.KEPT), ""),
            ]
            for c in entities | pairs
        ]
        removed = (window.anaphor == row) & (reasons != Reason.KEPT)
        for candidate, reason in zip(window.candidate[removed].tolist(), reasons[removed], strict=True):
            rows.append([named(candidate), "-", "-", EXPLANATIONS[reason]])
        header = ["candidate (token)", "pair score", "final score", "ruled out"]
        print_table(f"{named(row)}, {KINDS[m.kind[row]]} -> {verdict}", header, rows)
    if not anaphors:
        typer.echo("The text has no pronoun that the model resolves.")
