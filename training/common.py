"""What the recipes share: the held-out sources and a cache of parses."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

import spacy
from joblib import Parallel, delayed
from spacy.tokens import Doc, DocBin
from spacy.util import minibatch

from spacy_anasample.corpora import read_corpus
from spacy_anasample.corpora.gold import about
from spacy_anasample.doc.pieces import parse_all
from spacy_anasample.learning.training_set import is_held_out
from spacy_anasample.pipelines import parser
from spacy_anasample.support.files import whole_or_nothing
from spacy_anasample.support.streams import visible_files

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / ".cache"
MODELS = ROOT / "spacy_anasample" / "models"
PIPELINE = "de_core_news_md"
# Neither `default` nor `accurate` is trained on one source in so many. Those serve to choose settings.
HELD_OUT_PARTS = 15
TEXTS_A_FILE = 100


def records(path: Path) -> list[dict[str, str]]:
    """The lines of a JSONL file."""
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _parse(texts: list[str], cached: Path) -> None:
    with whole_or_nothing(cached) as draft:
        DocBin(docs=parse_all(parser(PIPELINE), texts)).to_disk(draft)


def unlabelled_docs(corpora: Path) -> Iterator[Doc]:
    """The parsed texts of `unlabelled/`, each with its `id` and `source` in `user_data`."""
    found = [record for path in sorted((corpora / "unlabelled").glob("*.jsonl")) for record in records(path)]
    parts = {
        CACHE / "unlabelled" / f"{n}.spacy": part for n, part in enumerate(minibatch(found, TEXTS_A_FILE))
    }
    Parallel(n_jobs=-1)(
        delayed(_parse)([record["text"] for record in part], cached)
        for cached, part in parts.items()
        if not cached.exists()
    )
    vocab = spacy.blank("de").vocab
    for cached, part in parts.items():
        for doc, record in zip(DocBin().from_disk(cached).get_docs(vocab), part, strict=True):
            doc.user_data.update(id=record["id"], source=record["source"])
            yield doc


def gold_docs(corpus: Path) -> list[Doc]:
    """A corpus as gold Docs. Delete the cache after changing a reader or the markables."""
    cached = CACHE / f"{corpus.name}.spacy"
    if not cached.exists():
        CACHE.mkdir(exist_ok=True)
        DocBin(docs=read_corpus(corpus)).to_disk(cached)
    return read_corpus(cached)


def split_held_out(docs: list[Doc]) -> tuple[list[Doc], list[Doc]]:
    """The Docs to train on, and those of the held-out sources."""
    held_out = [is_held_out((about(doc) or doc.user_data)["source"], HELD_OUT_PARTS) for doc in docs]
    return [d for d, out in zip(docs, held_out, strict=True) if not out], list(compress(docs, held_out))


def split_plays(corpora: Path) -> tuple[list[Doc], list[Doc]]:
    """The acts of a third of GerDraCor's plays to train on, and those of another third to score on."""
    docs = gold_docs(corpora / "gerdracor")
    thirds = [zlib.crc32(about(doc)["source"].encode()) % 3 for doc in docs]
    taught, scored = ([d for d, own in zip(docs, thirds, strict=True) if own == third] for third in (1, 0))
    return taught, scored


def checksums(*paths: Path) -> dict[str, str]:
    """The SHA-256 of each file, or of each file in a folder, by its name."""
    files = [file for path in paths for file in (visible_files(path) if path.is_dir() else [path])]
    return {
        f"{file.parent.name}/{file.name}": hashlib.sha256(file.read_bytes()).hexdigest() for file in files
    }
