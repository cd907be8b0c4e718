"""The rewritten text of a Doc or a Span, and the replacements that make it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..doc import store
from ..doc.cleaning import one_line
from ..doc.entities import NOUN_KINDS
from ..doc.markup import Verbatim, has_markup
from ..doc.reading import Cleaned
from ..doc.store import PLAN, VERSION, PlanRecord, Records
from .context import context_of
from .plans import KINDS, Plan, Planner, has_name


class Replacement(NamedTuple):
    """`text` takes the place of the Doc's characters from `start_char` to `end_char`."""

    start_char: int
    end_char: int
    text: str
    entity_id: int


def stored_plans(cleaned: Cleaned) -> Records:
    """The plans for a cleaned copy that has its records, as records for the user's Doc."""
    records: Records = {}
    verbatim = Verbatim(cleaned.text) if has_markup(cleaned.text) else None
    for plan in plans_of(cleaned.copy[:]):
        origin, length, checksum = cleaned.locate(plan.start_char, plan.end_char)
        sentence, *_ = cleaned.locate(plan.sentence, plan.sentence + 1)
        start, end = cleaned.clean.original_extent(plan.start_char, plan.end_char)
        # The user's token may hold more than the words to replace, which would be lost.
        loses_text = one_line(cleaned.text[origin : origin + length]) != one_line(cleaned.text[start:end])
        if not loses_text and not (verbatim and verbatim.overlaps(origin, origin + length)):
            record = PlanRecord((0, length, checksum), plan.text, sentence - origin)
            records[store.key(PLAN, origin)] = (VERSION, *record)
    return records


def _stored(first: Token, number: int) -> Iterator[Plan]:
    if fields := store.read(first.doc, PLAN, first.idx):
        record = PlanRecord(*fields)
        if record.text and (span := store.word_at(first.doc, first.idx, record.place)):
            yield Plan(first.idx, span.end_char, record.text, number, first.idx + record.sentence)


def plans_of(chunk: Span) -> Iterator[Plan]:
    """The plans of a chunk's sentences. A joined Doc may have them stored for only some of its parts."""
    doc, context, planner, done = chunk.doc, context_of(chunk.doc), Planner(chunk.doc), 0
    for (start, _), number, kind in context.mentions_in(chunk):
        is_description = kind == "definite" and has_name(context.index.outlines[number])
        if start < done or not (kind in KINDS or is_description):
            continue
        if context.run_at(doc[start]).has_plans:
            plans, done = _stored(doc[start], number), start + 1
        else:
            # A chunk that starts or ends inside a sentence must stand alone without the rest of it.
            sentence = doc[start].sent
            done = min(sentence.end, chunk.end)
            plans = planner.of_sentence(doc[max(sentence.start, chunk.start) : done])
        yield from (plan for plan in plans if plan.end_char <= chunk.end_char)


def _first_of_each(chunk: Span) -> Iterator[Plan]:
    """The plans for the entities that a chunk has not named before."""
    context, named_at = context_of(chunk.doc), dict[int, int]()
    for (start, _), number, kind in context.mentions_in(chunk):
        if kind == "name" or (kind in NOUN_KINDS and not has_name(context.index.outlines[number])):
            named_at.setdefault(number, chunk.doc[start].idx)
    for plan in plans_of(chunk):
        if named_at.get(plan.entity_id, plan.start_char) >= plan.start_char:
            named_at[plan.entity_id] = plan.start_char
            yield plan


def get_replacements(text: Doc | Span) -> list[Replacement]:
    """`doc._.anaphora_replacements`: once in each sentence of a Doc, and once in a whole Span."""
    plans = plans_of(text[:]) if isinstance(text, Doc) else _first_of_each(text)
    return [Replacement(plan.start_char, plan.end_char, plan.text, plan.entity_id) for plan in plans]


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
