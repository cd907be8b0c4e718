import json
import re
import shlex
import threading
from pathlib import Path
from urllib.request import ProxyHandler, build_opener
from wsgiref.simple_server import make_server

import pytest

from spacy_anasample.corpora.reading import SAMPLE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_of(name, language):
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)
    assert blocks
    return "\n".join(blocks)


@pytest.mark.parametrize("name", ["README.md", "docs/rewriting.md"])
def test_examples_run(name):
    exec(blocks_of(name, "python"), {})


def test_examples_of_the_api_run_and_its_web_service_answers():
    exec(blocks_of("docs/api.md", "python"), names := {})
    with make_server("127.0.0.1", 0, names["service"]) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        address, text = f"http://127.0.0.1:{server.server_port}", "Der Bär brummt. Er hat Hunger."
        answer = json.load(build_opener(ProxyHandler({})).open(address, text.encode()))
    assert answer["links"][0]["antecedent"] == [0, 7]
    assert answer["entities"][0]["name"] == "Der Bär"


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
    assert "Försterin;feminine;singular" in (tmp_path / "entities.csv").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], target
