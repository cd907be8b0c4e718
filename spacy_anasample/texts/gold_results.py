"""Gold Docs in the formats that `anasample convert` writes beside `.spacy`."""

from collections import Counter
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc, Span

from ..candidates.ranking import Option
from ..corpora import gold
from ..decoding.assembly import Decisions, assemble
from ..decoding.resolution import Speech
from ..doc import store
from ..doc.records import records_by_doc
from ..grammar.known import Known
from ..grammar.markables import Markables
from ..grammar.persons import Person
from ..grammar.pronouns import KINDS, Kind
from ..learning.labels import Labels, Status
from ..support.json_text import plain_json
from ..voices.assignment import add_voices
from .items import Extent, Text
from .result import PlainEntity, Result, unmoved


def _singletons(doc: Doc) -> list[Span]:
    """The mentions that the corpus marks, and that are in no chain."""
    chained = {(span.start, span.end) for group in gold.clusters(doc) for span in group}
    marked = (span for span in doc.spans[gold.MARKABLES] if len(span) and not span.label_)
    return [span for span in marked if (span.start, span.end) not in chained]


def _entities(doc: Doc) -> list[list[Span]]:
    return [list(group) for group in gold.clusters(doc)] + [[span] for span in _singletons(doc)]


def left_out(doc: Doc, output_format: str) -> Counter[str]:
    """The gold annotation that a format has no place for."""
    if output_format == "jsonl":
        return Counter({"singletons, which JSONL does not hold": len(_singletons(doc))})
    if output_format != "conllu":
        return Counter()
    mentions = [span for group in _entities(doc) for span in group]
    crossing = sum(any(token.is_sent_start for token in span[1:]) for span in mentions)
    marks = sum(span.label_ == gold.NON_REFERRING for span in doc.spans[gold.MARKABLES])
    return Counter(
        {
            "mentions across sentences, which CoNLL-U does not hold": crossing,
            "marks of non-referring pronouns, which CoNLL-U does not hold": marks,
        }
    )


def _speeches(m: Markables, sets: list[list[int]]) -> list[Speech]:
    """The corpus's `ich` and `du` show who speaks a turn to whom. Where it has none, the model decides."""
    third_persons = ([row for row in rows if m.person[row] == Person.THIRD] for rows in sets)
    guessed = Decisions(list(filter(None, third_persons)))
    add_voices(m, guessed, 0.0)
    present = {(int(m.turn[row]), int(m.person[row])): row for rows in sets for row in rows}
    speeches = []
    for turn, speaker, addressee, score in guessed.speeches:
        if (turn, Person.SPEAKER) in present:
            speaker, score = present[turn, Person.SPEAKER], 1.0
        addressee = present.get((turn, Person.ADDRESSEE), present.get((turn, Person.POLITE), addressee))
        speeches.append(Speech(turn, speaker, addressee, score))
    return speeches


def _first_noun(m: Markables, rows: list[int]) -> int:
    return next((row for row in rows if m.is_noun_phrase[row]), rows[0])


def _with_sentences(doc: Doc) -> Result:
    result = Result(Text(str(gold.about(doc)["id"]), doc.text, ""))
    result.add_sentences(doc, unmoved)
    return result


def resolved_result(doc: Doc, known: Known | None, rewrite: bool) -> Result:
    """What `resolve` would give if the model had found the gold chains, each link with the score 1."""
    m = Markables([doc], gold.MARKABLES, full=True, known=known)
    labels, sets, taken = Labels(m, [doc]), [], {-1}
    for chain in [*labels.chains, *([mention] for mention in labels.singletons)]:
        if rows := sorted({mention.row for mention in chain} - taken):
            sets.append(rows)
            taken.update(rows)
    decided = Decisions(sets, groups=labels.groups, speeches=_speeches(m, sets))
    for rows in sets:
        first = _first_noun(m, rows)
        anaphors = (row for row in rows if row != first and m.kind[row] != Kind.NONE)
        decided.chosen |= {row: [Option(first, 1.0)] for row in anaphors}
    resolution = assemble(m, decided)
    # A name that has lost its brackets is no entity.
    wanted = {*taken, *(row for speech in decided.speeches for row in speech.people)}
    wanted.update(labels.groups, *labels.groups.values())
    entities = [entity for entity in resolution.entities if entity.mentions[0] in wanted]
    (records,) = records_by_doc(replace(resolution, entities=entities), {})
    copy = doc.copy()
    store.write(copy, records)
    result = _with_sentences(doc)
    result.add(copy, unmoved, rewrite)
    return result


def result_of(doc: Doc) -> Result:
    """The chains, the singletons, and the pronouns that are marked as referring to nothing."""
    result = _with_sentences(doc)
    for group in _entities(doc):
        mentions = {
            (span.start_char, max(span.end_char, span.start_char)): ""
            for span in group
            if span.label_ != gold.SPLIT
        }
        result.entities.append(PlainEntity(len(result.entities), None, mentions=mentions))
    marked = doc.spans[gold.MARKABLES]
    result.unlinked = [
        (span.start_char, span.end_char) for span in marked if span.label_ == gold.NON_REFERRING
    ]
    return result


def jsonl_line(doc: Doc) -> str:
    """A gold Doc as a line of JSONL, with whole chains where the corpus has them, and else links."""
    m, about = Markables([doc], gold.MARKABLES, full=True), gold.about(doc)
    labels = Labels(m, [doc])

    def word(token: int) -> Extent:
        return doc[token].idx, doc[token].idx + len(doc[token])

    def head(row: int) -> dict[str, Extent]:
        phrase = m.phrases[row]
        if phrase.conjuncts:
            return {"head": word(phrase.head), "last": word(phrase.conjuncts[-1])}
        return {"head": word(phrase.head)}

    def link(row: int, chain: list[int]) -> dict[str, Any]:
        nouns = [other for other in chain if m.is_noun_phrase[other]] or chain[:1]
        span = m.span(max((other for other in nouns if other < row), default=nouns[0]))
        kind = KINDS[m.kind[row]] if m.kind[row] != Kind.NONE else "definite"
        return {
            "pronoun": word(m.phrases[row].head),
            "antecedent": (span.start_char, span.end_char),
            "kind": kind,
        }

    def with_status(status: Status) -> list[Extent]:
        is_pronoun = (labels.status == status) & ~m.is_noun_phrase & (m.kind != Kind.NONE)
        return list(map(word, m.head[is_pronoun].tolist()))

    chains = [sorted({mention.row for mention in chain if mention.row >= 0}) for chain in labels.chains]
    record: dict[str, Any] = {"id": about["id"], "source": about["source"], "text": doc.text}
    if about.get("coverage") == "partial":
        firsts = {_first_noun(m, chain) for chain in filter(None, chains)}
        record["links"] = [link(row, chain) for chain in chains for row in chain if row not in firsts]
        record["unlinked"] = with_status(Status.NON_REFERRING)
    else:
        record["chains"] = [list(map(head, chain)) for chain in chains]
        record["groups"] = [
            {"mention": head(row), "members": list(map(head, rows))} for row, rows in labels.groups.items()
        ]
        record |= {"none": with_status(Status.NON_REFERRING), "unclear": with_status(Status.UNLABELLED)}
    return plain_json(record) + "\n"
