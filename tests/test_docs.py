import json
import re
import shlex
from functools import partial
from itertools import product
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from spacy_anasample.corpora.reading import SAMPLE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_of(name, language):
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)
    assert blocks
    return "\n".join(blocks)


@pytest.mark.parametrize("name", ["README.md", "docs/rewriting.md", "docs/speakers.md"])
def test_examples_run(name):
    exec(blocks_of(name, "python"), {})


def test_examples_of_the_api_run_and_its_web_service_answers():
    exec(blocks_of("docs/api.md", "python"), names := {})
    post, as_json = partial(TestClient(names["app"]).post, "/resolve"), {"content-type": "application/json"}
    answer = post(json={"text": "Der Bär brummt. Er hat Hunger."}).json()
    assert (answer["links"][0]["antecedent"], answer["entities"][0]["label"]) == ([0, 7], "Bär")
    assert answer["rewritten"] == "Der Bär brummt. Der Bär hat Hunger."
    bodies = [
        b"\xff\xfe\xfd",
        b"Prosa",
        b'{"text": 1}',
        b'{"text": "\\ud800"}',
        b'{"text": "%s"}' % (b"a" * 100_001),
    ]
    for body, headers in product(bodies, [as_json, {}]):
        assert post(content=body, headers=headers).status_code in (400, 422)
    assert post(content=b" " * 1_000_001).status_code == post(content=iter([b"{}"])).status_code == 413


def test_the_tables_answer_who_speaks_and_who_appears_with_whom(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cast.csv").write_text(blocks_of("docs/cli.md", "csv"), "utf-8")
    story = "„Kommst du mit?“, fragte Paul.\n\n„Nein“, sagte Evchen.\n\nPaul sah die Chefin an."
    Path("novel.txt").write_text(story, "utf-8")
    run(*shlex.split(blocks_of("docs/cli.md", "sh").splitlines()[-1])[1:])
    exec(blocks_of("docs/cli.md", "python"), names := {})
    assert names["words"].to_dict() == {"Eva Lind": 1, "Paul": 3}
    assert list(names["together"].index) == [("Eva Lind", "Paul")]
    assert names["rows"].score.dropna().between(0, 1).all()


def test_the_loop_leads_from_raw_text_to_the_comparison(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    for number, line in enumerate(SAMPLE.read_text("utf-8").splitlines()[:15]):
        (tmp_path / "texts" / f"{number}.txt").write_text(json.loads(line)["text"], "utf-8")
    commands = [shlex.split(line)[1:] for line in blocks_of("docs/adapting.md", "sh").splitlines() if line]
    printed = "".join(run(*command).output for command in commands)
    assert re.search(r"F1 on \d held-out texts: [\d.]+ before", printed)
    assert "links differ from those of default" in printed
    assert "CoNLL" in printed
    assert "Försterin;feminine;singular" in (tmp_path / "who.csv").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], target
