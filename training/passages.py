"""Passages of the unlabelled prose, and the labels that `hard_cases.tsv` has for them."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from training.common import unlabelled_docs

PASSAGE_TOKENS = 280
# Novels are richest in pronouns, but the labelled data has the most of their kind already.
RICHEST = {"bundestag": 700, "klexikon": 1100, "wikipedia": 500, "novels": 250}
NO_ANTECEDENT, UNCLEAR = -1, -2


class Answer(NamedTuple):
    head: int  # a token, NO_ANTECEDENT or UNCLEAR
    is_coordination: bool = False


class Passage(NamedTuple):
    doc: Doc
    answers: dict[int, Answer]  # by the pronoun's token


def _hard_cases() -> dict[str, list[list[str]]]:
    lines = Path(__file__).with_name("hard_cases.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {name: [case.split(":") for case in cases.split()] for name, cases in rows}


def _answers(passage: Doc, offset: int, cases: list[list[str]]) -> dict[int, Answer]:
    tokens = {offset + token.idx + step: token.i for token in passage for step in range(len(token))}
    marks = {"-": NO_ANTECEDENT, "?": UNCLEAR}
    return {
        tokens[int(pronoun)]: Answer(marks.get(head) or tokens.get(int(head), UNCLEAR), head[0] == "+")
        for pronoun, head in cases
        if int(pronoun) in tokens
    }


def all_passages(corpora: Path) -> Iterator[Passage]:
    """Runs of whole paragraphs."""
    cases = _hard_cases()
    for doc in unlabelled_docs(corpora):
        name, start = doc.user_data["id"], 0
        for end in [token.i + 1 for token in doc if token.text.count("\n") > 1] + [len(doc)]:
            if end - start >= PASSAGE_TOKENS or end == len(doc) > start:
                span, start = doc[start:end], end
                if len(span) < 2 * PASSAGE_TOKENS:
                    passage = span.as_doc()
                    passage.user_data = {"id": f"{name}#{span.start}", "source": doc.user_data["source"]}
                    yield Passage(passage, _answers(passage, span.start_char, cases.get(name, [])))


def split_richest(passages: list[Passage]) -> tuple[list[Passage], list[Passage]]:
    """The passages of each collection with the most pronouns, and the others that have hard cases."""
    found: dict[str, list[tuple[float, Passage]]] = {name: [] for name in RICHEST}
    for passage in passages:
        doc = passage.doc
        pronouns = sum(token.lower_ in ("er", "sie", "es", "ihn", "ihm", "ihnen") for token in doc)
        if pronouns > 2:
            found[doc.user_data["id"].partition("/")[0]].append((pronouns / (len(doc) + 50), passage))
    ranked = (sorted(found[name], key=lambda item: -item[0])[:count] for name, count in RICHEST.items())
    richest = [passage for part in ranked for _, passage in part]
    taken = {id(passage) for passage in richest}
    return richest, [passage for passage in passages if passage.answers and id(passage) not in taken]
