"""The field's measures, and the comparison of two models."""

import json
import re

import numpy as np
import pytest
from helpers import DATA

from spacy_anasample.evaluation.chains import chain_measures, matched_by_head
from spacy_anasample.support.measures import figures, paired_difference


def test_the_worked_example_of_pradhan_and_others_2014():
    found = chain_measures([(["abc", "defg"], ["ab", "cd", "fghi"])])
    f1 = {name: round(values["f1"], 2) for name, values in found.items()}
    assert f1 == {"MUC": 0.4, "B3": 0.45, "CEAF-e": 0.52, "LEA": 0.28, "CoNLL": 0.46}


def read_chains(path):
    chains, opened = {}, {}
    rows = (line.split() for line in path.read_text().splitlines() if line.strip() and line[0] != "#")
    for place, row in enumerate(rows):
        for opens, chain, closes in re.findall(r"(\(?)(\d+)(\)?)", row[-1]):
            opened.setdefault(chain, []).extend([place] * len(opens))
            chains.setdefault(chain, [])  # in the order of opening, which decides where a duplicate counts
            if closes:
                chains[chain].append((opened[chain].pop(), place))
    return list(chains.values())


def expected_values(told):
    """From `=0.5 [recall=1/3, prec=1/1]` or `[r=2/3, p=1]`. Of `1/3=.33`, the last number counts."""
    patterns = (
        {"f1": r"^=([\d./=]+)"}
        if told.startswith("=")
        else {"recall": r"\[r\w*=([^,]+)", "precision": r", p\w*=([^],]+)"}
    )
    found = {
        key: re.search(pattern, told.rstrip(") "), re.IGNORECASE)[1] for key, pattern in patterns.items()
    }
    return {key: eval(arithmetic.split("=")[-1]) for key, arithmetic in found.items()}


def test_the_cases_of_the_corefud_scorer(corpora):
    folder = corpora / "format-samples" / "scorer"
    _, *parts = re.split(r"(?m)^\s*(TC-\w-\d+)", (folder / "TestCases.README").read_text())
    names, checked = {"MUC": "MUC", "BCUB": "B3", "CEAFe": "CEAF-e", "LEA": "LEA"}, set()
    for case, told in zip(parts[::2], parts[1::2], strict=True):
        found = chain_measures(
            [(read_chains(folder / f"{case[:4]}.key"), read_chains(folder / f"{case}.response"))]
        )
        for measure, rest in re.findall(
            r"Expected: +(MUC|BCUB|CEAFe|LEA)(.*)", re.split("[Nn]o de-dup", told)[0]
        ):
            for key, value in expected_values(rest).items():
                assert found[names[measure]][key] == pytest.approx(value, abs=0.0101), (case, measure, key)
                checked.add(case)
    assert checked == {path.stem for path in folder.glob("*.response")}


def test_a_paired_interval_sees_a_small_but_steady_gain():
    against = np.array([[right, 100, 100] for right in range(10, 90)])
    found = paired_difference(against + np.array([1, 0, 0]), against)
    assert (found["difference"], found["interval"]) == (0.01, [0.01, 0.01])


def test_too_few_documents_give_no_interval():
    varied = np.array([[right, 20, 20] for right in range(10)])
    few = np.vstack([varied[:9], np.zeros((50, 3), int)])
    assert figures(few)["f1_interval"] is paired_difference(few, few)["interval"] is None
    assert figures(np.array([[2, 3, 3]] * 12))["f1_interval"] is None
    low, high = figures(varied)["f1_interval"]
    assert low < 0.225 < high


def test_spans_decide_between_mentions_with_one_head():
    key, response = {(0, 1): 0, (0, 3): 0, (5, 7): 6}, {(0, 1): 0, (0, 4): 0, (5, 6): 5}
    assert matched_by_head(key, response) == {(0, 1): (0, 1), (0, 4): (0, 3)}


@pytest.mark.parametrize(("head", "score"), [(2, 1), (1, 0)])
def test_a_gold_mention_has_the_head_that_its_file_names(run, tmp_path, head, score):
    (tmp_path / "a.marked").write_text("[Der Hund|1] bellt. [Er|1] hat Hunger.")
    run("convert", tmp_path / "a.marked", "-o", gold := tmp_path / "a.conllu")
    assert "(d1.e1--2" in gold.read_text()
    gold.write_text(gold.read_text().replace("(d1.e1--2", f"(d1.e1--{head}"))
    chains = json.loads(run("evaluate", gold, "--mentions", "all", "--json").stdout)["chains"]
    assert chains["by head, without singletons"]["MUC"]["f1"] == score
    assert chains["by exact span, without singletons"]["MUC"]["f1"] == 1


def test_evaluate_compares_and_measures_chains(run):
    report = json.loads(run("evaluate", "sample", "--against", "paper", "--json").stdout)
    low, high = report["against"]["interval"]
    assert 0 < low < report["against"]["difference"] < high
    changes = [change["change"] for change in report["against"]["changed"]]
    assert changes.count("better") > changes.count("worse") > 0
    output = run("evaluate", DATA / "tueba.xml", "--mentions", "all", "--against", "paper").stdout
    assert output.count("CEAF-e") == 4
    assert "Difference in F1" in output
