"""The field's measures of whole chains: MUC, B³, CEAF-e, LEA and the CoNLL score."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import scipy

from ..decoding.resolution import Resolution
from ..learning.labels import GoldMention, Labels
from ..support.arrays import Array

MEASURES = ("MUC", "B3", "CEAF-e", "LEA")
Chains = Sequence[Sequence[Hashable]]


def _numbered(chains: Chains) -> dict[Hashable, int]:
    """The chain of each mention. A repeated mention counts where it first stands."""
    owners: dict[Hashable, int] = {}
    for number, chain in enumerate(chains):
        for mention in chain:
            owners.setdefault(mention, number)
    numbers = {old: new for new, old in enumerate(dict.fromkeys(owners.values()))}
    return {mention: numbers[old] for mention, old in owners.items()}


def _recalls(overlap: Array, sizes: Array, other_sizes: Array, aligned: float) -> list[tuple[float, float]]:
    """The numerator and denominator of each recall. `overlap` is (own chains, the other side's)."""
    links = sizes * (sizes - 1) / 2
    found_links = (overlap * (overlap - 1) / 2).sum(axis=1) / np.maximum(links, 1)
    is_found_alone = (overlap[:, other_sizes == 1]).sum(axis=1)  # LEA gives a singleton a link to itself
    return [
        (np.maximum(overlap - 1, 0).sum(), (sizes - 1).sum()),
        ((overlap**2 / sizes[:, None]).sum(), sizes.sum()),
        (aligned, len(sizes)),
        ((sizes * np.where(sizes == 1, is_found_alone, found_links)).sum(), sizes.sum()),
    ]


def counts_of(key: Chains, response: Chains) -> Array:
    """For one document: (recall and precision, measures, numerator and denominator)."""
    gold, made = _numbered(key), _numbered(response)
    sizes, other_sizes = (np.bincount(np.fromiter(side.values(), int)) for side in (gold, made))
    overlap = np.zeros((len(sizes), len(other_sizes)), dtype=np.float32)
    for mention in gold.keys() & made.keys():
        overlap[gold[mention], made[mention]] += 1
    similarity = 2 * overlap / (sizes[:, None] + other_sizes)
    aligned = float(similarity[scipy.optimize.linear_sum_assignment(similarity, maximize=True)].sum())
    return np.array(
        [_recalls(overlap, sizes, other_sizes, aligned), _recalls(overlap.T, other_sizes, sizes, aligned)]
    )


def chain_measures(documents: Iterable[tuple[Chains, Chains]]) -> dict[str, dict[str, float]]:
    """Counts are added up over documents, as the CoNLL scorer does."""
    totals = sum((counts_of(key, response) for key, response in documents), np.zeros((2, len(MEASURES), 2)))
    recall, precision = totals[:, :, 0] / np.maximum(totals[:, :, 1], 1)
    table = np.column_stack(
        [precision, recall, 2 * precision * recall / np.maximum(precision + recall, 1e-12)]
    )
    rows = dict(zip(MEASURES, table, strict=True)) | {"CoNLL": table[: MEASURES.index("LEA")].mean(axis=0)}
    return {
        name: dict(zip(("precision", "recall", "f1"), row.round(4).tolist(), strict=True))
        for name, row in rows.items()
    }


def chain_report(labels: Labels, resolution: Resolution) -> dict[str, dict[str, dict[str, float]]]:
    """The measures by head and by exact span, without singletons and with them."""
    m, report = labels.markables, {}

    def gold_key(mention: GoldMention, by_head: bool) -> Hashable:
        return mention.row if by_head and mention.row >= 0 else mention.extent

    for matching, by_head in (("head", True), ("exact span", False)):
        for singletons, least in (("without", 2), ("with", 1)):
            documents: list[tuple[list[list[Hashable]], list[list[Hashable]]]] = [
                ([], []) for _ in m.parse.docs
            ]
            for chain in [*labels.chains, *([mention] for mention in labels.singletons)]:
                key, _ = documents[m.parse.doc_of[chain[0].token]]
                key += [[gold_key(mention, by_head) for mention in chain]] * (len(chain) >= least)
            for rows in (entity.mentions for entity in resolution.entities if len(entity.mentions) >= least):
                _, response = documents[m.doc[rows[0]]]
                response.append(
                    [row if by_head else (m.phrases[row].start, m.phrases[row].end) for row in rows]
                )
            report[f"by {matching}, {singletons} singletons"] = chain_measures(documents)
    return report
