"""No command loses or spoils what is on the disk, or steers the terminal."""

import json
import os
import pty
import re
import stat
import subprocess
import sys
from pathlib import Path

import pytest
import udapi
from helpers import DATA, TEXT, records

from spacy_anasample import AnasampleError
from spacy_anasample.texts import worker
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
    [(["resolve", "--text", TEXT], "out.marked"), (["convert", DATA / "tueba.xml"], "out.spacy")],
)
def test_an_edited_output_is_replaced_only_by_force(run, tmp_path, command, name):
    output = tmp_path / name
    for _ in range(2):  # the same content needs no --force
        run(*command, "-o", output)
    written = output.read_bytes()
    output.chmod(0o600)
    for edited in (b"Meine Notizen", written + b"\n", written[:-1]):
        output.write_bytes(edited)
        (error,) = run(*command, "-o", output, status=1).stderr.splitlines()
        assert ("--force" in error, output.read_bytes(), list(tmp_path.iterdir())) == (True, edited, [output])
    run(*command, "-o", output, "--force")
    assert (output.read_bytes(), stat.S_IMODE(output.stat().st_mode)) == (written, 0o600)


def test_a_refusal_comes_at_the_first_difference(tmp_path):
    (tmp_path / "out.txt").write_text("eins zwei drei")
    with Journal(tmp_path / "out.txt", "") as journal:
        journal.write([], "eins ", 0)
        with pytest.raises(AnasampleError, match="--force"):
            journal.write([], "vier ", 0)


def test_a_split_is_refused_as_a_whole(run, tmp_path):
    (tmp_path / "s.dev.spacy").write_text("mine")
    run("convert", "sample", "-o", tmp_path / "s.spacy", "--split", "80,10,10", status=1)
    assert [path.name for path in tmp_path.iterdir()] == ["s.dev.spacy"]


def test_a_model_is_replaced_only_by_force(run, tmp_path):
    def train(corpus, *flags, status=0):
        result = run("train", corpus, "--config", "paper", "-o", tmp_path / "m", *flags, status=status)
        return result.stderr, (tmp_path / "m" / "model.json").read_bytes()

    _, first = train("sample")
    assert train("sample")[1] == first
    # Another seed is refused before the corpus is looked for, and other data once it is learned.
    for error, kept in (train("missing", "--seed", 5, status=1), train(DATA / "tueba.xml", status=1)):
        assert ("Give --force" in error, kept) == (True, first)
    assert train("sample", "--seed", 5, "--force")[1] != first


def test_a_run_starts_afresh_when_its_pipeline_has_changed(run, parser, tmp_path, monkeypatch):
    def interrupt(*_):
        raise AnasampleError("interrupted")

    (tmp_path / "nlp").mkdir()
    (tmp_path / "nlp" / "weights").write_text("old")
    monkeypatch.setattr(worker, "load_pipeline", lambda _: parser)
    monkeypatch.setattr(Journal, "finish", interrupt)
    command = ["resolve", "--text", TEXT, "--pipeline", tmp_path / "nlp", "-o", tmp_path / "out.txt"]
    run(*command, status=1)
    assert "Resuming" in run(*command, status=1).stderr
    (tmp_path / "nlp" / "weights").write_text("newer")
    assert "Resuming" not in run(*command, status=1).stderr


@pytest.mark.parametrize("name", ["x.docx", "x.XML", "x.conll", "x.spacy.gz"])
def test_gold_docs_are_not_written_under_another_suffix(run, tmp_path, name):
    assert "End --output in one of" in run("convert", "sample", "-o", tmp_path / name, status=1).stderr


def test_convert_keeps_singletons_or_counts_them(run, tmp_path):
    (tmp_path / "a.marked").write_text("[Der Hund|1] sieht [die Katze|2]. [Er|1] bellt.")
    run("convert", tmp_path / "a.marked", "-o", tmp_path / "a.conllu")
    entities = udapi.Document(str(tmp_path / "a.conllu")).coref_entities
    assert [[m.words[-1].form for m in e.mentions] for e in entities] == [["Hund", "Er"], ["Katze"]]
    report = run("convert", tmp_path / "a.marked", "-o", tmp_path / "a.jsonl").stdout
    assert re.search(r"singletons, which JSONL does not hold +1", report)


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
    run(*command, "--orders", 1)
    (tmp_path / "table2.md").write_text("corrected")
    assert "Give --force" in run(*command, "--tables-only", status=1).stderr
    assert (tmp_path / "table2.md").read_text() == "corrected"
    run(*command, "--tables-only", "--force")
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
