"""From gold Docs to a model: pairs, filter, features, sampler, fit."""

from collections.abc import Callable, Sequence
from functools import partial
from inspect import signature
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from spacy.tokens import Doc
from threadpoolctl import ThreadpoolController

from ..candidates.pairs import Pairs, window_pairs
from ..corpora import gold
from ..decoding.resolution import Ranking, shortlist, sum_by_entity
from ..errors import AnasampleError
from ..grammar.markables import Markables
from ..grammar.pronouns import KINDS, Kind
from ..model.config import Choice, Setup
from ..model.model import Model, Stage, candidate_pairs, feature_table, pair_ranking, rerank_table
from ..scoring.features.table import FeatureTable
from ..scoring.stored import Scorer, merged
from ..support.arrays import Array, logit, run_max, run_sum
from ..support.progress import track
from ..support.registry import lookup
from .labels import Labels
from .sampling.instances import Instances

FEWEST_TO_CALIBRATE = 20


_THREADS = ThreadpoolController()


def _one_thread() -> Any:
    """The order of sums, and so the model, would otherwise depend on the machine's cores."""
    return _THREADS.limit(limits=1)


def make_classifier(choice: Choice, levels: Sequence[int], seed: int) -> Any:
    return lookup("classifier", choice.name)(levels=tuple(levels), random_state=seed, **choice.options)


def sample(instances: Instances, sampler: Choice, classifier: Choice, seed: int) -> Array:
    factory = partial(make_classifier, classifier, instances.levels, seed)
    with _one_thread():
        rows: Array = lookup("sampler", sampler.name)(
            instances, classifier=factory, random_state=seed, **sampler.options
        )
    return rows


def fit(instances: Instances, choice: Choice, seed: int, weights: Array | None = None) -> Scorer:
    classifier = make_classifier(choice, instances.levels, seed)
    extras = {"groups": instances.anaphor} if "groups" in signature(classifier.fit).parameters else {}
    if weights is not None:
        extras["sample_weight"] = weights
    with _one_thread():
        try:
            scorer: Scorer = classifier.fit(instances.values, instances.labels, **extras).scorer_
        except AnasampleError:
            raise
        except (TypeError, ValueError) as error:
            if not choice.options:
                raise
            raise AnasampleError(
                f"Classifier {choice.name!r} cannot work with {choice.options}: {error}"
            ) from error
    return scorer


def label_markables(docs: Sequence[Doc], setup: Setup) -> Labels:
    if not docs:
        raise AnasampleError("The corpus has no documents.")
    return Labels(Markables(docs, gold.MARKABLES if setup.pairs.gold_markables else None), docs)


def instances_of(pairs: Pairs, table: FeatureTable, labels: Labels, scheme: str) -> tuple[Instances, Array]:
    """All pairs as instances, and which of them are labelled."""
    positive, known = labels.of_pairs(pairs, scheme)
    doc, intervenes = pairs.markables.doc[pairs.anaphor], labels.intervenes(pairs)
    names, levels = tuple(table.names), tuple(table.levels)
    return Instances(table.matrix(), names, levels, positive, pairs.anaphor, doc, intervenes), known


def labelled_pairs(labels: Labels, setup: Setup) -> Pairs:
    pairs = candidate_pairs(labels.markables, setup)
    positive, known = labels.of_pairs(pairs, setup.pairs.labels)
    if not (positive & known & ~pairs.is_none).any():
        kinds = ", ".join(setup.pairs.kinds)
        raise AnasampleError(
            f"The corpus has no link to learn from ({kinds}). Check it with `anasample convert`."
        )
    labelled_kinds = np.zeros((len(labels.markables.parse.docs), len(KINDS)), dtype=bool)
    place = labels.markables.doc[pairs.anaphor], labels.markables.kind[pairs.anaphor]
    labelled_kinds[place[0][known], place[1][known]] = True
    # An unlabelled pronoun is kept only where it can pass on what it stands for to a labelled one.
    return pairs.select(
        labelled_kinds[place] | labelled_kinds[place[0], Kind.PERSONAL] & (place[1] <= Kind.POSSESSIVE)
    )


def training_instances(docs: Sequence[Doc], setup: Setup) -> Instances:
    """The labelled pairs that pass the filter."""
    labels = label_markables(docs, setup)
    pairs = labelled_pairs(labels, setup)
    instances, known = instances_of(pairs, feature_table(pairs, setup), labels, setup.pairs.labels)
    return instances.select(known & ~pairs.is_none)


def folds_by_source(docs: Sequence[Doc], count: int, seed: int) -> Array:
    """Each Doc's fold. Texts of one source stay together where there are enough sources."""
    sources = [gold.about(doc).get("source", str(number)) for number, doc in enumerate(docs)]
    distinct, numbers = np.unique(sources, return_inverse=True)
    if len(distinct) < 2 * count:
        numbers = np.arange(len(docs))
    folds: Array = np.random.default_rng(seed).permutation(numbers.max() + 1)[numbers] % count
    return folds


class _Trainer:
    def __init__(self, docs: Sequence[Doc], setup: Setup) -> None:
        self.setup, self.docs = setup, docs
        self.labels = label_markables(docs, setup)
        markables, members = self.labels.markables, setup.training.members
        self.folds = folds_by_source(docs, members, setup.training.seed)[markables.doc]
        if len(docs) < 2 * members:
            self.folds = markables.sentence % members
        self.summary: dict[str, Any] = {"documents": len(docs), "tokens": markables.parse.size}

    def sampled_rows(self, pairs: Pairs, instances: Instances, known: Array) -> Array:
        """The sampler sees real pairs alone; "none" options all stay."""
        real = np.flatnonzero(known & ~pairs.is_none)
        before = instances.select(real)
        kept = real[sample(before, self.setup.sampler, self.setup.classifier, self.setup.training.seed)]
        window = window_pairs(pairs.markables, self.setup.pairs)
        in_window = self.labels.of_pairs(window, self.setup.pairs.labels)[1] & ~window.is_none
        positives = int(before.labels.sum())
        self.summary |= {
            "anaphors": len(np.unique(pairs.anaphor[known])),
            "pairs_before_filter": int(in_window.sum()),
            "pairs_after_filter": len(real),
            "pairs_after_sampling": len(kept),
            "positive_pairs": positives,
            "ratio_before_sampling": round(before.ratio, 3),
            "ratio_after_sampling": round(len(kept) / positives - 1, 3),
        }
        return np.sort(np.concatenate([kept, np.flatnonzero(known & pairs.is_none)]))

    def stage(
        self, pairs: Pairs, table: FeatureTable, choose: Callable[[Pairs, Instances, Array], Array]
    ) -> tuple[Stage, Ranking]:
        """Each member leaves out one fold, so that every pair gets a score from one that never saw it."""
        setup, members = self.setup, self.setup.training.members
        instances, known = instances_of(pairs, table, self.labels, setup.pairs.labels)
        rows = choose(pairs, instances, known)
        if setup.decoder.name == "entity":  # a lone candidate teaches nothing about ranking
            rows = rows[run_sum(np.ones(len(pairs)), pairs.starts)[rows] > 1]
        folds, logits, scorers = self.folds[pairs.anaphor], np.zeros(len(pairs)), []
        for member in track(range(members), "Fitting"):
            own = rows[folds[rows] != member] if members > 1 else rows
            scorers.append(fit(instances.select(own), setup.classifier, setup.training.seed + member))
            if members > 1:
                logits[folds == member] = scorers[-1].logits(instances.values[folds == member])
        return Stage(table.names, merged(scorers)), pair_ranking(pairs, logits, setup)

    def calibration(self, ranking: Ranking) -> dict[str, list[float]]:
        """Platt scaling of each anaphor's best score, by kind."""
        pairs, lines = ranking.pairs, {}
        right, known = self.labels.of_pairs(pairs, "entity")
        # A teacher model labels the cases that it finds easy, which would make the scores too sure.
        is_taught = np.array([bool(gold.about(doc).get("taught")) for doc in self.docs])
        known &= ~is_taught[pairs.markables.doc[pairs.anaphor]]
        scores = np.where(pairs.is_none, -1, ranking.scores)
        best = known & ~pairs.is_none & (scores == run_max(scores, pairs.starts))
        for number, kind in enumerate(KINDS):
            rows = best & (pairs.markables.kind[pairs.anaphor] == number)
            if min(right[rows].sum(), (~right[rows]).sum()) >= FEWEST_TO_CALIBRATE:
                line = LogisticRegression().fit(logit(scores[rows])[:, None], right[rows])
                if line.coef_[0, 0] > 0 or np.ptp(scores[rows]) == 0:
                    lines[kind] = [round(float(line.coef_[0, 0]), 4), round(float(line.intercept_[0]), 4)]
        return lines


def train(docs: Sequence[Doc], setup: Setup) -> Model:
    setup.check_plugins()
    trainer = _Trainer(docs, setup)
    pairs = labelled_pairs(trainer.labels, setup)
    stage, ranking = trainer.stage(pairs, feature_table(pairs, setup), trainer.sampled_rows)
    stages = [stage]
    if setup.training.members == 1:
        return Model(setup, stages, {}, trainer.summary)
    if setup.decoder.name == "entity":
        if setup.decoder.rerank:
            ranking, direct = shortlist(ranking, setup.pairs)
            table = rerank_table(ranking, direct, setup)
            stage, ranking = trainer.stage(
                ranking.pairs, table, lambda _pairs, _all, known: np.flatnonzero(known)
            )
            stages.append(stage)
        ranking = sum_by_entity(ranking, setup.pairs)[0]
    return Model(setup, stages, trainer.calibration(ranking), trainer.summary)
