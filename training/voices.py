"""Train the networks that rank speakers and addressees, and write them into the package.

python -m training.voices CORPORA
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from spacy_anasample.candidates.pairs import filtered_pairs
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.grammar.parse import batches_of
from spacy_anasample.grammar.persons import Person
from spacy_anasample.grammar.speech import vocatives
from spacy_anasample.grammar.turns import TurnKind
from spacy_anasample.learning.estimators.ranker import Ranker
from spacy_anasample.learning.labels import Labels
from spacy_anasample.model.folder import load_model
from spacy_anasample.model.model import Model
from spacy_anasample.scoring.stored import StoredClassifier, merged
from spacy_anasample.support.arrays import Array, one_of, to_npz
from spacy_anasample.voices.cast import NOBODY, Cast
from spacy_anasample.voices.conversation import Conversation
from spacy_anasample.voices.ranking import ROLES, SPEAKER, WEIGHTS, Rounds, steps
from training.common import gold_docs, split_held_out, split_plays

MEMBERS = 2
NETWORK: dict[str, Any] = {
    "width": 32,
    "epochs": 12,
    "learning_rate": 0.005,
    "dropout": 0.1,
    "weight_decay": 0.1,
}
UNKNOWN = -2


class Example(NamedTuple):
    """A batch's conversation, and for each role the right candidates (t, c) of the turns that have any."""

    rounds: Rounds
    right: Array  # (roles, t, c)


def _gold_roles(labels: Labels, entity: Array) -> Array:
    """(roles, turns): the gold entity, from the labelled quotations or from the turn's `ich` and `du`."""
    m = labels.markables
    roles = np.full((len(ROLES), len(m.turns)), UNKNOWN)
    says_you = labels.is_voiced & ~one_of(m.person, Person.SPEAKER, Person.SPEAKERS, Person.ADDRESSEES)
    for role, flags in zip(ROLES, (m.person == Person.SPEAKER, says_you | m.shared(vocatives)), strict=True):
        rows = np.flatnonzero(flags & (labels.entity >= 0))[::-1]
        roles[role, m.turn[rows]] = entity[rows]
    for opening, speaker in labels.quotations.items():
        turn = m.turn_of_token[opening]
        if speaker and speaker.row >= 0 and m.turns[turn].start == opening:
            roles[SPEAKER, turn] = entity[speaker.row]
    return roles


def _example(labels: Labels, sets: list[list[int]]) -> Example:
    m, conversation = labels.markables, Conversation(Cast(labels.markables, sets))
    entity = np.where(labels.entity >= 0, labels.entity, len(labels.chains) + np.arange(len(m)))
    gold = _gold_roles(labels, entity)[:, conversation.turns, None]
    right = (entity[conversation.nearest] == gold) & (conversation.candidates != NOBODY)
    # Where a vocative is not yet joined to its person, the person is the better answer.
    is_fuller = right & ~conversation.cast.is_only_called[conversation.candidates]
    right = np.where(is_fuller.any(axis=2, keepdims=True), is_fuller, right)
    right[:, :, 0] = ~right.any(axis=2) & (gold[:, :, 0] != UNKNOWN)
    return Example(Rounds(conversation), right)


def examples(docs: Sequence[Doc], model: Model) -> Iterator[Example]:
    """Each batch twice: with the third persons as the corpus has them, and as a model finds them."""
    for batch in batches_of(docs):
        m = Markables(batch, full=True)
        if any(turn.kind != TurnKind.NARRATION for turn in m.turns):
            labels = Labels(m, batch)
            chains = [
                sorted({x.row for x in chain if x.row >= 0 and not labels.is_voiced[x.row]})
                for chain in labels.chains
            ]
            yield _example(labels, [chain for chain in chains if chain])
            ranking = model.scorer.score(filtered_pairs(m, model.setup.pairs, with_none=True))
            decided = model.decoder.decode(ranking, model.calibration, model.setup.decoder.threshold)
            yield _example(labels, decided.sets)


def _is_asked(example: Example, role: int) -> Array:
    """(t,): the turns whose answer is known, and not settled by the text."""
    conversation = example.rounds.conversation
    settled = (conversation.cast.speaker, conversation.cast.addressee)[role][conversation.turns]
    return np.asarray(example.right[role].any(axis=1) & (settled == NOBODY))


def _fitted(taught: list[Example], role: int) -> StoredClassifier:
    values, labels, groups, count = [], [], [], 0
    for example in taught:
        rows = example.rounds.conversation.is_real & _is_asked(example, role)[:, None]
        values.append(example.rounds.features(role)[rows])
        labels.append(example.right[role][rows])
        groups.append(count + np.nonzero(rows)[0])
        count += len(rows)
    table, right, turns = map(np.concatenate, (values, labels, groups))
    members = [
        Ranker(**NETWORK, random_state=seed).fit(table, right, groups=turns).stored_
        for seed in range(MEMBERS)
    ]
    return merged(members)[0]


def _accuracy(found: list[Example], role: int) -> str:
    is_right = np.concatenate(
        [
            np.take_along_axis(x.right[role], x.rounds.shares[role].argmax(axis=1)[:, None], 1)[
                _is_asked(x, role)
            ]
            for x in found
        ]
    )
    return f"{is_right.mean():.3f} of {len(is_right)}"


def main(corpora: Path) -> None:
    """Print the share of right choices on the held-out sources after each step."""
    docs = [*gold_docs(corpora / "model-chains"), *split_plays(corpora)[0]]
    model, arrays = load_model("default"), dict[str, Array]()
    taught, held_out = (list(examples(part, model)) for part in split_held_out(docs))
    for name, role in steps():
        network = _fitted(taught, role)
        arrays |= {name + key: array for key, array in network.arrays.items()}
        for example in (*taught, *held_out):
            example.rounds.update(role, network.logits)
        print(name, "taught", _accuracy(taught, role), "held out", _accuracy(held_out, role), flush=True)
    WEIGHTS.write_bytes(to_npz(arrays))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
