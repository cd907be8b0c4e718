"""The field's measures of whole chains: MUC, B³, CEAF-e, LEA and the CoNLL score."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np
import scipy
from spacy.tokens import Doc

from ..corpora import gold
from ..corpora.heads import Heads
from ..decoding.resolution import Resolution
from ..learning.labels import Labels
from ..support.arrays import Array

MEASURES = ("MUC", "B3", "CEAF-e", "LEA")
Chains = Sequence[Sequence[Hashable]]
Extent = tuple[int, int]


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
    """The counts of one document, as (recall and precision, measures, numerator and denominator)."""
    true, made = _numbered(key), _numbered(response)
    sizes, other_sizes = (np.bincount(np.fromiter(side.values(), int)) for side in (true, made))
    overlap = np.zeros((len(sizes), len(other_sizes)), dtype=np.float32)
    for mention in true.keys() & made.keys():
        overlap[true[mention], made[mention]] += 1
    similarity = 2 * overlap / (sizes[:, None] + other_sizes)
    aligned = float(similarity[scipy.optimize.linear_sum_assignment(similarity, maximize=True)].sum())
    return np.array(
        [_recalls(overlap, sizes, other_sizes, aligned), _recalls(overlap.T, other_sizes, sizes, aligned)]
    )


def chain_measures(documents: Iterable[tuple[Chains, Chains]]) -> dict[str, dict[str, float]]:
    """Each measure over some documents. Their counts are added up, as the CoNLL scorer does."""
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


def matched_by_head(key: dict[Extent, int], response: dict[Extent, int]) -> dict[Extent, Extent]:
    """The gold mention that each found one counts as. Both are given with their heads.

    Where several have one head, as `Jan` and `Jan und Eva` do, equal spans pair up first, and the rest by
    their overlap.
    """
    matches = {extent: extent for extent, head in response.items() if key.get(extent) == head}
    rivals: defaultdict[int, tuple[list[Extent], list[Extent]]] = defaultdict(lambda: ([], []))
    for side, mentions in enumerate((key, response)):
        for extent, head in mentions.items():
            if extent not in matches:
                rivals[head][side].append(extent)
    for true, found in rivals.values():
        if true and found:
            shares = [[(min(b, d) - max(a, c)) / (b - a) for c, d in found] for a, b in true]
            for row, column in zip(*scipy.optimize.linear_sum_assignment(shares, maximize=True), strict=True):
                matches[found[column]] = true[row]
    return matches


def _head_finders(parsed: Doc, gold_doc: Doc, offset: int) -> list[Callable[[Extent], int]]:
    """From tokens of the batch to the head token in the gold Doc: for gold mentions, and for found ones."""
    starts, heads = gold.token_offsets(gold_doc, parsed), Heads(gold_doc)

    def in_gold(extent: Extent) -> Extent:
        span = parsed[extent[0] - offset : extent[1] - offset]
        return max(bisect_right(starts, span.start_char) - 1, 0), bisect_left(starts, span.end_char)

    return [lambda extent: heads.of_gold(*in_gold(extent)), lambda extent: heads.by_tree(*in_gold(extent))]


def chain_report(
    labels: Labels, resolution: Resolution, gold_docs: Sequence[Doc]
) -> dict[str, dict[str, dict[str, float]]]:
    """The measures by head and by exact span, without singletons and with them.

    Heads are those of `gold_docs`, as the CorefUD scorer would find them in files.
    """
    m = labels.markables
    keys: list[list[list[Extent]]] = [[] for _ in gold_docs]
    responses: list[list[list[Extent]]] = [[] for _ in gold_docs]
    for chain in [*labels.chains, *([mention] for mention in labels.singletons)]:
        keys[m.parse.doc_of[chain[0].token]].append([mention.extent for mention in chain])
    for rows in (entity.mentions for entity in resolution.entities):
        responses[m.doc[rows[0]]].append([(m.phrases[row].start, m.phrases[row].end) for row in rows])
    documents = defaultdict[tuple[str, str], list[tuple[Chains, Chains]]](list)
    for number, (parsed, gold_doc) in enumerate(zip(m.parse.docs, gold_docs, strict=True)):
        gold_head, found_head = _head_finders(parsed, gold_doc, int(m.parse.offsets[number]))
        for singletons, least in (("without", 2), ("with", 1)):
            key, response = ([c for c in side[number] if len(c) >= least] for side in (keys, responses))
            matches = matched_by_head(
                {extent: gold_head(extent) for chain in key for extent in chain},
                {extent: found_head(extent) for chain in response for extent in chain},
            )
            matched = [[matches.get(extent, ("unmatched", extent)) for extent in chain] for chain in response]
            documents["head", singletons].append((key, matched))
            documents["exact span", singletons].append((key, response))
    return {
        f"by {matching}, {singletons} singletons": chain_measures(documents[matching, singletons])
        for matching in ("head", "exact span")
        for singletons in ("without", "with")
    }
