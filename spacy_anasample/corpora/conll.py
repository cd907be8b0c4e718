"""Read CoNLL-2011/2012 and its variants, with brackets for coreference in the last column."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import bad_file
from .conversion import Conversion
from .gold import Mention
from .source import numbered_lines
from .tokenized import TokenizedText, gold_docs

_BRACKET = re.compile(r"(\(?)(\d+)(\)?)")
_COREFERENCE = re.compile(r"[-_*]|[\d()|_-]+")
_PLAY = re.compile(r"(.+?)(?:_Act\d+)?\..*Dirndl")

Row = tuple[int, list[str]]


def _name(header: str, path: Path) -> str:
    name, _, part = header.removeprefix("#begin document").partition(";")
    name = name.strip().removeprefix("(").removesuffix(")").strip("_") or path.name.partition(".")[0]
    number = part.replace("part", "").strip(" _").lstrip("0")
    return f"{name}/{number}" if number else name


def _documents(path: Path) -> Iterator[tuple[str, list[list[Row]]]]:
    name, number = None, 0
    sentences: list[list[Row]] = []
    for number, line in numbered_lines(path):
        if line.startswith("#begin document"):
            if name is not None:
                raise bad_file(path, "the document before this one has no #end document.", number)
            name, sentences = _name(line, path), [[]]
        elif line.startswith("#end document") and name is not None:
            yield name, [sentence for sentence in sentences if sentence]
            name = None
        elif not line.strip():
            sentences.append([])
        elif not line.startswith("#"):
            if name is None:
                raise bad_file(path, "this line stands outside #begin document and #end document.", number)
            sentences[-1].append((number, re.split(r" *\t\s*" if "\t" in line else " +", line.strip())))
    if name is not None:
        raise bad_file(path, "the file is cut off: #end document is missing.", number)


def _word_column(rows: list[list[str]]) -> int:
    """3 after CoNLL-2012's document, part and token number; 1 after the token number of SemEval and PCC."""
    first = rows[0]
    is_numbered = len(first) > 4 and first[1].isdecimal() and first[2].isdecimal()
    names_document = not first[0].isdecimal() or (is_numbered and len({row[0] for row in rows}) == 1)
    return 3 if names_document else 1


def _text(path: Path, name: str, sentences: list[list[Row]], conversion: Conversion) -> TokenizedText:
    play = _PLAY.match(name)
    text = TokenizedText(name, source=play[1] if play else name.partition("/")[0])
    form = _word_column([row for sentence in sentences for _, row in sentence]) if sentences else 0
    opened: defaultdict[str, list[int]] = defaultdict(list)
    chains: defaultdict[str, list[Mention]] = defaultdict(list)
    unbalanced = 0
    for sentence in sentences:
        text.sentence_starts.append(len(text.words))
        for number, row in sentence:
            if len(row) < form + 2 or not _COREFERENCE.fullmatch(row[-1]):
                raise bad_file(
                    path, f"expected the word in column {form + 1} and coreference in the last.", number
                )
            for opens, chain, closes in _BRACKET.findall(row[-1]):
                if opens:
                    opened[chain].append(len(text.words))
                if closes and opened[chain]:
                    chains[chain].append(Mention(opened[chain].pop(), len(text.words) + 1))
                elif closes:
                    unbalanced += 1
            text.words.append(row[form])
    if unbalanced := unbalanced + sum(map(len, opened.values())):
        conversion.skipped["coreference brackets with no partner"] += unbalanced
    text.set_chains(list(chains.values()))
    return text


def read(path: Path, conversion: Conversion) -> Iterator[Doc]:
    """The gold Docs of a file."""
    texts = (_text(path, name, sentences, conversion) for name, sentences in _documents(path))
    return gold_docs(texts, conversion)
