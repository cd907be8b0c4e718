"""What the recipes share: the held-out sources and a cache of parses."""

import json
import os
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin

from spacy_anasample.corpora import read_corpus
from spacy_anasample.corpora.gold import about

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / ".cache"
MODELS = ROOT / "spacy_anasample" / "models"
ANSWERED, TAUGHT = CACHE / "answered.spacy", CACHE / "taught.spacy"  # from teacher.py
PIPELINE = "de_core_news_md"


def is_held_out(source: str) -> bool:
    """A fifth of the sources serves to choose settings."""
    return zlib.crc32(source.encode()) % 5 == 0


def records(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def unlabelled_docs(corpora: Path) -> Iterator[Doc]:
    """The parsed texts of `unlabelled/`, without the held-out sources."""
    nlp = spacy.load(PIPELINE)
    for path in sorted((corpora / "unlabelled").glob("*.jsonl")):
        cached = CACHE / f"unlabelled-{path.stem}.spacy"
        if not cached.exists():
            kept = [record for record in records(path) if not is_held_out(record["source"])]
            parsed = DocBin(store_user_data=True)
            texts = ((record["text"], record) for record in kept)
            for doc, record in nlp.pipe(texts, as_tuples=True, batch_size=8):
                doc.user_data.update(id=record["id"], source=record["source"])
                parsed.add(doc)
            CACHE.mkdir(exist_ok=True)
            parsed.to_disk(cached)
        yield from DocBin(store_user_data=True).from_disk(cached).get_docs(nlp.vocab)


def gold_docs(corpus: Path) -> list[Doc]:
    """A corpus as gold Docs. Delete the cache after changing a reader or the markables."""
    cached = CACHE / f"{corpus.name}.spacy"
    if not cached.exists():
        CACHE.mkdir(exist_ok=True)
        DocBin(docs=read_corpus(corpus)).to_disk(cached)
    return read_corpus(cached)


def split_held_out(docs: list[Doc]) -> tuple[list[Doc], list[Doc]]:
    held_out = [is_held_out(about(doc)["source"]) for doc in docs]
    return [d for d, out in zip(docs, held_out, strict=True) if not out], list(compress(docs, held_out))


def run_measured(*arguments: object) -> tuple[float, float]:
    """Run `anasample`. Returns the seconds, and the peak megabytes of its largest process."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "spacy_anasample", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def training_docs(corpora: Path, prose: list[Doc], config: str) -> list[Doc]:
    """The plays teach only the kinds that the prose has no labels for; they hurt the others."""
    plays = gold_docs(corpora / "gerdracor")
    for doc in plays:
        about(doc)["kinds"] = ["reflexive", "relative", "demonstrative"]
    more = {"default": TAUGHT, "accurate": ANSWERED}
    return [*prose, *plays, *(read_corpus(more[config]) if config in more else [])]
