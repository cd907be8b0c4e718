"""Two models on the same corpus: how far they differ, and in which links."""

from typing import Any

from ..corpora import gold
from ..support.measures import paired_difference
from .outcomes import Outcome
from .report import Evaluation


def _antecedent(evaluation: Evaluation, outcome: Outcome | None) -> tuple[int, str] | None:
    if outcome is None or outcome.link is None:
        return None
    span = evaluation.markables.span(outcome.link.antecedent)
    return span.start_char, span.text


def _is_right(outcome: Outcome | None) -> bool:
    return outcome is not None and (outcome.entity_right or not (outcome.nearest or outcome.link))


def compare(model: Evaluation, against: Evaluation) -> dict[str, Any]:
    """The difference in the entity measure, and each labelled anaphor whose antecedent differs."""
    before, changed = {outcome.token: outcome for outcome in against.outcomes}, []
    for outcome in model.outcomes:
        earlier = before.get(outcome.token)
        now, then = _antecedent(model, outcome), _antecedent(against, earlier)
        if earlier and now != then:
            gain = _is_right(outcome) - _is_right(earlier)
            (_, found), (_, other) = now or (0, None), then or (0, None)
            change = {1: "better", -1: "worse", 0: "both right" if _is_right(outcome) else "both wrong"}[gain]
            document = gold.about(model.gold_docs[outcome.doc]).get("id")
            changed.append(
                {
                    "document": document,
                    **model.context(outcome),
                    "found": found,
                    "against": other,
                    "change": change,
                }
            )
    return {**paired_difference(model.entity_counts(), against.entity_counts()), "changed": changed}
