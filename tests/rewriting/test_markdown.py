"""Rewritten Markdown still works, whether it comes as a string, a Markdown file or a text file."""

import re
from pathlib import Path

import pytest

OPENING = "Ole Kranz kam spät."
# `{}` is the one pronoun that may change.
SOURCES = [
    "Das Skript gibt `Er fror.` aus. {} fror.",
    "Das Skript gibt <code>Er fror.</code> aus. {} fror.",
    "\n\n```\nEr fror.\n```\n\n{} fror.",
    "\n\n| `Er fror.` | {} fror. |\n|---|---|",
    "[Sein Laden] war zu. {} fror.\n\n[Sein Laden]: https://example.invalid",
    "{} fror. Siehe [unten](#sein-laden).\n\n## Sein Laden",
    "**{}** fror.",
]


@pytest.mark.parametrize("source", SOURCES)
def test_code_links_and_headings_stay(nlp, run, tmp_path, monkeypatch, source):
    text, expected = (f"{OPENING} {source.format(word)}\n" for word in ("Er", "Ole Kranz"))
    monkeypatch.setattr(nlp.get_pipe("anaphora_resolver"), "rewrite_threshold", 0.0)
    assert nlp(text)._.anaphora_rewritten == expected
    for name in ("a.md", "a.txt"):
        (tmp_path / name).write_text(text, "utf-8")
        assert run("resolve", tmp_path / name, "--rewrite", "--rewrite-threshold", 0).stdout == expected


def test_the_recipe_of_the_docs_leads_from_a_file_to_chunks(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "rewriting.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names := {})
    first = "# Das Werk\n\n**Ole Kranz** leitet das [Werk](https://example.invalid/ulm)."
    second = "Dort arbeitet er seit 2019 als Ingenieur."
    (tmp_path / "a.md").write_text(f"{first}\n\n{second}\n", "utf-8")
    one, other = names["chunks_of"](tmp_path / "a.md", size=80)
    assert one["original"] == one["rewritten"] == first
    assert other == {
        "original": second,
        "rewritten": "Dort arbeitet Ole Kranz seit 2019 als Ingenieur.",
        "entities": ["Ole Kranz"],
        "unresolved": ["Dort"],
    }
