"""Read the NeGra export format, versions 3 and 4, with TüBa-D/Z's relations in its comments."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import bad_file
from .conversion import Conversion
from .source import numbered_lines
from .tokenized import gold_docs
from .trees import Node
from .tueba import Article, Relation

_PHRASE = re.compile(r"#[5-9]\d\d")
_COMMENT = re.compile(r"[ \t]%%")
_RELATION = re.compile(r"(?<!\S)R=(\w+)(\S*(?:\s+\d+:\d+\S*)*)")
FIRST_PHRASE = 500

Lines = list[tuple[int, str]]


class _Sentences:
    """Each sentence's #BOS fields and lines. The header is read on the way."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.version: int | None = None
        self.origins: dict[str, str] = {}

    def __iter__(self) -> Iterator[tuple[list[str], Lines]]:
        opening: list[str] = []
        lines: Lines = []
        table, number, in_header = "", 0, True
        for number, line in numbered_lines(self.path):
            fields = _COMMENT.split(line)[0].split()
            if not fields or line.startswith("%%"):
                continue
            if fields[0] == "#BOS" and (opening or len(fields) < 2):
                raise bad_file(self.path, "#BOS has no number, or the sentence before it no #EOS.", number)
            if fields[0] == "#BOS":
                opening, lines, table, in_header = fields, [], "", False
            elif fields[0] == "#EOS" and opening:
                yield opening, lines
                opening = []
            elif opening:
                lines.append((number, line))
            elif fields[0] == "#FORMAT":
                self.version = 3 if fields[-1] == "3" else 4
            elif fields[0] in ("#BOT", "#EOT"):
                table = fields[-1] if fields[0] == "#BOT" else ""
            elif table == "ORIGIN":
                self.origins[fields[0]] = fields[1] if len(fields) > 1 else fields[0]
            elif not table and not in_header:
                raise bad_file(self.path, "this line stands between sentences. Is a #BOS missing?", number)
        if opening:
            raise bad_file(self.path, f"the file is cut off: sentence {opening[1]} has no #EOS.", number)


def _target(sentence: str, place: str) -> str:
    """A node's name as in ExportXML, which counts words from 1 where export counts from 0."""
    is_word = int(place) < FIRST_PHRASE
    return f"s{sentence}_{int(place) + 1 if is_word else int(place)}"


def _read_sentence(article: Article, sentence: str, lines: Lines, version: int | None) -> None:
    nodes, words = [], 0
    for number, line in lines:
        columns, comment = [*_COMMENT.split(line, 1), ""][:2]
        fields = re.split(r"[ \t]+", columns.strip())
        if version == 3 or (version is None and len(fields) % 2):  # secondary edges come in twos
            fields.insert(1, "--")
        if len(fields) < 6 or not fields[5].isdecimal():
            raise bad_file(
                article.path, "expected form, lemma (format 4), tag, morphology, edge and parent.", number
            )
        form, lemma, tag, morph, edge, parent = fields[:6]
        category, _, entity = tag.partition("=")
        node = Node("", category, edge, f"s{sentence}_{parent}" if int(parent) else None, number)
        if _PHRASE.fullmatch(form):
            node.name, node.entity = f"s{sentence}_{form[1:]}", f"{entity} {form}" if entity else ""
        else:
            words += 1
            node.name, node.word, node.morph, node.lemma = f"s{sentence}_{words}", form, morph, lemma
        nodes.append(node)
        for kind, listed in _RELATION.findall(comment):
            targets = [_target(*found) for found in re.findall(r"(\d+):(\d+)", listed)]
            article.relations.append(Relation(kind, node.name, targets))
    article.add_sentence(nodes)


def _articles(path: Path) -> Iterator[Article]:
    sentences, article, current = _Sentences(path), None, None
    for opening, lines in sentences:
        origin = opening[4] if len(opening) > 4 else "0"
        if article is None or origin != current:
            if article:
                yield article
            article, current = Article(sentences.origins.get(origin, f"{path.name}:{origin}"), path), origin
        _read_sentence(article, opening[1], lines, sentences.version)
    if article is None:
        raise bad_file(path, "has no sentences. Is the file cut off?")
    yield article


def read(path: Path, conversion: Conversion) -> Iterator[Doc]:
    """The gold Docs of a file, one for each article."""
    return gold_docs((article.finish(conversion) for article in _articles(path)), conversion)
