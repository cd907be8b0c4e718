"""The rewritten text of a Doc or a Span, and the replacements that make it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..doc import store
from ..doc.entities import index_of
from ..doc.reading import Cleaned
from ..doc.store import PLAN, RESOLVED, VERSION, PlanRecord, Records, RunRecord
from .plans import KINDS, Plan, Planner


class Replacement(NamedTuple):
    """`text` takes the place of the Doc's characters from `start_char` to `end_char`."""

    start_char: int
    end_char: int
    text: str
    entity_id: int


def stored_plans(cleaned: Cleaned) -> Records:
    """The plans for a cleaned copy that has its records, as records for the user's Doc."""
    records: Records = {}
    for plan in _worked_out(cleaned.copy[:]):
        origin, *rest = cleaned.locate(plan.start_char, plan.end_char)
        sentence, *_ = cleaned.locate(plan.sentence, plan.sentence + 1)
        records[store.key(PLAN, origin)] = (VERSION, *PlanRecord((0, *rest), plan.text, sentence - origin))
    return records


def _worked_out(chunk: Span) -> Iterator[Plan]:
    doc, planner, index, done = chunk.doc, Planner(chunk.doc), index_of(chunk.doc), 0
    for token in range(chunk.start, chunk.end):
        number = index.by_mention.get((token, token + 1))
        if token >= done and number is not None and index.outlines[number].kinds[token, token + 1] in KINDS:
            sentence = doc[token].sent
            # A chunk that starts or ends inside a sentence must stand alone without the rest of it.
            yield from planner.of_sentence(
                doc[max(sentence.start, chunk.start) : min(sentence.end, chunk.end)]
            )
            done = sentence.end


def _stored(chunk: Span) -> Iterator[Plan]:
    doc, index = chunk.doc, index_of(chunk.doc)
    for token in chunk:
        if (fields := store.read(doc, PLAN, token.idx)) and token.i in index.by_token:
            record = PlanRecord(*fields)
            if span := store.word_at(doc, token.idx, record.place):
                yield Plan(
                    token.idx,
                    span.end_char,
                    record.text,
                    index.by_token[token.i],
                    token.idx + record.sentence,
                )


def _plans(chunk: Span) -> Iterator[Plan]:
    has_stored = RunRecord(*store.read(chunk.doc, RESOLVED, 0)).has_plans
    plans = _stored(chunk) if has_stored else _worked_out(chunk)
    return (plan for plan in plans if plan.text and plan.end_char <= chunk.end_char)


def get_replacements(text: Doc | Span) -> list[Replacement]:
    """`doc._.anaphora_replacements`: once in each sentence of a Doc, and once in a whole Span."""
    if isinstance(text, Doc):
        return [Replacement(p.start_char, p.end_char, p.text, p.entity_id) for p in _plans(text[:])]
    outlines, named, found = index_of(text.doc).outlines, set(), []
    for plan in _plans(text):
        nouns = (
            text.doc[start].idx
            for start, _ in outlines[plan.entity_id].nouns
            if text.start <= start < text.end
        )
        if plan.entity_id not in named and not any(start < plan.start_char for start in nouns):
            named.add(plan.entity_id)
            found.append(Replacement(plan.start_char, plan.end_char, plan.text, plan.entity_id))
    return found


def applied(text: str, replacements: Iterable[Replacement], offset: int = 0) -> str:
    """A text with its replacements, whose characters are counted from `offset` before its start."""
    pieces, done = [], 0
    for start, end, new, _ in replacements:
        pieces += [text[done : start - offset], new]
        done = end - offset
    return "".join([*pieces, text[done:]])


def get_rewritten(text: Doc | Span) -> str:
    """`doc._.anaphora_rewritten`."""
    return applied(text.text, get_replacements(text), text.start_char if isinstance(text, Span) else 0)
