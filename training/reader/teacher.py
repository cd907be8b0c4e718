"""The answers that the reader learns from: a corpus's chains, or else what `accurate` makes of a text."""

from collections.abc import Iterator, Sequence
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc

from spacy_anasample.candidates.pairs import Pairs, filtered_pairs
from spacy_anasample.candidates.ranking import Ranking
from spacy_anasample.corpora.gold import about
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.grammar.pronouns import Kind
from spacy_anasample.learning.encoder.network import Network
from spacy_anasample.learning.labels import Labels, Status
from spacy_anasample.model.folder import load_model
from spacy_anasample.model.model import Model
from spacy_anasample.scoring.encoder.inputs import inputs_of
from spacy_anasample.scoring.encoder.pretrained import VOCABULARY
from spacy_anasample.scoring.encoder.scorer import EncoderScorer, Output, ranking_of
from spacy_anasample.scoring.encoder.windows import Subwords, windows
from spacy_anasample.support.arrays import Array, from_npz, one_of

HARD_CASES = Path(__file__).parents[1] / "hard_cases.tsv"
LIKELIEST = 3  # the entities that an answer names; the rest of its share is for "no antecedent"
NO_ENTITY = -2


class Answers(NamedTuple):
    """For each markable: its own entity, and the entities that it may refer to with their shares."""

    entity: Array  # (markables,); -1 for a first or second person, which is no antecedent
    options: Array  # (markables, LIKELIEST)
    shares: Array  # (markables, LIKELIEST)
    is_known: Array  # (markables,)

    def settle(self, rows: Array | int, entities: Array | int) -> None:
        """Make one entity, or `NO_ENTITY`, the sure answer for each of the rows."""
        self.options[rows], self.shares[rows], self.is_known[rows] = NO_ENTITY, 0, True
        self.options[rows, 0], self.shares[rows, 0] = entities, np.not_equal(entities, NO_ENTITY)


def _blank(m: Markables) -> Answers:
    shape = (len(m), LIKELIEST)
    return Answers(
        np.arange(len(m)), np.full(shape, NO_ENTITY), np.zeros(shape), np.zeros(len(m), dtype=bool)
    )


def of_chains(labels: Labels) -> Answers:
    """The answers of a corpus with whole chains."""
    m, answers = labels.markables, _blank(labels.markables)
    answers.entity[:] = np.where(labels.entity >= 0, len(m) + labels.entity, answers.entity)
    is_apposed = (labels.entity < 0) & (m.identity != np.arange(len(m))) & (m.container >= 0)
    answers.entity[is_apposed] = answers.entity[m.identity[is_apposed]]
    answers.entity[labels.is_voiced] = -1
    rows = np.flatnonzero(one_of(labels.status, Status.REFERS, Status.NON_REFERRING) & ~is_apposed)
    refers = (labels.continues | m.is_personal_or_possessive) & (labels.entity >= 0) & ~labels.is_voiced
    refers[list(labels.groups)] = False
    answers.settle(rows, np.where(refers[rows], answers.entity[rows], NO_ENTITY))
    return answers


@cache
def _teacher() -> tuple[Model, Network | None]:
    """The accurate model, and its network on a GPU where there is one."""
    model = load_model("accurate")
    if not (torch.cuda.is_available() and isinstance(model.scorer, EncoderScorer)):
        return model, None
    options = model.setup.scorer.options
    network = Network(
        model.scorer.pretrained.load(), options["rank"], options["frozen_layers"], torch.device("cuda")
    )
    network.load_state_dict(
        {name: torch.tensor(array) for name, array in from_npz(model.scorer.tuned).items()}
    )
    return model, network


@torch.no_grad()
def _ranking(pairs: Pairs) -> Ranking:
    (model, network), m = _teacher(), pairs.markables
    if network is None or not isinstance(model.scorer, EncoderScorer):
        return model.scorer.score(pairs)
    read = list(windows(m, Subwords(model.scorer.pretrained.file(VOCABULARY)), model.scorer.shape))
    outputs, nothing = [], np.zeros(0)
    for window, logits in zip(read, network([inputs_of(m, window) for window in read]), strict=True):
        shares, members = (part.softmax(1).cpu().numpy() for part in logits)
        outputs.append(Output(window, shares, members, nothing, nothing))
    return ranking_of(pairs, outputs)


def of_teacher(m: Markables) -> Answers:
    """The accurate model's entities, and its shares added up by entity."""
    model, answers = _teacher()[0], _blank(m)
    ranking = _ranking(filtered_pairs(m, model.setup.pairs, with_none=True))
    decided = model.decoder.decode(ranking, model.calibration, model.setup.decoder.threshold)
    for rows in decided.sets:
        answers.entity[rows] = min(rows)
    answers.entity[[*decided.polite, *np.flatnonzero(m.person)]] = -1
    answers.is_known[ranking.pairs.anaphor] = True
    for row, options in decided.options.items():
        for column, (candidate, score) in enumerate(options[:LIKELIEST]):
            answers.options[row, column], answers.shares[row, column] = answers.entity[candidate], score
    answers.shares[:] /= np.maximum(answers.shares.sum(axis=1, keepdims=True), 1)
    for row, (first, *_) in decided.chosen.items():
        # Grammar joins a repeated name, and the teacher finds a cataphor from its noun.
        if first.row > row or m.identity[row] != row:
            answers.settle(row, answers.entity[row])
    return answers


@cache
def _hard_cases() -> dict[str, list[list[str]]]:
    lines = HARD_CASES.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if line[0] != "#")
    return {name: [case.split(":") for case in cases.split()] for name, cases in rows}


def _labelled_hard_cases(m: Markables, docs: Sequence[Doc]) -> Iterator[tuple[int, int | None]]:
    """Each case's row, with that of its antecedent, or -1 for none, or `None` where it is unclear."""
    for doc, start, end in zip(docs, m.parse.offsets, m.parse.offsets[1:], strict=False):
        characters = m.parse.characters[start:end]
        for pronoun, answer in _hard_cases().get(doc.user_data.get("id", ""), ()):
            row = m.simple_at.get(start + int(characters.searchsorted(int(pronoun), "right")) - 1)
            if row is not None and answer in ("-", "?"):
                yield row, -1 if answer == "-" else None
            elif row is not None:
                rows = m.coordination_at if answer[0] == "+" else m.simple_at
                yield row, rows.get(start + int(characters.searchsorted(int(answer), "right")) - 1)


def _labelled_links(m: Markables, docs: Sequence[Doc]) -> Iterator[tuple[int, int | None]]:
    """The same for a corpus with the links of its pronouns alone."""
    labels = Labels(m, docs)
    for chain in labels.chains:
        noun = next((mention.row for mention in chain if mention.is_noun_phrase and mention.row >= 0), None)
        yield from (
            (mention.row, noun) for mention in chain if mention.row >= 0 and not mention.is_noun_phrase
        )
    yield from ((row, -1) for row in np.flatnonzero(labels.status == Status.NON_REFERRING).tolist())


def answers_for(m: Markables, docs: Sequence[Doc]) -> tuple[Answers, Array]:
    """The answers for Docs of one sort, and which of them are labelled. A label overrules the teacher."""
    if about(docs[0]).get("coverage") == "full":
        return of_chains(Labels(m, docs)), np.ones(len(m), dtype=bool)
    answers, is_labelled = of_teacher(m), np.zeros(len(m), dtype=bool)
    for row, noun in sorted(
        (_labelled_links if about(docs[0]) else _labelled_hard_cases)(m, docs), key=itemgetter(0)
    ):
        if noun is None or m.kind[row] == Kind.NONE:
            answers.is_known[row] = False
            continue
        answers.entity[row] = answers.entity[noun] if noun >= 0 else len(m) + row
        answers.settle(row, answers.entity[row] if noun >= 0 else NO_ENTITY)
        is_labelled[row] = True
    return answers, is_labelled
