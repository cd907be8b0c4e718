import json
import os
import pty
import subprocess
import sys
import textwrap
import unicodedata

import pytest
import udapi
from helpers import TEXT, records
from hypothesis import given
from hypothesis import strategies as st

from spacy_anasample.corpora import read_corpus
from spacy_anasample.corpora.gold import clusters
from spacy_anasample.doc import pieces
from spacy_anasample.doc.cleaning import CleanText, one_line
from spacy_anasample.support import streams
from spacy_anasample.texts import worker

STORY = (
    "Die Bäckerin öffnet früh ihren Laden. Sie grüßt den Bürgermeister.\n\nEr kauft ein Brötchen und isst es."
)


def linked_words(record):
    def word(extent):
        return one_line(record["text"][slice(*extent)])

    return [
        (word(x["pronoun"]), word(x["antecedent"]), word(x["head"]), x["entity"], x["score"])
        for x in record["links"]
    ]


def test_text_is_plain_in_a_pipe_and_equals_the_attribute(run, nlp):
    assert run("resolve", "--text", STORY).stdout == nlp(STORY)._.anaphora_text + "\n"
    assert run("resolve", stdin=STORY.encode()).stdout == nlp(STORY)._.anaphora_text + "\n"


def test_text_is_coloured_in_a_terminal():
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "spacy_anasample", "resolve", "--text", TEXT + " \x1b[2J"]
    subprocess.run(command, stdout=theirs, check=True, env={**os.environ, "NO_COLOR": ""})
    shown = os.read(ours, 4096).decode()
    assert "\x1b[36m\x1b[1mSie" in shown
    assert "\x1b[2J" not in shown


def test_jsonl_keeps_fields_and_can_be_trained_on(run, tmp_path):
    (tmp_path / "in.jsonl").write_text(
        json.dumps({"id": 7, "text": "Der Hund bellt. Er hat Hunger.", "year": 2001})
    )
    run("resolve", tmp_path / "in.jsonl", "--format", "jsonl", "-o", tmp_path / "out.jsonl")
    (record,) = records((tmp_path / "out.jsonl").read_text("utf-8"))
    assert 0.5 < record["links"][0].pop("score") <= 1
    link = {
        "pronoun": [16, 18],
        "antecedent": [0, 8],
        "head": [4, 8],
        "entity": "Der Hund",
        "entity_id": 0,
        "kind": "personal",
    }
    assert (record["id"], record["year"], record["links"]) == (7, 2001, [link])
    (doc,) = read_corpus(tmp_path / "out.jsonl")
    assert [span.text for span in clusters(doc)[0]] == ["Der Hund", "Er"]


def test_conllu_is_read_back_by_udapi_and_by_us(run, tmp_path, nlp):
    (tmp_path / "in").mkdir()
    for name, text in (("a", STORY), ("b", ""), ("c", TEXT)):
        (tmp_path / "in" / name).write_text(text, "utf-8")
    run("resolve", tmp_path / "in", "--format", "conllu", "-o", tmp_path / "out.conllu")
    expected = [
        [span.text for span in chain] for text in (STORY, TEXT) for chain in nlp(text)._.anaphora_chains
    ]
    entities = udapi.Document(str(tmp_path / "out.conllu")).coref_entities
    assert [
        [" ".join(word.form for word in m.words) for m in entity.mentions] for entity in entities
    ] == expected
    ours = [
        [s.text for s in group] for doc in read_corpus(tmp_path / "out.conllu") for group in clusters(doc)
    ]
    assert ours == expected


def test_text_as_people_save_it(run, tmp_path):
    wrapped = "\n\n".join(textwrap.fill(paragraph, 14) for paragraph in STORY.split("\n\n"))
    variants = [
        *(STORY.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        unicodedata.normalize("NFD", STORY).encode(),
        STORY.replace("Bürger", "Bür\u00adger").replace("Die ", "Die\u00a0").encode(),
        wrapped.replace("\n", "\r\n").replace("Bürger", "Bürger-\r\n").encode(),
    ]
    for number, content in enumerate(variants):
        (tmp_path / f"{number}.txt").write_bytes(content)
    clean, *others = records(run("resolve", tmp_path, "--format", "jsonl").stdout)
    assert len(clean["links"]) == 4
    assert [linked_words(record) for record in others] == [linked_words(clean)] * 7
    assert others[-1]["text"].encode() == variants[-1]


@given(st.text("ab\u0308\u00ad \r\n-\ufb01", max_size=20))
def test_clean_offsets_lead_back_in_order(text):
    clean = CleanText(text)
    extents = [clean.original_extent(i, i + 1) for i in range(len(clean.text))]
    assert extents == sorted(extents)
    for character, (start, end) in zip(clean.text, extents, strict=True):
        assert 0 <= start < end <= len(text)
        assert character not in "ab" or text[start] == character


def test_bad_input_is_reported_and_the_run_goes_on(run, tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "MAX_CHARACTERS", 5000)
    good = json.dumps({"text": TEXT})
    (tmp_path / "a.jsonl").write_text("\n".join([good, '{"text": 3}', "[" * 4000, "x" * 9000, good]))
    (tmp_path / "b.pdf").write_bytes(b"%PDF-1.7 ...")
    (tmp_path / "c.txt").write_bytes("Süße Grüße".encode("utf-16")[:-1])
    (tmp_path / "d.txt").write_text("x" * 9000)
    result = run("resolve", tmp_path, "--format", "jsonl", status=1)
    assert [record["id"][-9:] for record in records(result.stdout)] == ["a.jsonl:1", "a.jsonl:5"]
    causes = ["line 2: expected", "line 3: the JSON is nested", "line 4: is longer", "b.pdf: is a PDF"]
    for line, cause in zip(
        result.stderr.splitlines(), [*causes, "c.txt: is cut off", "d.txt: is longer"], strict=True
    ):
        assert cause in line


def test_output_never_replaces_an_input(run, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    assert "overwrite" in run("resolve", tmp_path, "-o", tmp_path / "a.txt", status=1).stderr


@pytest.mark.parametrize("part", [1000, 10**6])
def test_entities_carry_over_the_cuts_of_a_book(run, monkeypatch, part):
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", 400)
    monkeypatch.setattr(worker, "PART_CHARACTERS", part)
    book = (
        "Eva Lindner kam spät. " + "Sie lachte laut. " * 28 + "Sie blieb.\n\n"
    ) * 3 + "Lindner ging. Sie winkte."
    (record,) = records(run("resolve", "--text", book, "--format", "jsonl").stdout)
    assert [book[slice(*link["pronoun"])] for link in record["links"]] == ["Sie"] * 88
    assert {(link["entity"], link["entity_id"]) for link in record["links"]} == {("Eva Lindner", 0)}
    assert len(record["entities"]) == 1


def test_explain(run):
    output = run("explain", "--text", "Die Frau ruft den Hund. Er beißt ihn. Kommen Sie mit?").stdout
    er, ihn = output.split("ihn (8), personal")
    assert "Er (6), personal -> den Hund (4)" in er
    assert "gender or number disagrees" in next(line for line in er.splitlines() if "Die Frau" in line)
    assert "would need a reflexive" in next(line for line in ihn.splitlines() if "Er (6)" in line)
    assert "polite or second person" in ihn
