"""Text that people have corrected, and corpora written back out."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import DATA

from spacy_anasample import AnasampleError
from spacy_anasample.corpora import read_corpus
from spacy_anasample.corpora.gold import MARKABLES, about, clusters
from spacy_anasample.corpora.marked import parse_marked
from spacy_anasample.corpora.webanno import parse_webanno

ODD = "\n Die Ärztin 😀 parkt [hier] ihren Wagen|Bus\\.\r\n\r\nEs regnet_;* -> und sie\tfriert.  \n"
DOG = "Der Hund des Wirts bellt. Er hat Hunger. Es regnet. Er frisst."


def chains(doc):
    return [[span.text for span in group] for group in clusters(doc)]


def non_referring(doc):
    return [span.text for span in doc.spans[MARKABLES] if span.label_ == "non_referring"]


def corpus(tmp_path, name, content):
    (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return read_corpus(tmp_path / name)


@pytest.mark.parametrize("suffix", ["marked", "tsv"])
def test_text_survives_the_round_trip(run, tmp_path, suffix):
    (tmp_path / "in.txt").write_bytes(ODD.encode())
    run("resolve", tmp_path / "in.txt", "-o", tmp_path / f"out.{suffix}")
    (doc,) = read_corpus(tmp_path / f"out.{suffix}")
    assert (doc.text, chains(doc), non_referring(doc)) == (ODD, [["Die Ärztin", "ihren", "sie"]], ["Es"])


def test_marked_text_nests_and_holds_several_texts(tmp_path):
    first, second = corpus(
        tmp_path, "a.txt", "[Ida|1] parkt [[ihr|1] Rad|2]. [Es|2] steht.\n[# b]\n[Es|-] regnet."
    )
    assert chains(first) == [["Ida", "ihr"], ["ihr Rad", "Es"]]
    assert (about(second)["id"], second.text, non_referring(second)) == ("b", "Es regnet.", ["Es"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("[Er|1 kam.", "belongs to no mention"),
        ("[Er kam.", "never closed"),
        ("[Er] kam.", "no mention"),
        ("[E|1]r kam.", "not whole"),
    ],
)
def test_mistakes_in_marked_text_name_their_line(tmp_path, line, message):
    with pytest.raises(AnasampleError, match=f"line 2: .*{message}"):
        corpus(tmp_path, "a.marked", f"[Ole|1] ging.\n{line}")


def test_webanno_columns_in_either_order_behind_other_layers(tmp_path):
    rows = [
        "1-1\t0-3\tOle\tPER\t*[1]\t*->1-1\t",
        "1-2\t4-8\tlobt\t_\t_\t_\t",
        "1-3\t9-13\tsich\t_\t*[1]\t*->1-2\t",
    ]
    header = "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.Name|value\n#T_CH=a.Link|referenceType|referenceRelation\n\n\n"
    (doc,) = corpus(tmp_path, "a.tsv", header + "\n".join(["#Text=Ole lobt sich", *rows]))
    assert chains(doc) == [["Ole", "sich"]]


def test_inceptions_own_files_come_back(run, corpora, tmp_path):
    for path in (corpora / "format-samples" / "webanno").iterdir():
        run("convert", path, "-o", tmp_path / path.name)
        before, after = parse_webanno(path), parse_webanno(tmp_path / path.name)
        assert after.text == before.text
        assert sorted(map(sorted, after.chains.values())) == sorted(map(sorted, before.chains.values()))


def test_unlinked_pronouns_refer_to_nothing(run, tmp_path):
    run("resolve", "--text", DOG, "-o", tmp_path / "out.jsonl")
    assert non_referring(*read_corpus(tmp_path / "out.jsonl")) == ["Es"]


def test_mentions_may_be_quoted(tmp_path):
    link = {"pronoun": {"text": "Er", "occurrence": 2}, "antecedent": "Der Hund des Wirts"}
    (doc,) = corpus(tmp_path, "a.jsonl", {"id": None, "text": DOG, "links": [link]})
    assert ([span.start_char for span in clusters(doc)[0]], about(doc)["source"]) == ([0, 52], "a.jsonl:1")


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ({"pronoun": [26, 28], "antecedent": [9, 18], "head": [4, 8]}, "does not fit"),
        ({"pronoun": [26, 28], "antecedent": [0, 18], "head": [13, 18], "score": 0.6}, "does not fit"),
        ({"pronoun": [26, 28], "antecedent": [0, 6]}, "not a whole word"),
        ({"pronoun": "bellt", "antecedent": [0, 8]}, "is the verb"),
        ({"pronoun": "Es", "antecedent": [0, 8]}, "both linked and null"),
        ({"pronoun": "Er", "antecedent": [0, 8]}, "has 'Er' 2 times"),
    ],
)
def test_contradictions_name_their_line(tmp_path, link, message):
    with pytest.raises(AnasampleError, match=f"line 1: .*{message}"):
        corpus(tmp_path, "a.jsonl", {"text": DOG, "links": [link], "unlinked": [[41, 43]]})


def test_chains_are_given_by_their_heads(tmp_path):
    record = {"text": DOG, "chains": [[{"head": [4, 8]}, {"head": [26, 28]}]], "unclear": [[52, 54]]}
    (doc,) = corpus(tmp_path, "a.jsonl", record)
    assert (chains(doc), non_referring(doc), about(doc)["coverage"]) == (
        [["Der Hund des Wirts", "Er"]],
        ["Es"],
        "full",
    )


@pytest.mark.parametrize("suffix", ["jsonl", "conllu", "marked", "tsv"])
def test_convert_follows_the_suffix(run, tmp_path, suffix):
    run("convert", DATA / "mmax", "-o", tmp_path / f"out.{suffix}")
    assert chains(*read_corpus(tmp_path / f"out.{suffix}")) == chains(*read_corpus(DATA / "mmax"))


def test_a_text_counts_once(tmp_path):
    line = json.dumps({"text": DOG, "links": []})
    (tmp_path / "b.jsonl").write_text(line)
    corpus(tmp_path, "a.jsonl", f"{line}\n{line}")
    assert len(read_corpus(tmp_path)) == 1


@pytest.mark.parametrize(("name", "content"), [("B.JSONL", "text\n"), ("b.json", '[{"text": "Er kam."}]')])
def test_no_corpus_file_in_a_folder_is_skipped_in_silence(tmp_path, name, content):
    shutil.copy(DATA / "corefud.conllu", tmp_path)
    (tmp_path / name).write_text(content)
    with pytest.raises(AnasampleError, match=name):
        read_corpus(tmp_path)


def test_a_clause_in_corefud_is_labelled(tmp_path):
    rows = [
        "Ole PROPN 2 nsubj Entity=(e1--2",
        "kam VERB 0 root Entity=e1)",
        "",
        "Es PRON 2 nsubj Entity=(e1--1)",
        "half VERB 0 root _",
    ]
    lines = [
        row and "{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t{}".format(n % 3 + 1, *row.split())
        for n, row in enumerate(rows)
    ]
    (doc,) = corpus(tmp_path, "a.conllu", "\n".join(lines))
    assert [span.label_ for span in clusters(doc)[0]] == ["clause", ""]


def mmax_project(folder, *levels, word="Ole"):
    for name in ("project", "tokens", "layers"):
        (folder / name).mkdir()
    listed = "".join(f'<level name="{name}">$.{name}.xml</level>' for name in levels)
    paths = "<basedata_path>..\\tokens\\</basedata_path><markable_path>../layers/</markable_path>"
    (folder / "project" / "common_paths.xml").write_text(
        f"<common_paths>{paths}<annotations>{listed}</annotations></common_paths>"
    )
    (folder / "project" / "one.mmax").write_text("<mmax_project><words>w1.xml</words></mmax_project>")
    words = "".join(f'<word id="word_{n}">{text}</word>' for n, text in enumerate([word, "lobt", "sich"], 1))
    (folder / "tokens" / "w1.xml").write_text(f'<!DOCTYPE words SYSTEM "words.dtd"><words>{words}</words>')
    for name in levels:
        pointer = '<markable id="markable_2" span="word_3" ante="markable_1"/>'
        (folder / "layers" / f"one.{name}.xml").write_text(
            f'<markables><markable id="markable_1" span="word_1"/>{pointer}</markables>'
        )
    return folder / "project"


def test_mmax_follows_its_own_files(tmp_path):
    assert chains(*read_corpus(mmax_project(tmp_path, "referenz"))) == [["Ole", "sich"]]


def test_of_several_mmax_levels_one_is_chosen(run, tmp_path):
    command = ["convert", mmax_project(tmp_path, "erste", "zweite"), "-o", tmp_path / "out.spacy"]
    assert "erste, zweite may all be coreference" in run(*command, status=1).stderr
    run(*command, "--level", "zweite")
    assert chains(*read_corpus(tmp_path / "out.spacy")) == [["Ole", "sich"]]


def test_an_entity_from_a_dtd_is_an_error(tmp_path):
    with pytest.raises(AnasampleError, match="&auml; is declared in a DTD"):
        read_corpus(mmax_project(tmp_path, "coref", word="M&auml;nner"))


@pytest.mark.parametrize("heading", ["\n[# b] \t\n", "\r[# b]\r", "\r\n[# b] \r\n", "\n[# emptied]\n[# b]\n"])
def test_a_line_opens_a_text_however_an_editor_ends_it(heading):
    texts = parse_marked(f"[Ida|1] lacht.{heading}[Es|-] regnet.\n[# emptied]", Path("a.marked"))
    assert [marked.text for marked in texts] == ["Ida lacht.", "Es regnet."]
