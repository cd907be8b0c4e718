"""The four figures of Müller, Rapp and Strube (2002), with self-training and full supervision beside them."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from spacy.tokens import Doc

from ..errors import AnasampleError
from ..learning.classifiers import fit
from ..learning.cotraining.loop import draw_labelled, iterations
from ..learning.cotraining.training import check_setup, unlabelled_pairs
from ..learning.cotraining.views import Views, choose_views, view_names
from ..learning.feature_trainer import training_instances
from ..learning.instances import Instances
from ..model.config import Setup
from ..scoring.stored import StoredClassifier, mean_logits
from ..support.arrays import Array
from ..support.measures import of_decisions
from .jobs import Result, run_jobs
from .output import Row, markdown, new_figure, write_figure, write_table, write_text

PAPER_CONFIGS = ("cotraining-pronouns", "cotraining-names", "cotraining-definite", "cotraining")
METHODS = ("co-training", "self-training")
LABELLED_SHARE, TEST_SHARE = 0.3, 0.25


def split_documents(docs: Sequence[Doc], seed: int) -> list[list[Doc]]:
    """Divide a corpus into labelled, unlabelled and test documents."""
    if len(docs) < 4:
        raise AnasampleError("The co-training study needs at least four documents.")
    order = np.random.default_rng(seed).permutation(len(docs))
    cuts = [round(LABELLED_SHARE * len(docs)), len(docs) - round(TEST_SHARE * len(docs))]
    return [[docs[number] for number in sorted(part)] for part in np.split(order, cuts)]


@dataclass(frozen=True)
class Subset:
    """The pairs of one kind of anaphor."""

    setup: Setup
    labelled: Instances
    unlabelled: Array
    test: Instances
    everything: Instances  # the labelled and the unlabelled part with their true labels

    @classmethod
    def of(cls, parts: list[list[Doc]], setup: Setup) -> "Subset":
        """The pairs of a set-up in the three parts of `split_documents`."""
        check_setup(setup)
        labelled, unlabelled, test = parts
        instances = partial(training_instances, setup=setup)
        hidden = unlabelled_pairs(unlabelled, setup)
        return cls(setup, instances(labelled), hidden, instances(test), instances(labelled + unlabelled))

    @property
    def sizes(self) -> list[int]:
        """The numbers of labelled pairs to start from."""
        return sorted({min(size, len(self.labelled)) for size in self.setup.cotraining.study_sizes})

    def score(self, classifiers: list[StoredClassifier]) -> float:
        """The pairwise F-score on the test part."""
        return of_decisions(mean_logits(classifiers, self.test.values) > 0, self.test.labels)["f1"]

    def prepare(self) -> Result:
        """The two views, and the score with all labels."""
        first, second = choose_views(self.labelled, self.setup)
        supervised = self.score([fit(self.everything, self.setup.classifier, self.setup.training.seed)])
        return {"view_1": np.array(first), "view_2": np.array(second), "supervised": np.array(supervised)}

    def curve(self, views: Views, size: int, seed: int) -> Result:
        """The score after each iteration of one run."""
        labelled = draw_labelled(self.labelled, size, np.random.default_rng(seed))
        history = iterations(labelled, self.unlabelled, views, self.setup, seed)
        return {"f1": np.array([self.score(classifiers) for classifiers in history])}


def _draw(name: str, rows: list[Row], supervised: float, path: Path) -> None:
    sizes = sorted({row["L"] for row in rows})
    figure = new_figure(3.4 * len(sizes), 3.4)
    panels = figure.subplots(1, len(sizes), sharey=True, squeeze=False)[0]
    for size, axes in zip(sizes, panels, strict=True):
        for method, colour in zip(METHODS, ("C0", "C1"), strict=True):
            own = [row for row in rows if (row["L"], row["method"]) == (size, method)]
            steps, means, spreads = (
                np.array([row[key] for row in own]) for key in ("iteration", "f1", "f1_sd")
            )
            axes.plot(steps, means, color=colour, label=method)
            axes.fill_between(steps, means - spreads, means + spreads, color=colour, alpha=0.15, linewidth=0)
            if method == METHODS[0]:
                axes.axhline(means[0], color=colour, linestyle=":", label="zero iterations")
        axes.axhline(supervised, color="black", linestyle="--", linewidth=1, label="fully supervised")
        axes.set(title=f"L = {size}", xlabel="iteration")
    panels[0].set(ylabel="pairwise F")
    figure.suptitle(name)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    write_figure(figure, path)


def _points(name: str, method: str, size: int, curves: list[Array]) -> list[Row]:
    table = np.array([curve[: min(map(len, curves))] for curve in curves])
    means, spreads = table.mean(axis=0).round(4), table.std(axis=0, ddof=min(len(curves) - 1, 1)).round(4)
    return [
        {"config": name, "method": method, "L": size, "iteration": step, "f1": mean, "f1_sd": spread}
        for step, (mean, spread) in enumerate(zip(means.tolist(), spreads.tolist(), strict=True))
    ]


def run_study(
    docs: Sequence[Doc],
    setups: dict[str, Setup],
    runs: int,
    seed: int,
    output: Path,
    results_folder: Path,
    workers: int,
) -> str:
    """Run the study, write its figures and tables, and return the summary and the views as text."""
    parts = split_documents(docs, seed)
    subsets = {}
    for name, setup in setups.items():
        try:
            subsets[name] = Subset.of(parts, setup)
        except AnasampleError as error:
            raise AnasampleError(
                f"{name}: {error} --config limits the study to kinds that it links."
            ) from error
    prepared = run_jobs({name: subset.prepare for name, subset in subsets.items()}, subsets, output, workers)
    views = {name: [found["view_1"].tolist(), found["view_2"].tolist()] for name, found in prepared.items()}
    jobs: dict[tuple[str, str, int, int], Callable[[], Result]] = {
        (name, method, size, run): partial(subset.curve, own, size, run)
        for name, subset in subsets.items()
        for method, own in zip(METHODS, (views[name], [list(range(len(subset.test.names)))]), strict=True)
        for size in subset.sizes
        for run in range(seed, seed + runs)
    }
    results = run_jobs(jobs, subsets, output, workers)

    points, summary, listed = [], [], ""
    for name, subset in subsets.items():
        supervised, rows = round(float(prepared[name]["supervised"]), 4), []
        for size in subset.sizes:
            line = {"config": name, "L": size}
            for method in METHODS:
                curves = [r["f1"] for key, r in results.items() if key[:3] == (name, method, size)]
                curve = _points(name, method, size, curves)
                rows += curve
                line |= {f"{method} start": curve[0]["f1"], f"{method} end": curve[-1]["f1"]}
                line[f"{method} end sd"] = curve[-1]["f1_sd"]
            summary.append(line | {"supervised": supervised, "test links": int(subset.test.labels.sum())})
        _draw(name, rows, supervised, results_folder / f"{name}.png")
        points += rows
        named = view_names(subset.labelled, views[name])
        listed += f"# {name}\n" + "".join(f"{key} = {json.dumps(view)}\n" for key, view in named.items())
    table = markdown(
        list(summary[0]),
        ([f"{v:.2f}" if isinstance(v, float) else v for v in row.values()] for row in summary),
    )
    write_table(results_folder, "summary", summary, table)
    write_table(
        results_folder, "curves", points, markdown(list(points[0]), (point.values() for point in points))
    )
    write_text(results_folder / "views.txt", listed)
    return f"{table}\n{listed}"
