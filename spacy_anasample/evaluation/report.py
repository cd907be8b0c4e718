"""Run a model on gold Docs, and gather the figures that `anasample evaluate` shows."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..candidates.pairs import Pairs, anaphors, window_pairs
from ..corpora import gold
from ..decoding.assembly import assemble
from ..decoding.best import link_best
from ..decoding.calibration import Calibration
from ..decoding.resolution import Resolution
from ..doc.pieces import parse_all
from ..errors import AnasampleError
from ..grammar.parse import check_annotation
from ..grammar.pronouns import KINDS, PRONOUNS
from ..learning.labels import Labels
from ..model.model import Model, Request
from ..support.arrays import Array
from ..support.measures import figures
from ..support.progress import track
from .outcomes import INHERENT, LOSSES, Outcome, closest_labelled, nearest_subject_ranking, outcomes

HEADLINE = ("personal", "es", "possessive")
DISTANCES = ("following", "0", "1", "2", "3", "4+")
PAPER_FILTER = {"removed": 0.54, "recall_ceiling": 0.9522}
CONTEXT_TOKENS = 40


def parsed_again(docs: Sequence[Doc], nlp: Language) -> list[Doc]:
    """The raw texts of gold Docs, as the pipeline reads them."""
    texts = [gold.raw_text(doc)[0] for doc in docs]
    if max(map(len, texts), default=0) > nlp.max_length:
        raise AnasampleError(
            f"A document is longer than {nlp.max_length:,} characters. Use --gold-markables."
        )
    parsed = list(track(parse_all(nlp, texts), "Parsing", len(docs)))
    for doc in parsed:
        check_annotation(doc)
    return parsed


class Evaluation:
    """A model's run on `inputs`, which are the gold Docs themselves or a parse of their raw text."""

    def __init__(
        self, model: Model, inputs: Sequence[Doc], gold_docs: Sequence[Doc], request: Request
    ) -> None:
        self.model, self.gold_docs = model, gold_docs
        self.threshold, self.kinds = model.threshold_for(request), model.kinds_for(request)
        self.kept, self.scored, self.resolution = model.run(inputs, request)
        self.markables = self.resolution.markables
        self.labels = Labels(self.markables, gold_docs)
        # The figures for pairs are the paper's, and so for the kinds that it or the co-training study knew.
        self._pair_kinds = [kind for kind in self.kinds if kind in PRONOUNS or not self.markables.full]
        window = window_pairs(self.markables, model.setup.pairs, anaphors(self.markables, self._pair_kinds))
        self.window = window.select(~window.is_none)

    def _outcomes(self, resolution: Resolution) -> list[Outcome]:
        found = outcomes(self.labels, resolution, self.kinds, self.window, self.kept)
        return sorted(found, key=lambda outcome: outcome.token)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """Each labelled anaphor's outcome, in text order."""
        return self._outcomes(self.resolution)

    def _by_doc(self, docs: Array, columns: Array) -> Array:
        counts = np.zeros((len(self.markables.parse.docs), 3), dtype=np.int64)
        np.add.at(counts, docs.astype(np.int64), columns.reshape(-1, 3).astype(np.int64))
        return counts

    def _counts(self, found: list[Outcome], kinds: Sequence[str], measure: str) -> Array:
        """For each document, the links of some kinds that are right by a measure, made and in the gold."""
        found = [outcome for outcome in found if outcome.kind in kinds]
        rows = np.array([(getattr(o, f"{measure}_right"), bool(o.link), bool(o.nearest)) for o in found])
        return self._by_doc(np.array([outcome.doc for outcome in found]), rows)

    def pronoun_figures(self, found: list[Outcome], kinds: Sequence[str] = HEADLINE) -> dict[str, Any]:
        """The entity measure and the link measure for some kinds."""
        return {measure: figures(self._counts(found, kinds, measure)) for measure in ("entity", "link")}

    def entity_counts(self) -> Array:
        """For each document, the personal and possessive links that are right, made and in the gold."""
        return self._counts(self.outcomes, HEADLINE, "entity")

    def _closest_links(self, resolution: Resolution) -> Array:
        links = {found.anaphor: found for found in resolution.links}
        closest = [(row, closest_labelled(self.labels, links, found)) for row, found in links.items()]
        chosen = np.array(closest).reshape(-1, 2)
        return np.isin(self.window.keys, Pairs(self.markables, *chosen.T).keys)

    def _pairs_called_positive(self) -> Array:
        """A classifier decides each pair alone. A ranker's one positive is its link's closest markable."""
        if self.model.decoder.weighs_none:
            return self._closest_links(self.resolution)
        positive = self.scored.pairs.select(self.scored.scores > self.threshold)
        return np.isin(self.window.keys, positive.keys)

    def _pair_figures(self, predicted: Array, rows: Array | bool = True) -> dict[str, Any]:
        positive, known = self.labels.of_pairs(self.window, "closest")
        known &= rows
        columns = np.column_stack([predicted & positive, predicted, positive])[known]
        return figures(self._by_doc(self.markables.doc[self.window.anaphor[known]], columns))

    def _filter_figures(self) -> dict[str, Any]:
        positive, known = self.labels.of_pairs(self.window, self.model.setup.pairs.labels)
        window, survives = self.window, np.isin(self.window.keys, self.kept.keys)
        reachable = [len(np.unique(window.anaphor[positive & known & rows])) for rows in (survives, True)]
        return {
            "pairs": int(known.sum()),
            "removed": round(float((known & ~survives).sum() / max(known.sum(), 1)), 4),
            "recall_ceiling": round(reachable[0] / max(reachable[1], 1), 4),
            "paper": PAPER_FILTER,
        }

    def report(self) -> dict[str, Any]:
        """All figures, as `evaluate --json` prints them."""
        m, found, predicted = self.markables, self.outcomes, self._pairs_called_positive()
        nearest = nearest_subject_ranking(m, self._pair_kinds)
        baseline = assemble(m, link_best(nearest, Calibration(), 0.5))
        pair_kinds = np.where(m.is_es, "es", np.array(KINDS)[m.kind])[self.window.anaphor]
        pair_distances = _distance_class(
            self.window.sentence_distance, self.window.candidate > self.window.anaphor
        )
        present = {outcome.kind for outcome in found}
        kinds = [kind for kind in dict.fromkeys([*HEADLINE, *KINDS]) if kind in present]
        inherent = [outcome for outcome in found if outcome.kind == INHERENT]
        losses = Counter(outcome.loss for outcome in found if outcome.kind in HEADLINE)

        def at_distance(place: int) -> dict[str, Any]:
            near = [
                o
                for o in found
                if o.nearest and _distance_class(o.distance, o.nearest.token > o.token) == place
            ]
            rows = (pair_distances == place) & np.isin(pair_kinds, HEADLINE)
            return self.pronoun_figures(near) | {"pairwise": self._pair_figures(predicted, rows)}

        return {
            "documents": len(m.parse.docs),
            "threshold": self.threshold,
            "model": self.pronoun_figures(found) | {"pairwise": self._pair_figures(predicted)},
            "baseline": self.pronoun_figures(self._outcomes(baseline))
            | {"pairwise": self._pair_figures(self._closest_links(baseline))},
            "by_kind": {
                kind: self.pronoun_figures(found, [kind])
                | {"pairwise": self._pair_figures(predicted, pair_kinds == kind)}
                for kind in kinds
            },
            "by_distance": {name: at_distance(place) for place, name in enumerate(DISTANCES)},
            "inherent_reflexives": {"gold": len(inherent), "linked": sum(bool(o.link) for o in inherent)},
            "lost": {loss: losses[loss] for loss in LOSSES},
            "non_referring_linked": sum(bool(o.link) for o in found if not o.nearest and o.kind in HEADLINE),
            "filter": self._filter_figures(),
        }

    def context(self, outcome: Outcome) -> dict[str, Any]:
        """An anaphor with its document and the words around it."""
        parse = self.markables.parse
        doc, token = parse.docs[outcome.doc], outcome.token - parse.offsets[outcome.doc]
        return {
            "document": gold.about(self.gold_docs[outcome.doc]).get("id"),
            "kind": outcome.kind,
            "before": doc[max(token - CONTEXT_TOKENS, 0) : token].text_with_ws,
            "pronoun": doc[token].text,
            "after": doc[token].whitespace_ + doc[token + 1 : token + CONTEXT_TOKENS // 3].text,
        }

    def mistakes(self) -> list[dict[str, Any]]:
        """Each wrong or missing link in its context."""
        m, listed = self.markables, []
        for outcome in self.outcomes:
            if outcome.is_right or outcome.kind == INHERENT:
                continue
            expected = outcome.nearest and (
                m.span(outcome.nearest.row).text
                if outcome.nearest.row >= 0
                else m.parse.words[outcome.nearest.token]
            )
            found = outcome.link and m.span(outcome.link.antecedent).text
            verdict = {"found": found, "expected": expected, "cause": outcome.loss or "does not refer"}
            listed.append(self.context(outcome) | verdict)
        return listed


def _distance_class(sentences: Array | int, follows: Array | bool) -> Array:
    """The place in `DISTANCES` of an antecedent that is so many sentences back, or that follows."""
    return np.where(follows, 0, np.minimum(sentences, 4) + 1)
