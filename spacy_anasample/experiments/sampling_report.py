"""The tables and the figure of the sampling study."""

from collections import Counter
from pathlib import Path

import numpy as np

from ..support.arrays import run_starts
from ..support.measures import of_decisions
from .jobs import Result
from .output import Row, markdown, new_figure, write_figure, write_table
from .sampling import ALTERNATIVES, BASELINE, IB2, RANDOM, SELECTED, TABLE_2, TABLE_3, Study, Variant

MEASURES = ("precision", "recall", "f1")
# F-scores of the paper's Tables 2 and 3, on TüBa-D/Z, in the order of our variants.
_PAPER = {
    "memory": (TABLE_2, ".541 .593 .583 .547 .593 .602 .604 .604 .602 .598 .584 .552"),
    "tree": (TABLE_3, ".561 .594 .600 .611 .608 .607 .604 .602 .587 .562"),
    "maxent": (TABLE_3, ".502 .501 .570 .583 .581 .584 .579 .570 .550 .511"),
}
PAPER_F = {
    (name, variant): float(score)
    for name, (variants, scores) in _PAPER.items()
    for variant, score in zip(variants, scores.split(), strict=True)
}


def _with_spread(row: Row, measure: str) -> str:
    return f"{row[measure]:.3f} ±{row[f'{measure}_sd']:.3f}"


def _paper(row: Row) -> str:
    return f"{row['paper_f1']:.3f}" if row["paper_f1"] else "-"


class Report:
    """The tables and the figure of a finished study."""

    def __init__(self, study: Study, results: dict[tuple[str, Variant, int, int], Result]) -> None:
        self.study, self.results = study, results
        self.names = [classifier.name for classifier in study.classifiers]

    def _spread(self, runs: list[tuple[int, Result]]) -> Row:
        labels, folds = self.study.instances.labels, self.study.folds
        scores = [of_decisions(result["logits"] > 0, labels[folds == fold]) for fold, result in runs]
        row = {"ratio": round(float(np.mean([result["ratio"] for _, result in runs])), 2)}
        for measure in MEASURES:
            values = [score[measure] for score in scores]
            row[measure] = round(float(np.mean(values)), 4)
            row[f"{measure}_sd"] = round(float(np.std(values, ddof=min(len(values) - 1, 1))), 4)
        return row

    def _folds(self, name: str, variant: Variant) -> list[tuple[int, Result]]:
        folds = range(self.study.folds.max() + 1)
        return [(fold, self.results[name, variant, fold, self.study.seed]) for fold in folds]

    def row(self, name: str, variant: Variant) -> Row:
        """The figures of one classifier and variant over all folds."""
        instances, runs = self.study.instances, self._folds(name, variant)
        # Each pair was tested once, so every pronoun has all its candidates scored.
        logits = np.zeros(len(instances))
        for fold, result in runs:
            logits[self.study.folds == fold] = result["logits"]
        order = np.lexsort((-np.arange(len(logits)), -logits, instances.anaphor))
        best = np.zeros(len(logits), dtype=bool)
        best[order[run_starts(instances.anaphor[order])]] = True
        return {
            "classifier": name,
            "method": variant.name,
            **self._spread(runs),
            "paper_f1": PAPER_F.get((name, variant)),
            "best_if_positive_f1": round(of_decisions(best & (logits > 0), instances.labels)["f1"], 4),
            "best_always_f1": round(of_decisions(best, instances.labels)["f1"], 4),
        }

    def write(self, output: Path) -> str:
        """Write all tables and the figure, and return Table 2 as Markdown."""
        rows = [self.row(self.names[0], variant) for variant in TABLE_2]
        cells = [
            [r["method"], f"1:{r['ratio']}", *(_with_spread(r, m) for m in MEASURES), _paper(r)] for r in rows
        ]
        table_2 = markdown([self.names[0], "ratio", "precision", "recall", "F", "paper's F"], cells)
        write_table(output, "table2", rows, table_2)
        self._write_table_3(output)
        self._write_figure(output)
        if self.study.orders:
            self._write_open_questions(output)
        return table_2

    def _write_table_3(self, output: Path) -> None:
        grid = [[self.row(name, variant) for name in self.names] for variant in TABLE_3]
        header = ["method", "ratio", *(f"{n} {m}" for n in self.names for m in ("P / R", "F (paper)"))]
        cells = []
        for line in grid:
            shown = [line[0]["method"], "1:" + " / ".join(dict.fromkeys(str(r["ratio"]) for r in line))]
            for r in line:
                shown.append(f"{r['precision']:.3f} / {r['recall']:.3f}")
                shown.append(f"{_with_spread(r, 'f1')} ({_paper(r)})")
            cells.append(shown)
        write_table(output, "table3", [row for line in grid for row in line], markdown(header, cells))

    def _write_figure(self, output: Path) -> None:
        figure = new_figure(3.4 * len(self.names), 3.2)
        panels = figure.subplots(1, len(self.names), sharey=True, squeeze=False)[0]
        for name, axes in zip(self.names, panels, strict=True):
            rows = [self.row(name, variant) for variant in [*RANDOM, BASELINE]]
            for measure, label in zip(MEASURES, ("precision", "recall", "F"), strict=True):
                ratios, means, spreads = (
                    [row[key] for row in rows] for key in ("ratio", measure, f"{measure}_sd")
                )
                axes.errorbar(ratios, means, spreads, marker=".", label=label)
            axes.set(title=name, xlabel="negatives for each positive")
            axes.grid(alpha=0.3)
        panels[0].legend()
        write_figure(figure, output / "figure2.png")

    def _write_open_questions(self, output: Path) -> None:
        rows = [self.row(name, variant) for name in self.names for variant in ALTERNATIVES]
        header = ["classifier", "method", "pairwise F", "F, best if positive", "F, best always"]
        picks = ("best_if_positive_f1", "best_always_f1")
        cells = [
            [r["classifier"], r["method"], _with_spread(r, "f1"), *(f"{r[p]:.3f}" for p in picks)]
            for r in rows
        ]
        write_table(output, "alternatives", rows, markdown(header, cells))

        seeds = range(self.study.seed, self.study.seed + self.study.orders)
        rows = [
            {"classifier": name, **self._spread([(0, self.results[name, IB2, 0, seed]) for seed in seeds])}
            for name in self.names
        ]
        cells = [[r["classifier"], f"1:{r['ratio']}", *(_with_spread(r, m) for m in MEASURES)] for r in rows]
        header = [f"IB2 in {len(seeds)} orders, first fold", "ratio", "precision", "recall", "F"]
        write_table(output, "ib2_orders", rows, markdown(header, cells))

        features, rows = self.study.instances.names, []
        for name in self.names:
            kept = Counter(
                column for _, result in self._folds(name, SELECTED) for column in result["features"]
            )
            rows.append(
                {"classifier": name, **{feature: kept[column] for column, feature in enumerate(features)}}
            )
        table = markdown(["folds that keep it", *features], [row.values() for row in rows])
        write_table(output, "features", rows, table)
