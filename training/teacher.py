"""Let `accurate` label the unlabelled prose. Where `hard_cases.tsv` has a label, that one counts."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc, DocBin
from spacy.util import minibatch

from spacy_anasample.corpora.gold import NON_REFERRING, UNRESOLVED, Mention, annotate
from spacy_anasample.decoding.resolution import Resolution
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.grammar.pronouns import Kind
from spacy_anasample.learning.training_set import is_held_out
from spacy_anasample.model.folder import load_model
from spacy_anasample.model.model import Model, Request
from spacy_anasample.support.files import whole_or_nothing
from spacy_anasample.support.partition import Partition
from training.common import CACHE, HELD_OUT_PARTS, unlabelled_docs

HARD_CASES = Path(__file__).with_name("hard_cases.tsv")
# An anaphor whose best score lies between these two stays unlabelled.
SURELY_NOT, SURELY_LINKED = 0.25, 0.55
DOCS_A_FILE = 100


def _hard_cases() -> dict[str, list[list[str]]]:
    rows = (
        line.split("\t") for line in HARD_CASES.read_text(encoding="utf-8").splitlines() if line[0] != "#"
    )
    return {name: [case.split(":") for case in cases.split()] for name, cases in rows}


def _answers(m: Markables, cases: list[list[str]]) -> Iterator[tuple[int, int | str]]:
    """Each hard case's row, with its antecedent's row or a label."""
    tokens = m.parse.characters.searchsorted
    for pronoun, answer in cases:
        row = m.simple_at.get(int(tokens(int(pronoun), "right")) - 1)
        if row is not None and answer in ("-", "?"):
            yield row, NON_REFERRING if answer == "-" and not m.may_be_polite[row] else UNRESOLVED
        elif row is not None:
            noun = (m.coordination_at if answer[0] == "+" else m.simple_at).get(
                int(tokens(int(answer), "right")) - 1
            )
            yield row, noun if noun is not None and m.possible[noun] & m.possible[row] else UNRESOLVED


def _taught(resolution: Resolution) -> tuple[dict[int, int], dict[int, str]]:
    """The row that each linked anaphor joins, and the labels of those that are new or in doubt."""
    m, links, labels = resolution.markables, {link.anaphor: link for link in resolution.links}, {}
    for row in np.flatnonzero((m.kind != Kind.NONE) & (m.kind != Kind.REFLEXIVE)).tolist():
        _, score = next(iter(resolution.options.get(row, ())), (row, 0.0))
        may_be_new = m.is_es[row] or m.may_be_polite[row] or not m.is_pronoun[row]
        if row not in links:
            labels[row] = NON_REFERRING if may_be_new and score < SURELY_NOT else UNRESOLVED
        elif links[row].score < SURELY_LINKED:
            labels[row] = UNRESOLVED
    return {row: link.closest for row, link in links.items()}, labels


def labelled(doc: Doc, teacher: Model, cases: list[list[str]]) -> Doc:
    """A gold Doc with whole chains."""
    resolution = teacher.run([doc], Request(mentions="all")).resolution
    m, (joins, labels) = resolution.markables, _taught(resolution)
    chain_of = {row: number for number, entity in enumerate(resolution.entities) for row in entity.mentions}
    for row, answer in _answers(m, cases):
        if isinstance(answer, str):
            labels[row] = answer
            if answer == NON_REFERRING:
                joins.pop(row, None)
        else:
            labels.pop(row, None)
            joins[row] = joins[row] if row in joins and chain_of[row] == chain_of.get(answer) else answer

    def mention(row: int, label: str = "") -> Mention:
        return Mention(m.phrases[row].start, m.phrases[row].end, label)

    edges = [(mention(row), mention(other)) for row, other in joins.items()]
    mentions = [*(found for edge in edges for found in edge), *(mention(*item) for item in labels.items())]
    about = {"syntax": "predicted", "coverage": "full", "text": "original", "taught": True, **doc.user_data}
    return annotate(doc, mentions, Partition(edges).sets(), complete=False, **about)


def taught_docs(corpora: Path) -> Iterator[Doc]:
    """All of `unlabelled/` but the held-out sources. An interrupted run goes on from its cache."""
    teacher, cases, vocab = load_model("accurate"), _hard_cases(), spacy.blank("de").vocab
    docs = (
        doc for doc in unlabelled_docs(corpora) if not is_held_out(doc.user_data["source"], HELD_OUT_PARTS)
    )
    for number, batch in enumerate(minibatch(docs, DOCS_A_FILE)):
        if not (cached := CACHE / "taught" / f"{number}.spacy").exists():
            with whole_or_nothing(cached) as draft:
                DocBin(
                    docs=(labelled(doc, teacher, cases.get(doc.user_data["id"], [])) for doc in batch)
                ).to_disk(draft)
        yield from DocBin().from_disk(cached).get_docs(vocab)
