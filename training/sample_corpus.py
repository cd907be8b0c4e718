"""Turn the inline markup of `sample_corpus.txt` into the JSONL that the package ships."""

import json
import re
from pathlib import Path
from typing import Any

from spacy_anasample.corpora.reading import SAMPLE


def record(marked: str, name: str) -> dict[str, Any]:
    """One marked line as a record with links."""
    text, opened = "", []
    nouns: list[tuple[str, list[int]]] = []
    pronouns: list[tuple[str, list[int]]] = []
    for piece in re.split(r"([\[{][\d-] |[\]}])", marked):
        if piece.startswith(("[", "{")):
            opened.append((piece[1], len(text)))
        elif piece in ("]", "}"):
            entity, start = opened.pop()
            (nouns if piece == "]" else pronouns).append((entity, [start, len(text)]))
        else:
            text += piece
    links = []
    for entity, pronoun in pronouns:
        mentions = [span for other, span in nouns if other == entity]
        earlier = [span for span in mentions if span[1] <= pronoun[0]]
        links.append({"pronoun": pronoun, "antecedent": next(iter(earlier[::-1] or mentions), None)})
    return {"id": name, "source": name, "text": text, "links": links}


if __name__ == "__main__":
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    texts = [line for line in lines if not line.startswith("#")]
    records = [record(line, f"sample/{number}") for number, line in enumerate(texts, 1)]
    SAMPLE.write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records), encoding="utf-8")
