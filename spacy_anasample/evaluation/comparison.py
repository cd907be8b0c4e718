"""Two models on the same corpus: how far they differ, and in which links."""

from typing import Any

from ..support.measures import paired_difference
from .outcomes import Outcome
from .report import Evaluation


def _antecedent(evaluation: Evaluation, outcome: Outcome) -> tuple[int | None, str | None]:
    if outcome.link is None:
        return None, None
    span = evaluation.markables.span(outcome.link.antecedent)
    return span.start_char, span.text


def _change(outcome: Outcome, earlier: Outcome) -> str:
    if outcome.is_right:
        return "both right" if earlier.is_right else "better"
    return "worse" if earlier.is_right else "both wrong"


def compare(model: Evaluation, against: Evaluation) -> dict[str, Any]:
    """The difference in the entity measure, and each labelled anaphor whose antecedent differs."""
    before, changed = {outcome.token: outcome for outcome in against.outcomes}, []
    for outcome in model.outcomes:
        if (earlier := before.get(outcome.token)) is None:
            continue
        now, then = _antecedent(model, outcome), _antecedent(against, earlier)
        if now != then:
            verdict = {"found": now[1], "against": then[1], "change": _change(outcome, earlier)}
            changed.append(model.context(outcome) | verdict)
    return {**paired_difference(model.entity_counts(), against.entity_counts()), "changed": changed}
