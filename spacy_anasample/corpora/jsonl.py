"""JSON Lines: a text and its links by character offsets."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..errors import AnasampleError, bad_file
from ..grammar.clauses import Clauses
from ..grammar.parse import check_annotation
from ..grammar.phrases import Phrase, given_phrase, parsed_phrases
from ..grammar.repairs import repaired_parse
from ..support.json_text import check_encodable, json_errors
from ..support.partition import Partition
from .chains import annotate_chains, offsets_in
from .conversion import Conversion
from .gold import NON_REFERRING, Mention, annotate
from .source import numbered_lines


def parse_record(line: str) -> dict[str, Any]:
    """One line as an object with a `text`."""
    with json_errors(is_line=True):
        record = json.loads(line)
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise AnasampleError('expected an object with a string under "text".')
    check_encodable(record["text"])
    return record


def _check_offsets(key: str, offsets: Any, text: str) -> None:
    match offsets:
        case [int(start), int(end)] if 0 <= start < end <= len(text) and text[start:end].strip():
            pass
        case _:
            raise AnasampleError(
                f'"{key}": {offsets} is not [start, end] of a word in the {len(text)} characters.'
            )


def _check_links(record: dict[str, Any]) -> None:
    links, text = record.get("links"), record["text"]
    if "chains" in record:
        for key, offsets in offsets_in(record):
            _check_offsets(key, offsets, text)
        return
    if not isinstance(links, list):
        raise AnasampleError('expected a list under "links" or "chains". A corpus needs labels.')
    for link in links:
        if not isinstance(link, dict) or not link.get("pronoun") or "antecedent" not in link:
            raise AnasampleError('each link needs "pronoun" and "antecedent", which may be null.')
        for key in ("pronoun", "antecedent", "head"):
            if link.get(key) is not None:
                _check_offsets(key, link[key], text)
        start, end = link["pronoun"]
        cuts_a_word = any(0 < cut < len(text) and text[cut - 1 : cut + 1].isalpha() for cut in (start, end))
        if cuts_a_word or not text[end - 1].isalnum() or text[start] in " .,":
            raise AnasampleError(
                f'"pronoun": {[start, end]} is {text[start:end]!r}, not a whole word. Was the text changed '
                "after labelling? Offsets count characters, not bytes."
            )


def _records(path: Path, longest: int) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, line in numbered_lines(path):
        if line.strip():
            try:
                record = parse_record(line)
                _check_links(record)
                if len(record["text"]) > longest:
                    raise AnasampleError(f"the text is longer than {longest:,} characters. Split it.")
            except AnasampleError as error:
                raise bad_file(path, str(error), number) from error
            yield record["text"], {"id": f"{path.name}:{number}", **record}


def read(path: Path, conversion: Conversion) -> Iterator[Doc]:
    """The gold Docs of a file, one for each line."""
    records = list(_records(path, conversion.nlp.max_length))  # mistakes show before the slow parse
    for doc, record in conversion.nlp.pipe(records, as_tuples=True, batch_size=16):
        check_annotation(doc)
        if "chains" in record:
            name = str(record["id"])
            about = {"id": name, "source": str(record.get("source") or name), "text": "original"}
            yield annotate_chains(doc, record, syntax="predicted", **about)
        else:
            yield _gold_doc(doc, record, conversion)


def _tokens(doc: Doc, offsets: list[int]) -> Mention:
    span = doc.char_span(offsets[0], offsets[1], alignment_mode="expand")
    assert span is not None
    return Mention(span.start, span.end)


def _antecedent(
    doc: Doc, clauses: Clauses, parsed: dict[tuple[int, bool], Phrase], link: dict[str, Any]
) -> Mention:
    """The head is the label. Where our parse reads the span otherwise, its phrase at that head stands in."""
    span = _tokens(doc, link["antecedent"])
    if link.get("head") is None:
        return span
    head = _tokens(doc, link["head"]).end - 1
    phrase = given_phrase(clauses, span.start, span.end, False)
    is_coordination = bool(link.get("coordination", phrase.conjuncts))
    if head in phrase.core and is_coordination == bool(phrase.conjuncts):
        return span
    own = parsed.get((head, is_coordination)) or parsed.get((head, False))
    return Mention(own.start, own.end) if own else Mention(head, head + 1)


def _gold_doc(doc: Doc, record: dict[str, Any], conversion: Conversion) -> Doc:
    clauses = Clauses(repaired_parse([doc]))
    parsed = {(t, bool(p.conjuncts)): p for p in parsed_phrases(clauses, 0, len(doc)) for t in p.core}
    mentions, edges = [], []
    for link in record["links"]:
        pronoun = _tokens(doc, link["pronoun"])
        if doc[pronoun.start].idx != link["pronoun"][0]:
            conversion.skipped["links whose pronoun starts inside a token"] += 1
        elif link["antecedent"] is None:
            mentions.append(pronoun._replace(label=NON_REFERRING))
        else:
            edges.append((pronoun, _antecedent(doc, clauses, parsed, link)))
            mentions += edges[-1]
    name = str(record["id"])
    source = str(record.get("source") or name)
    description = {
        "id": name,
        "source": source,
        "syntax": "predicted",
        "coverage": "partial",
        "text": "original",
    }
    return annotate(doc, mentions, Partition(edges).sets(), complete=False, **description)
