"""Turn the corpora into the arrays that the reader is trained on."""

import pickle
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from joblib import Parallel, delayed
from spacy.tokens import Doc, DocBin
from spacy.training.batchers import minibatch_by_words

from spacy_anasample.candidates.pairs import filtered_pairs
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.grammar.parse import batches_of
from spacy_anasample.grammar.pronouns import Kind
from spacy_anasample.grammar.repairs import repaired_parse
from spacy_anasample.model.config import load_setup
from spacy_anasample.scoring.reader.mentions import BLOCK, Mentions, PairInputs, mentions_of, pair_inputs_of
from spacy_anasample.scoring.reader.words import Numbering, Words, spelt, symbols, words_of
from spacy_anasample.support.arrays import Array
from spacy_anasample.support.files import whole_or_nothing
from training.common import CACHE, gold_docs, split_held_out, split_plays, unlabelled_docs
from training.reader.teacher import LIKELIEST, answers_for

VOCABULARY_SIZES = {
    "forms": 8000,
    "endings": 1500,
    "tags": 60,
    "labels": 50,
    "morphology": 250,
    "entities": 8,
}
BATCH_TOKENS = 6000
# Pronouns are what most users come for, and a label is surer than the teacher.
PRONOUN_WEIGHT, LABEL_WEIGHT = 3.0, 1.5
NONE, WRONG = LIKELIEST, LIKELIEST + 1  # what a pair is, if its candidate is of none of the answer's entities

Vocabularies = dict[str, list[str]]


class Targets(NamedTuple):
    """What the reader should say. The rows are those of `Mentions`."""

    entity: Array  # (mentions,)
    options: Array  # (mentions, LIKELIEST), the entities that each may refer to
    shares: Array  # (mentions, LIKELIEST)
    weights: Array  # (mentions,), 0 where the answer is not known
    is_pronoun: Array  # (mentions,)
    option_of_pair: Array  # (pairs,), or `NONE` or `WRONG`


class Batch(NamedTuple):
    """Some Docs of one sort: with `chains`, `links`, from `plays`, or `taught`."""

    words: Words
    mentions: Mentions
    pairs: PairInputs
    targets: Targets
    sort: str


def _vocabularies(docs: Sequence[Doc]) -> Vocabularies:
    """The symbols that occur in most batches, which leaves out the names of a single text."""
    counts = {name: Counter[str]() for name in VOCABULARY_SIZES}
    for batch in batches_of(docs):
        for name, column in symbols(repaired_parse(batch)).items():
            counts[name].update(sorted({spelt(name, symbol) for symbol in set(column)}))
    return {
        name: [symbol for symbol, _ in counts[name].most_common(size)]
        for name, size in VOCABULARY_SIZES.items()
    }


def batch_of(docs: Sequence[Doc], sort: str, numbering: Numbering) -> Batch:
    """The inputs and targets of some Docs, with the pairs that the default set-up gives."""
    m = Markables(docs, full=True)
    pairs = filtered_pairs(m, load_setup("default").pairs, with_none=True)
    pairs = pairs.select(m.kind[pairs.anaphor] != Kind.REFLEXIVE)
    answers, is_labelled = answers_for(m, docs)
    is_option = answers.options[pairs.anaphor] == answers.entity[pairs.candidate, None]
    option_of_pair = np.select(
        [pairs.is_none, is_option.any(axis=1)], [NONE, is_option.argmax(axis=1)], WRONG
    )
    weights = answers.is_known & np.isin(np.arange(len(m)), pairs.anaphor)
    weights = (
        weights
        * np.where(m.is_personal_or_possessive, PRONOUN_WEIGHT, 1)
        * np.where(is_labelled, LABEL_WEIGHT, 1)
    )
    columns = answers.entity, answers.options, answers.shares, weights, m.is_personal_or_possessive
    padding = -len(m) % BLOCK
    padded = [
        np.concatenate([column, np.zeros_like(column, shape=(padding, *column.shape[1:]))])
        for column in columns
    ]
    targets = Targets(*padded, option_of_pair.astype(np.int8))  # type: ignore[call-arg]
    return Batch(words_of(m, numbering), mentions_of(m), pair_inputs_of(pairs), targets, sort)


def _cached_batch(path: Path, stored: bytes, sort: str, vocabularies: Vocabularies) -> None:
    docs = list(DocBin(store_user_data=True).from_bytes(stored).get_docs(spacy.blank("de").vocab))
    with whole_or_nothing(path) as draft:
        draft.write_bytes(pickle.dumps(batch_of(docs, sort, Numbering(vocabularies))))


def prepared(corpora: Path) -> tuple[Vocabularies, list[Batch], list[Batch]]:
    """The vocabularies, the batches to train on, and those of the held-out sources."""
    chains, held_out = split_held_out(gold_docs(corpora / "model-chains"))
    sorts = {
        "chains": chains,
        "links": split_held_out(gold_docs(corpora / "model-labelled"))[0],
        "plays": split_plays(corpora)[0],
        "taught": split_held_out(list(unlabelled_docs(corpora)))[0],
        "held-out": held_out,
    }
    vocabularies, planned = _vocabularies([*chains, *sorts["links"], *sorts["taught"][::8]]), []
    for sort, docs in sorts.items():
        shuffled = random.Random(0).sample(docs, len(docs))
        for number, batch in enumerate(minibatch_by_words(shuffled, BATCH_TOKENS)):
            planned.append((CACHE / "reader" / f"{sort}-{number}", batch, sort))
    Parallel(n_jobs=-1)(
        delayed(_cached_batch)(path, DocBin(store_user_data=True, docs=docs).to_bytes(), sort, vocabularies)
        for path, docs, sort in planned
        if not path.exists()
    )
    batches: list[Batch] = [pickle.loads(path.read_bytes()) for path, _, _ in planned]
    return (
        vocabularies,
        [b for b in batches if b.sort != "held-out"],
        [b for b in batches if b.sort == "held-out"],
    )
