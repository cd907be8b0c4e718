"""Files as users bring them."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import pytest
from helpers import DATA, TEXT, records

from spacy_anasample.texts.inputs import InputKind, list_sources, read_texts
from spacy_anasample.texts.items import Problem

DOG = "Der Hund bellt. Er hat Hunger."


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_texts(list_sources([tmp_path / name]), **options))


def docx(*paragraphs):
    body = "".join(f"<w:p><w:r>{runs}</w:r></w:p>" for runs in paragraphs)
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        )
    return content.getvalue()


TWO = [{"id": "a", "Text": TEXT}, {"id": "b", "Text": 'Er sagt: "Ja",\nund geht.'}]
QUOTED = '"Er sagt: ""Ja"",\nund geht."'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(TWO, indent=2)),
        ("a.JSON", "\n".join(map(json.dumps, TWO))),
        ("a.jsonl", json.dumps(TWO)),
        ("a.ndjson.gz", gzip.compress("\r\n\r\n".join(map(json.dumps, TWO)).encode("utf-16"))),
        ("a.csv", f"id,Text\na,{TEXT}\nb,{QUOTED}"),
        ("a.csv", f"Meine Texte;\r\n\r\nid;Text\r\na;{TEXT}\r\n;\r\nb;{QUOTED}\r\n".encode("cp1252")),
        ("a.tsv", f"id\tText\na\t{TEXT}\nb\t{QUOTED}".encode("utf-8-sig")),
    ],
    ids=range(7),
)
def test_each_record_is_a_text(tmp_path, name, content):
    assert [(text.name, text.text) for text in read(tmp_path, name, content)] == [
        tuple(r.values()) for r in TWO
    ]


@pytest.mark.parametrize(
    ("name", "content", "prose"),
    [
        (
            "a.html",
            "<h1>Hof</h1><p>Die <b>B&auml;uerin</b>\n lacht.<script>er</script><pre>er</pre>",
            "Hof\n\nDie Bäuerin lacht.",
        ),
        (
            "a.md",
            "---\na: 1\n---\n# Hof\nDie *Kuh* [frisst](x.de).\n\n    er = 1\n\n- `er`",
            "Hof\n\nDie Kuh frisst.\n\n…",
        ),
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\n<i>Die Kuh</i>\nfrisst\n\n"
            "2\n00:00:03,000 --> 00:00:04,000\n12",
            "Die Kuh frisst 12",
        ),
        ("a.docx", docx("<w:t>Hof</w:t>", "<w:t>Die Ku</w:t><w:t>h</w:t>"), "Hof\n\nDie Kuh"),
        ("a.txt", '{"text": "so"}', '{"text": "so"}'),
    ],
    ids=range(5),
)
def test_markup_gives_its_prose(tmp_path, name, content, prose):
    assert [text.text for text in read(tmp_path, name, content)] == [prose]


def test_the_kind_and_the_field_can_be_named(tmp_path):
    (text,) = read(tmp_path, "a.txt", "Inhalt|Jahr\nEr kam.|1990", kind=InputKind.CSV, field="inhalt")
    assert (text.text, text.fields) == ("Er kam.", {"Inhalt": '"Er kam."', "Jahr": '"1990"'})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id;Inhalt\n1;Er kam.", "the fields are 'id', 'Inhalt'. Name one with --field"),
        ("a.json", '{"body": "Er kam."}', "the fields are 'body'"),
        ("a.csv", "id,text\n1,Er kam, sah und ging.", "line 2: has 3 cells"),
        ("a.csv", 'id,text\n1,"Er kam.\n2,Sie ging.', "line 2: a quotation mark is not closed"),
        ("a.json", '[\n{"text": "a"},\n]', "line 3"),
        ("a.json", '{"text": "a", "deep": ' + "[" * 900 + "]" * 900 + "}", "nested too deeply"),
        ("a.docx", "Er kam.", "is no Word file"),
        ("a.png", b"\x89PNG\r\n", "is a PNG file"),
    ],
    ids=range(8),
)
def test_bad_files_name_the_cause(tmp_path, name, content, message):
    (problem,) = read(tmp_path, name, content)
    assert isinstance(problem, Problem)
    assert message in problem.message


def test_a_linked_folder_is_read_once(tmp_path):
    for name in ("in", "other"):
        (tmp_path / name).mkdir()
    (tmp_path / "other" / "a.txt").write_text(DOG)
    (tmp_path / "in" / "link").symlink_to(tmp_path / "other")
    (tmp_path / "other" / "loop").symlink_to(tmp_path / "in")
    assert [source.path.name for source in list_sources([tmp_path / "in"])] == ["a.txt"]


def test_fields_pass_through_unchanged(run):
    line = f'{{"n": 1e400, "x": [0.10], "links": ["a.de"], "text": "{DOG}"}}'
    output = run("resolve", "--format", "jsonl", "--rewrite", stdin=gzip.compress(line.encode())).stdout
    assert '"n": 1e400, "x": [0.10], "input_links": ["a.de"]' in output
    assert records(output)[0]["rewritten"] == "Der Hund bellt. Der Hund hat Hunger."
    assert run("resolve", "--format", "jsonl", "--rewrite", stdin=output.encode()).stdout == output


def test_own_fields_are_kept_even_where_they_look_like_ours(run):
    own = {"entities": [{"id": 1, "name": "Rex", "mentions": [[0, 8]]}], "links": [], "unlinked": [[1, 2]]}
    (record,) = records(run("resolve", "--format", "jsonl", stdin=json.dumps({"text": DOG, **own})).stdout)
    assert {key: record[f"input_{key}"] for key in own} == own


def test_keep_errors_keeps_the_lines_aligned(run):
    lines = f'{{"id": 1, "text": "{DOG}"}}\n{{"id": 2, "text": null}}\nbroken\n'
    found = records(
        run("resolve", "--format", "jsonl", "--keep-errors", stdin=lines.encode(), status=1).stdout
    )
    assert [(record["id"], "error" in record) for record in found] == [
        (1, False),
        (2, True),
        ("stdin:3", True),
    ]


def test_markdown_is_rewritten_as_markdown(run, tmp_path):
    source = "Der **Hund** [bellt](Er.de). *Er* hat Hunger.\r\n\r\n```\r\nEr\r\n```\r\n"
    (tmp_path / "a.md").write_bytes(source.encode())
    run("resolve", tmp_path / "a.md", "-o", tmp_path / "b.md")
    assert (tmp_path / "b.md").read_bytes().decode() == source.replace("*Er*", "*Der Hund*")


def test_entities_open_in_a_spreadsheet_and_are_no_formulas(run, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "=1+1", "text": DOG}))
    run("resolve", tmp_path / "a.jsonl", "-o", tmp_path / "e.csv")
    header, row = (line.split(";") for line in (tmp_path / "e.csv").read_text("utf-8").splitlines())
    assert header[0] == "\ufeffdocument"
    assert row[:7] == ["'=1+1", "0", "Der Hund", "masculine", "singular", "2", "1"]


def columns(text):
    return [line.split("\t")[:9] for line in text.splitlines() if not line.startswith("# global")]


def test_conllu_keeps_all_but_its_coreference(run):
    source = (DATA / "corefud.conllu").read_text("utf-8")
    output = run("resolve", DATA / "corefud.conllu", "--format", "conllu", "--mentions", "all").stdout
    assert columns(output.strip()) == columns(source.strip())
    assert "Entity=(d1.e1" in output


def test_a_treebank_keeps_its_columns(run, corpora):
    path = corpora / "format-samples" / "ud" / "de_gsd-excerpt.conllu"
    assert columns(run("resolve", path, "--format", "conllu").stdout.strip()) == columns(
        path.read_text("utf-8").strip()
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_client_gets_each_answer_before_it_writes_on(jobs):
    command = [sys.executable, "-m", "spacy_anasample", "resolve", "--format", "jsonl", "--jobs", str(jobs)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for number in range(3):
            print(json.dumps({"id": number, "text": DOG}), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["id"] == number
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.txt", "Der Bär schläft.\0\n", ["Der Bär schläft.\0\n"]),
        ("a.csv", "```csv\nid,text\n1,Der Bär schläft.\n```\n", ["Der Bär schläft."]),
        ("a.srt", "", [""]),
    ],
)
def test_a_stray_nul_a_fence_and_an_empty_file_are_read(tmp_path, name, content, texts):
    (tmp_path / name).write_bytes(content.encode())
    assert [item.text for item in read_texts(list_sources([tmp_path / name]))] == texts
