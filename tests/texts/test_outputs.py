"""No command loses or spoils what is on the disk, or steers the terminal."""

import json
import os
import pty
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import DATA, TEXT, records

from spacy_anasample.corpora.reading import SAMPLE
from spacy_anasample.texts.journal import Journal

COMMAND = [sys.executable, "-m", "spacy_anasample"]


def test_a_second_run_on_one_output_is_refused(run, tmp_path):
    with Journal(tmp_path / "out.txt", ""):
        assert "Another run" in run("resolve", "--text", TEXT, "-o", tmp_path / "out.txt", status=1).stderr


def test_redirected_output_is_not_read_as_input(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    with (tmp_path / "links.jsonl").open("wb") as output:
        subprocess.run(
            [*COMMAND, "resolve", tmp_path, "--format", "jsonl"], stdout=output, check=True, timeout=200
        )
    assert len(records((tmp_path / "links.jsonl").read_text("utf-8"))) == 1


def test_redirected_input_is_not_overwritten(tmp_path):
    (path := tmp_path / "a.txt").write_text(TEXT, "utf-8")
    with path.open("rb") as given:
        assert subprocess.run([*COMMAND, "resolve", "-o", path], stdin=given).returncode == 1
    assert path.read_text("utf-8") == TEXT


@pytest.mark.parametrize(
    ("command", "name"),
    [(["resolve", "--text", TEXT], "out.jsonl"), (["convert", DATA / "tueba.xml"], "out.spacy")],
)
def test_own_output_is_replaced_and_keeps_its_mode(run, tmp_path, command, name):
    run(*command, "-o", tmp_path / name)
    (tmp_path / name).chmod(0o600)
    run(*command, "-o", tmp_path / name)
    assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600


@pytest.mark.parametrize("command", [["resolve", "--text", TEXT], ["convert", DATA / "tueba.xml"]])
@pytest.mark.parametrize("name", ["other.jsonl", "other.conllu", "other"])
def test_a_corpus_is_never_replaced(run, tmp_path, command, name):
    content = (DATA / "corefud.conllu" if "conllu" in name else SAMPLE).read_bytes()
    (tmp_path / name).write_bytes(content)
    assert "holds other data" in run(*command, "-o", tmp_path / name, status=1).stderr
    assert (tmp_path / name).read_bytes() == content


def test_splits_keep_the_whole_name(run, tmp_path):
    run("convert", "sample", "-o", tmp_path / "data.v1", "--split", "80,10,10")
    assert {path.name for path in tmp_path.iterdir()} == {
        f"data.v1.{part}.spacy" for part in ("train", "dev", "test")
    }
    assert "is a folder" in run("convert", "sample", "-o", ".", "--split", "80,10,10", status=1).stderr


def test_a_study_replaces_only_its_own_results(run, tmp_path):
    command = [
        "experiment",
        "sampling",
        "sample",
        "-o",
        tmp_path,
        "--folds",
        2,
        "--classifier",
        "tree",
        "--jobs",
        1,
    ]
    (tmp_path / "table2.md").write_text("mine")
    assert "not from a study" in run(*command, status=1).stderr
    (tmp_path / "table2.md").unlink()
    run(*command, "--orders", 1)
    assert (tmp_path / "alternatives.md").exists()
    run(*command, "--tables-only")
    assert ((tmp_path / "alternatives.md").exists(), (tmp_path / "table2.md").exists()) == (False, True)


def test_two_configs_of_one_name_are_refused(run, tmp_path):
    for folder in ("a", "b"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "my.cfg").write_text("[pairs]\nwindow = 2")
    configs = ["--config", tmp_path / "a" / "my.cfg", "--config", tmp_path / "b" / "my.cfg"]
    assert (
        "same name"
        in run("experiment", "cotraining", "sample", "-o", tmp_path / "o", *configs, status=1).stderr
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_names_the_file(run, tmp_path):
    (tmp_path / ".out.txt.new").symlink_to("/dev/full")
    error = run("resolve", "--text", TEXT, "-o", tmp_path / "out.txt", status=1).stderr
    assert "out.txt: No space left" in error


def test_no_escape_sequence_reaches_the_terminal(run, tmp_path):
    ours, theirs = pty.openpty()
    (tmp_path / "a.txt").write_text(f"{TEXT} \x1b]0;x\x07", "utf-8")
    (tmp_path / "\x1b[2J.pdf").write_bytes(b"%PDF")
    subprocess.run(
        [*COMMAND, "resolve", tmp_path], stdout=theirs, stderr=theirs, env={**os.environ, "NO_COLOR": "1"}
    )
    shown = os.read(ours, 4096).decode()
    assert "[2J.pdf: is a PDF" in shown
    assert "]0;x" in shown
    assert "\x1b" not in shown


def test_evaluate_shows_no_escape_sequence(run, tmp_path):
    link = {"pronoun": "Er", "antecedent": None}
    line = json.dumps({"id": "\x1b]0;x", "text": "Der Hund bellt. Er frisst \x1b]0;y.", "links": [link]})
    (tmp_path / "a.jsonl").write_text(line)
    output = run("evaluate", tmp_path / "a.jsonl", "--errors", 5).stdout
    assert "]0;x" in output
    assert "\x1b" not in output
