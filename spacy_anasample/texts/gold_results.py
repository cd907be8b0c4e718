"""Gold Docs in the formats that `anasample convert` writes beside `.spacy`."""

from collections import Counter
from typing import Any

from spacy.tokens import Doc, Span

from ..corpora import gold
from ..grammar.markables import Markables
from ..grammar.pronouns import KINDS, Kind
from ..learning.labels import Labels, Status
from ..support.json_text import plain_json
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


def result_of(doc: Doc) -> Result:
    """The chains, the singletons, and the pronouns that are marked as referring to nothing."""
    result = Result(Text(str(gold.about(doc)["id"]), doc.text, ""))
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
    result.add_sentences(doc, unmoved)
    return result


def jsonl_line(doc: Doc) -> str:
    """Whole chains where the corpus has them, and else links."""
    m, about = Markables([doc], gold.MARKABLES, full=True), gold.about(doc)
    labels = Labels(m, [doc])

    def word(token: int) -> Extent:
        return doc[token].idx, doc[token].idx + len(doc[token])

    def head(row: int) -> dict[str, Extent]:
        phrase = m.phrases[row]
        return {"head": word(phrase.head)} | (
            {"last": word(phrase.conjuncts[-1])} if phrase.conjuncts else {}
        )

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
        firsts = {
            next((row for row in chain if m.is_noun_phrase[row]), chain[0]) for chain in filter(None, chains)
        }
        record["links"] = [link(row, chain) for chain in chains for row in chain if row not in firsts]
        record["unlinked"] = with_status(Status.NON_REFERRING)
    else:
        record["chains"] = [list(map(head, chain)) for chain in chains]
        record["groups"] = [
            {"mention": head(row), "members": list(map(head, rows))} for row, rows in labels.groups.items()
        ]
        record |= {"none": with_status(Status.NON_REFERRING), "unclear": with_status(Status.UNLABELLED)}
    return plain_json(record) + "\n"
