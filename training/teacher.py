"""Label passages of the unlabelled prose: the hard cases from their file, the rest by the accurate set-up.

python -m training.teacher CORPORA
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from spacy.tokens import Doc, DocBin
from spacy.util import minibatch

from spacy_anasample.corpora.gold import NON_REFERRING, Mention, annotate
from spacy_anasample.decoding.resolution import link
from spacy_anasample.grammar.forms import Form
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.learning.fitting import train
from spacy_anasample.model.config import load_setup
from spacy_anasample.model.model import Model
from spacy_anasample.support.partition import Partition
from training.common import ANSWERED, TAUGHT, gold_docs, split_held_out
from training.passages import NO_ANTECEDENT, Answer, Passage, all_passages, split_richest

# Pronouns between these two scores stay unlabelled.
SURELY_LINKED, SURELY_NOT = 0.6, 0.15


def taught_antecedents(teacher: Model, m: Markables) -> dict[int, int]:
    """For each pronoun that the teacher is sure of, the row of its antecedent or NO_ANTECEDENT."""
    links = {found.anaphor: found for found in link(teacher.rank(m), SURELY_NOT).links}
    antecedents = {}
    for row in np.flatnonzero(m.form <= Form.POSSESSIVE).tolist():
        found = links.get(row)
        if found and found.score >= SURELY_LINKED and m.is_noun_phrase[found.antecedent]:
            antecedents[row] = found.antecedent
        elif not found and (m.is_es[row] or m.span(row).text[0].isupper()):
            antecedents[row] = NO_ANTECEDENT
    return antecedents


def answered_antecedent(m: Markables, row: int, offset: int, answer: Answer) -> int | None:
    if answer.head < 0:
        return NO_ANTECEDENT if answer.head == NO_ANTECEDENT else None
    noun = (m.coordination_at if answer.is_coordination else m.simple_at).get(offset + answer.head)
    # The model-labelled prose leaves the `es` of `Es war ein Turm` unlinked where it disagrees.
    if noun is None or m.possible[noun] & m.possible[row] or (m.is_es[row] and m.predicate[row] >= 0):
        return noun
    # In `Der Herd ist ein Gerät. Es ...` the pronoun agrees with the predicate.
    return int(m.predicate[noun]) if m.predicate[noun] >= 0 else None


def labelled(passages: list[Passage], teacher: Model | None = None) -> Iterator[Doc]:
    for batch in minibatch(passages, 25):
        m = Markables([passage.doc for passage in batch])
        taught = taught_antecedents(teacher, m) if teacher else {}
        for number, (doc, answers) in enumerate(batch):
            offset, mentions, edges = m.parse.offsets[number], [], []
            for row in np.flatnonzero((m.doc == number) & (m.form <= Form.POSSESSIVE)).tolist():
                pronoun = Mention(m.span(row).start, m.span(row).end)
                answer = answers.get(pronoun.start)
                antecedent = answered_antecedent(m, row, offset, answer) if answer else taught.get(row)
                if antecedent == NO_ANTECEDENT:
                    mentions.append(pronoun._replace(label=NON_REFERRING))
                elif antecedent is not None:
                    edges.append((pronoun, Mention(m.span(antecedent).start, m.span(antecedent).end)))
                    mentions += edges[-1]
            about = {"syntax": "predicted", "coverage": "partial", "taught": True, **doc.user_data}
            yield annotate(doc.copy(), mentions, Partition(edges).sets(), complete=False, **about)


if __name__ == "__main__":
    corpora = Path(sys.argv[1])
    richest, others = split_richest(list(all_passages(corpora)))
    answered = list(labelled([passage for passage in richest if passage.answers]))
    DocBin(docs=answered).to_disk(ANSWERED)
    # The teacher never sees the held-out sources, so they can judge what it teaches.
    prose = split_held_out(gold_docs(corpora / "model-labelled"))[0]
    teacher = train([*prose, *answered], load_setup("accurate"))
    DocBin(docs=[*labelled(richest, teacher), *labelled(others)]).to_disk(TAUGHT)
