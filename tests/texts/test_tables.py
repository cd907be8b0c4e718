"""The tables of entities and mentions, from the resolver and from corrected text."""

import csv
import io

from helpers import DATA

CORRECTED = (
    "[Eva Lind|1] trifft [Paul|2] in Kiel. [Die Ärztin|2] lacht.\n\n"
    "„[Ich|2] mag [deinen|1] Hut“, sagt [er|2].\n[# zwei]\n[Der Hund|1] bellt. [Er|1] friert. [Es|-] schneit."
)


def table(text, *columns):
    rows = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")), delimiter=";")
    return [tuple(row[column] for column in columns) for row in rows]


def converted(run, tmp_path, name, *flags):
    (tmp_path / "a.marked").write_text(CORRECTED, "utf-8")
    run("convert", tmp_path / "a.marked", "-o", tmp_path / name, *flags)
    return (tmp_path / name).read_text("utf-8")


def test_corrections_are_counted(run, tmp_path):
    assert table(converted(run, tmp_path, "who.csv"), "document", "label", "mentions") == [
        ("a.marked", "Eva Lind", "2"),
        ("a.marked", "Paul", "4"),
        ("zwei", "Hund", "2"),
    ]


def test_a_row_for_each_mention_and_quotation(run, tmp_path):
    written = converted(run, tmp_path, "all.csv", "--to", "mentions")
    assert table(written, "text", "label", "kind", "score", "paragraph", "sentence", "speaker")[:7] == [
        ("Eva Lind", "Eva Lind", "name", "", "1", "1", ""),
        ("Paul", "Paul", "name", "", "1", "1", ""),
        ("Die Ärztin", "Paul", "definite", "1,0", "1", "2", ""),
        ("„Ich mag deinen Hut“", "Paul", "quotation", "1,0", "2", "3", "Paul"),
        ("Ich", "Paul", "speaker", "1,0", "2", "3", "Paul"),
        ("deinen", "Eva Lind", "speaker", "1,0", "2", "3", "Paul"),
        ("er", "Paul", "personal", "1,0", "2", "3", ""),
    ]


def test_convert_writes_the_other_formats_of_resolve(run, tmp_path):
    assert "Er [Der Hund] friert. Es schneit." in converted(run, tmp_path, "out.txt")
    assert "Der Hund friert." in converted(run, tmp_path, "out.md")
    assert 'data-speaker="Paul"' in converted(run, tmp_path, "out.html")
    run("convert", DATA / "tueba.xml", "-o", tmp_path / "tueba.csv")
    assert ("Anna Roth", "person") in table((tmp_path / "tueba.csv").read_text("utf-8"), "label", "type")


def test_offsets_are_those_of_the_given_text_and_no_cell_is_a_formula(run, tmp_path):
    text = "Der  Titel\r\nEva   Lind kam. Lind lachte."
    (tmp_path / "cast.csv").write_text("name,aliases\n=Eva,Eva Lind|Lind")
    written = run("resolve", "--text", text, "--known", tmp_path / "cast.csv", "--format", "mentions").stdout
    rows = table(written, "start", "end", "label", "paragraph")
    assert [(text[int(start) : int(end)], *rest) for start, end, *rest in rows] == [
        ("Eva   Lind", "'=Eva", "2"),
        ("Lind", "'=Eva", "2"),
    ]
