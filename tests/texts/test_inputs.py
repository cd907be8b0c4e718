"""Files as users bring them."""

import gzip
import io
import itertools
import json
import subprocess
import sys
import zipfile

import pytest
from helpers import DATA, TEXT, records

from spacy_anasample.support import streams
from spacy_anasample.texts.inputs import InputKind, list_sources, read_texts
from spacy_anasample.texts.items import Problem

DOG = "Der Hund bellt. Er hat Hunger."


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_texts(list_sources([tmp_path / name]), **options))


def docx(*paragraphs, main="document", strict=False, footnote=""):
    """A small Word file. Each paragraph is given by what stands in its run."""
    usual = "http://schemas.openxmlformats.org/{}/2006/{}"
    space = ("http://purl.oclc.org/ooxml/{}/{}" if strict else usual).format
    words = f'xmlns:w="{space("wordprocessingml", "main")}"'

    def relation(kind, target):
        return (
            f'<Relationships xmlns="{usual.format("package", "relationships")}"><Relationship Id="r1" '
            f'Type="{space("officeDocument", "relationships")}/{kind}" Target="{target}"/></Relationships>'
        )

    body = "".join(f"<w:p><w:r>{runs}</w:r></w:p>" for runs in paragraphs)
    note = f'<w:footnote w:id="1"><w:p><w:r><w:t>{footnote}</w:t></w:r></w:p></w:footnote>'
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", relation("officeDocument", f"/word/{main}.xml"))
        archive.writestr(f"word/_rels/{main}.xml.rels", relation("footnotes", "footnotes.xml"))
        archive.writestr(f"word/{main}.xml", f"<w:document {words}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/footnotes.xml", f"<w:footnotes {words}>{note}</w:footnotes>")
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


CUES = "1\n00:00:01,000 --> 00:00:02,000\n<i>Die Kuh</i>\nfrisst.\n\n2\n00:00:03,000 --> 00:00:04,000\n{}\n"
MAIL = "From: =?utf-8?q?M=C3=BCller=2C_Eva?= <e@x.test>\nTo: Jan <j@x.test>, o@x.test\nSubject: Hof\n"
HEADING = "Von: Eva Müller\nAn: Jan, o@x.test\nBetreff: Hof\n\n"
TEI = (
    '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>Titel</teiHeader><text><body>{}</body></text></TEI>'
)
PROSE = {
    "blocks.html": (
        "<h1>Hof</h1><p>Die <b>B&auml;uer</b>in\n lacht.<script>er</script><pre>er</pre>",
        "Hof\n\nDie Bäuerin lacht.",
    ),
    "inline.html": ("Der <x-y>alte</x-y> <del>Hund</del><ins>Kater</ins><br>ruht.", "Der alte Kater\nruht."),
    "raised.html": ("Lind<sup>1</sup> hat 9 m<sup>2</sup>.<sup><a href=#n>a</a></sup>", "Lind hat 9 m²."),
    "hidden.html": ('<nav>a</nav><p hidden>b</p><p style="display: none"><b>c</b></p>Hof', "Hof"),
    "cells.html": ("<ul><li>a<li>b</ul><table><td>c<td>d</table></html>e", "a\n\nb\n\nc\n\nd\n\ne"),
    "declared.html": ('<meta charset="iso-8859-2"><p>Łódź grüßt.'.encode("iso-8859-2"), "Łódź grüßt."),
    "latin.html": ('<meta charset="iso-8859-1"><p>„Grüß Gott“ – 5 €'.encode("cp1252"), "„Grüß Gott“ – 5 €"),
    "stale.html": ('<meta charset="iso-8859-1"><p>Die Bäuerin grüßt.', "Die Bäuerin grüßt."),
    "front.md": (
        "---\na: 1\n---\n# Hof\nDie *Kuh* [frisst](x.de).\n\n    er = 1\n\n- `er`",
        "Hof\n\nDie Kuh frisst.\n\n…",
    ),
    "rules.md": ("---\nDie Kuh frisst.\n\n---\nEnde", "Die Kuh frisst.\n\nEnde"),
    "spaces.srt": (CUES.format(" \n- Ja.\n- Nein."), "Die Kuh frisst.\n\nJa.\n\nNein."),
    "doubled.srt": (CUES.format("12").replace("\n", "\r\r\n"), "Die Kuh frisst. 12"),
    "voices.vtt": (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \n<v.laut Anna>Ich\nbin da.</v><v Ben>Gut.\n\nNOTE x\n\n"
        "drei\n00:03.000 --> 00:04.000\nEs<00:03.200> wird<00:03.400> Tag.\n",
        "Anna: Ich bin da.\n\nBen: Gut.\n\nEs wird Tag.",
    ),
    "runs.docx": (docx("<w:t>Hof</w:t>", "<w:t>Die Ku</w:t><w:t>h</w:t>"), "Hof\n\nDie Kuh"),
    "strict.docx": (docx("<w:t>A</w:t><w:noBreakHyphen/><w:t>Hof</w:t>", strict=True), "A-Hof"),
    "online.docx": (docx("<w:t>Hof</w:t>", main="document2"), "Hof"),
    "notes.docx": (
        docx(
            '<w:t>Lind</w:t><w:footnoteReference w:id="1"/></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>x</w:t>'
            '</w:r><w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>2</w:t>',
            footnote="Sie segelt.",
        ),
        "Lind\n\nSie segelt.",
    ),
    "plain.eml": (
        f"{MAIL}Content-Type: text/plain; charset=latin1\nContent-Transfer-Encoding: quoted-printable \n\n"
        "Die B=E4u=\nerin lacht.\n",
        f"{HEADING}Die Bäuerin lacht.",
    ),
    "page.eml": (f"{MAIL}Content-Type: text/html\n\n<p>Die <b>Bäuerin</b>", f"{HEADING}Die Bäuerin"),
    "tei.xml": (
        TEI.format(
            "<head>Hof</head><p><name>Eva</name> <hi>Lind</hi><note>Sie segelt.</note> <choice>"
            '<sic>kahm</sic><corr>kam</corr></choice> ge-\n<lb break="no"/>stern.</p>'
            "<sp><speaker>EVA.</speaker><stage>leise</stage><p>Ich bleibe.</p></sp>"
        ),
        "Hof\n\nEva Lind kam gestern.\n\nEVA: (leise) Ich bleibe.\n\nSie segelt.",
    ),
    "other.xml": ("<a><b>Hof</b><c>Die <d>Kuh</d> frisst.</c></a>", "Hof\n\nDie Kuh frisst."),
    "corrected.marked": ("[Die Kuh|1] frisst \\[sic\\]. [Sie|1] ruht.", "Die Kuh frisst [sic]. Sie ruht."),
    "json.txt": ('{"text": "so"}', '{"text": "so"}'),
}


@pytest.mark.parametrize("name", PROSE)
def test_markup_gives_its_prose(tmp_path, name):
    content, prose = PROSE[name]
    assert [text.text for text in read(tmp_path, name, content)] == [prose]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252", "mac-roman", "cp850"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    rows = [TEXT, "Der Müller grüßt höflich."]
    content = line_end.join(["id;text", *(f"{n};{row}" for n, row in enumerate(rows))]).encode(encoding)
    assert [text.text for text in read(tmp_path, "a.csv", content)] == rows


@pytest.mark.parametrize("cut", [61, 64])
def test_utf_8_is_known_from_any_opening(tmp_path, monkeypatch, cut):
    """The opening may be all ASCII, or end inside a letter."""
    monkeypatch.setattr(streams, "OPENING", cut)
    texts = read(tmp_path, "a.csv", f"text\n{DOG} Ja, gut. Der Wirt sagt: Süßöl, Grüße.")
    assert [text.text[-13:] for text in texts] == ["Süßöl, Grüße."]


@pytest.mark.parametrize("title", ["Text", "Export, Stand 2024", "Stand:;1.2.2024", "Bericht;Mai;", "sep=;"])
def test_a_title_is_no_header(tmp_path, title):
    (text,) = read(tmp_path, "a.csv", f"{title}\nid;text;art;\n1;{DOG};text;")
    assert (text.text, list(text.fields)) == (DOG, ["id", "art"])


@pytest.mark.parametrize(
    ("name", "rows", "found"),
    [
        ("a.tsv", '1\t"Ja\n2\tb\n3\tZoll: 3"', ['"Ja', "b", 'Zoll: 3"']),
        ("a.tsv", '1\t"Ja\n2\t"b\nc"', ['"Ja', "b\nc"]),
        ("a.tsv", '1\t"Ja", rief er.\n2\t"Nein."', ['"Ja", rief er.', '"Nein."']),
        ("a.csv", '1,"Ja\n2,b\n3,Zoll: 3"', ["a.csv:2", "b", 'Zoll: 3"']),
        ("a.csv", '1,"Ja\n2,b\n3,"c,\nd"\n4,"e', ["a.csv:2", "b", "c,\nd", "a.csv:6"]),
        ("a.csv", '1,"Ja,\nnun, gut"', ["Ja,\nnun, gut"]),
    ],
)
def test_an_open_quote_swallows_no_row(tmp_path, name, rows, found):
    items = read(tmp_path, name, ("id\ttext\n" if name == "a.tsv" else "id,text\n") + rows)
    assert [item.name[-7:] if isinstance(item, Problem) else item.text for item in items] == found


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f'\ufeffTitel\r\nid;text;von\r\n1;"{DOG}\nJa; gut.";Er\r\n2;;"Jan"\r\n3;{DOG};\r\n'),
        ("b.csv", f'text\n"{DOG} Ja, gut."\n'),
        ("a.tsv", f'id\ttext\n1\t"Ja", hieß es. {DOG}\n'),
        ("a.jsonl", f'{{"n": 1.10, "text": "{DOG}", "von": "Er"}}\n{{"Text": "{DOG}"}}\n'),
        ("a.json", f'[\n{{"text": "{DOG}"}}\n,{{"id": 2, "text": ""}}\n]\n'),
    ],
    ids=range(5),
)
def test_records_are_rewritten_in_their_own_format(run, tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    run("resolve", tmp_path / name, "--format", "rewritten", "-o", tmp_path / f"new-{name}")
    assert (tmp_path / f"new-{name}").read_bytes().decode() == content.replace("Er hat", "Der Hund hat")


def test_rewritten_files_share_an_output_only_where_they_fit(run, tmp_path):
    for name, content in {"a.md": "# A", "b.md": "B\n", "a.csv": "text\nA\n", "b.csv": "text\nB"}.items():
        (tmp_path / name).write_text(content)

    def rewrite(*names, status=0):
        arguments = [name if name == "-o" else tmp_path / name for name in names]
        return run("resolve", "--format", "rewritten", *arguments, status=status).output

    assert (rewrite("a.md", "b.md"), rewrite("a.csv", "b.csv")) == ("# A\n\nB\n", "text\nA\nB\n")
    assert "another format" in rewrite("a.csv", "a.md", status=1)
    assert "a suffix that fits" in rewrite("a.md", "-o", "c.csv", status=1)
    for suffix in ("html", "docx", "vtt", "eml", "xml"):
        assert f"no .{suffix} file" in rewrite("a.md", "-o", f"c.{suffix}", status=1)


def test_the_kind_and_the_field_can_be_named(tmp_path):
    (text,) = read(tmp_path, "a.txt", "Inhalt|Jahr\nEr kam.|1990", kind=InputKind.CSV, field="inhalt")
    assert (text.text, text.fields) == ("Er kam.", {"Inhalt": '"Er kam."', "Jahr": '"1990"'})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id;Inhalt\n1;Er kam.", "the fields are 'id', 'Inhalt'. Name one with --field"),
        ("a.json", '{"body": "Er kam."}', "the fields are 'body'"),
        ("a.csv", "id,text\n1,Er kam, sah und ging.", "line 2: has 3 cells"),
        ("a.csv", 'id,text\n1,"Er kam.', "line 2: a quotation mark is not closed"),
        ("a.json", '[\n{"text": "a"},\n]', "line 3"),
        ("a.json", '{"text": "a", "deep": ' + "[" * 900 + "]" * 900 + "}", "nested too deeply"),
        ("a.docx", "Er kam.", "is no Word file"),
        ("a.png", b"\x89PNG\r\n", "is a PNG file"),
        ("a.csv", "id,body,type\n1,Er kam.,text\n2,Sie ging.,text", "the fields are 'id', 'body', 'type'"),
        ("a.csv", ",body,type\n\na,Hallo,text", "the fields are '', 'body', 'type'"),
        ("a.html", "<script>app()</script>", "holds no prose"),
        ("a.html", "<b>x" * 3000, "cannot be read to its end"),
        ("a.md", "    code", "holds no prose"),
        ("a.docx", docx(""), "holds no prose"),
        ("a.srt", "Er kam.", "has no times"),
        ("a.eml", f"{MAIL}Content-Type: image/png\n\nAAAA", "no text in its body"),
        ("a.eml", f"{MAIL}\nEr kam.".encode("utf-16"), "no header of a mail"),
        ("a.xml", "<a>Er kam.", "cut off or malformed"),
        ("a.xml", '<!DOCTYPE a SYSTEM "a.dtd"><a>B&auml;r</a>', "auml"),
        ("a.conllu", "# Er kam.", "no words"),
    ],
    ids=itertools.count(),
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
