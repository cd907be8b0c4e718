"""Damaged files give a result or an AnasampleError, from every parser that we wrote.

FUZZ_SECONDS=600 goes on for that long, with further seeds.
"""

import gzip
import itertools
import json
import os
import random
import shutil
import time
from contextlib import suppress

import pytest
from helpers import DATA, TEXT

from spacy_anasample import AnasampleError
from spacy_anasample.corpora import read_corpus
from spacy_anasample.doc.cleaning import CleanText
from spacy_anasample.model.config import CONFIGS, load_setup
from spacy_anasample.model.folder import load_model
from spacy_anasample.texts.inputs import list_sources, read_texts

LINK = {
    "pronoun": [17, 22],
    "antecedent": {"text": "Die Ärztin", "occurrence": 1},
    "head": [4, 10],
    "kind": "possessive",
}
CHAINS = {
    "chains": [[{"head": [4, 10], "last": [23, 28]}, {"head": [30, 33]}]],
    "groups": [{"mention": {"head": [30, 33]}, "members": [{"head": [4, 10]}]}],
}
WEBANNO = (
    "#FORMAT=WebAnno TSV 3.3\n#T_CH=a|referenceRelation|referenceType\n\n\n"
    "#Text=Ole er\n1-1\t0-3\tOle\t*->1-1\t*[1]\n1-2\t4-6\ter\t*->1-2\t*[1]\n"
)
TEXTS = {
    "a.txt": f"> Ti-\ntel\n\n- {TEXT}\f".encode(),
    "a.txt.gz": gzip.compress(TEXT.encode("utf-16"), mtime=0),
    "a.json": json.dumps([{"id": 1e5, "text": TEXT, "x": [{}]}], indent=1).encode(),
    "a.jsonl": json.dumps({"id": "a", "text": TEXT}).encode(),
    "a.csv": f'Titel\nid;text\n1;"{TEXT}"\n2;"a""b\nc"'.encode(),
    "a.html": b"<![if x]><p>A&auml;&#228;<b>b</b><br><code>er</code><script>c</script><!-- d -->",
    "a.md": b"---\na: 1\n---\n# A\n*b* [c](d) `e` \\* &amp;\n\n|f|\n|-|\n|g|\n\n<p>h</p>",
    "a.srt": b"1\n00:00:01,000 --> 00:00:02,000\n- <i>A</i>\n",
    "a.vtt": b"WEBVTT\n\n00:01.000 --> 00:02.000\n<v A>B</v>\n",
    "a.eml": b"From: =?utf-8?q?A?= <a@b.de>\nTo: c: d@e.de;\nContent-Type: text/html; charset=utf-8\n\n<p>f",
    "a.xml": b"<a><p>b<lb/><note>c</note></p><sp><speaker>d</speaker><l>e</l></sp></a>",
    "a.conllu": (DATA / "corefud.conllu").read_bytes(),
}
CORPORA = {
    "links.jsonl": json.dumps({"id": "a", "text": TEXT, "links": [LINK], "unlinked": [[30, 33]]}).encode(),
    "chains.jsonl": json.dumps({"text": TEXT, **CHAINS, "unclear": [[17, 22]]}).encode(),
    "a.marked": b"[Ida|1] parkt [[ihr|1] Rad|2] \\[.\n[# b]\n[Es|-] regnet.",
    "a.tsv": WEBANNO.encode(),
    "a.conll": b"#begin document (a); part 0\na 0 0 Ole (1)\na 0 1 lobt -\na 0 2 sich (1)\n\n#end document\n",
    **{name: (DATA / name).read_bytes() for name in ("corefud.conllu", "tueba.export", "tueba.xml")},
}
PIECES = [
    b"",
    b"\0",
    b"\xff",
    b"\n",
    b"\r",
    b"\t",
    b" ",
    b"-1",
    b"0",
    b"999999",
    b"null",
    b"true",
    b"[]",
    b"{}",
    b'"',
    b"\\ud800",
    *(bytes([c]) for c in b"()[]|<>&#\\.-_"),
]


def damaged(content, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(content) + 1)
        end = start + chance.choice([0, 1, 1, 2, 4, 30, len(content)])
        content = (
            content[:start]
            + chance.choice([*PIECES, content[chance.randrange(len(content) + 1) :][:20]])
            + content[end:]
        )
    return content


def read_text(path):
    for item in read_texts(list_sources([path])):
        CleanText(getattr(item, "text", ""))


def targets(folder):
    """Each file to damage, its content, and what reads it."""
    yield from ((folder / name, content, read_text) for name, content in TEXTS.items())
    yield from ((folder / f"gold-{name}", content, read_corpus) for name, content in CORPORA.items())
    yield folder / "a.cfg", (CONFIGS / "default.cfg").read_bytes(), load_setup
    for path in sorted(shutil.copytree(DATA / "mmax", folder / "mmax").rglob("*.*")):
        yield path, path.read_bytes(), lambda _: read_corpus(folder / "mmax")
    model = shutil.copytree(DATA / "stored" / "model-1-linear", folder / "model")
    yield model / "model.json", (model / "model.json").read_bytes(), lambda _: load_model(model)


@pytest.mark.usefixtures("parser")
def test_damaged_files(tmp_path):
    end, listed = time.monotonic() + float(os.environ.get("FUZZ_SECONDS", 0)), list(targets(tmp_path))
    for seed in itertools.takewhile(lambda seed: seed < 40 or time.monotonic() < end, itertools.count()):
        for path, content, read in listed:
            path.write_bytes(damaged(content, random.Random(f"{seed}{path.name}")))
            with suppress(AnasampleError):
                read(path)
            path.write_bytes(content)
