"""Let the accurate set-up label passages of the unlabelled prose, for the default model to learn from.

python training/teacher.py CORPORA
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from common import TAUGHT, gold_docs, split_held_out, unlabelled_docs
from spacy.tokens import Doc, DocBin

from spacy_anasample.component import batches_by_tokens
from spacy_anasample.config import load_setup
from spacy_anasample.corpora import read_corpus
from spacy_anasample.corpora.gold import NON_REFERRING, Mention, annotate, connected
from spacy_anasample.decoding import link
from spacy_anasample.grammar.markables import Form, Markables
from spacy_anasample.model import Model
from spacy_anasample.training import train

# Pronouns between these two scores stay unlabelled.
SURELY_LINKED, SURELY_NOT = 0.6, 0.15
PASSAGE_TOKENS = 280
# Novels are richest in pronouns, but the labelled data has the most of their kind already.
PASSAGES = {"bundestag": 700, "klexikon": 1100, "wikipedia": 500, "novels": 250}


def passages(corpora: Path) -> list[Doc]:
    """Runs of whole paragraphs; of each source those with the most pronouns."""
    found: dict[str, list[tuple[float, Doc]]] = {name: [] for name in PASSAGES}
    for doc in unlabelled_docs(corpora):
        start = 0
        for end in [token.i + 1 for token in doc if token.text.count("\n") > 1] + [len(doc)]:
            if end - start >= PASSAGE_TOKENS or end == len(doc) > start:
                span, start = doc[start:end], end
                pronouns = sum(token.lower_ in ("er", "sie", "es", "ihn", "ihm", "ihnen") for token in span)
                if pronouns > 2 and len(span) < 2 * PASSAGE_TOKENS:
                    passage = span.as_doc()
                    passage.user_data = {
                        "id": f"{doc.user_data['id']}#{span.start}",
                        "source": doc.user_data["source"],
                    }
                    found[doc.user_data["id"].partition("/")[0]].append(
                        (pronouns / (len(span) + 50), passage)
                    )
    richest = (sorted(found[name], key=lambda item: -item[0])[:count] for name, count in PASSAGES.items())
    return [passage for ranked in richest for _, passage in ranked]


def labelled(teacher: Model, docs: list[Doc]) -> Iterator[Doc]:
    m = Markables(docs)
    links = {found.anaphor: found for found in link(teacher.rank(m), SURELY_NOT).links}

    def mention(row: int) -> Mention:
        return Mention(m.span(row).start, m.span(row).end)

    for number, doc in enumerate(docs):
        mentions: list[Mention] = []
        edges = []
        for row in np.flatnonzero((m.doc == number) & (m.form <= Form.POSSESSIVE)).tolist():
            found = links.get(row)
            if found and found.score >= SURELY_LINKED and m.is_noun_phrase[found.antecedent]:
                edges.append((mention(row), mention(found.antecedent)))
                mentions += edges[-1]
            elif not found and (m.is_es[row] or m.span(row).text[0].isupper()):
                mentions.append(mention(row)._replace(label=NON_REFERRING))
        about = {"syntax": "predicted", "coverage": "partial", "taught": True, **doc.user_data}
        yield annotate(doc, mentions, connected(edges), complete=False, **about)


if __name__ == "__main__":
    corpora = Path(sys.argv[1])
    # The teacher never sees the held-out sources, so they can judge what it teaches.
    prose = split_held_out(gold_docs(corpora / "model-labelled"))[0]
    model = train([*prose, *read_corpus("sample")], load_setup("accurate"))
    batches = batches_by_tokens(passages(corpora))
    DocBin(docs=(doc for batch in batches for doc in labelled(model, batch))).to_disk(TAUGHT)
