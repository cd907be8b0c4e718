"""The sentences of CoNLL-U, for texts and corpora alike: parsed by `conllu`, and as they were written."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import conllu
from conllu.exceptions import ParseException

from ..errors import bad_file


class Block(NamedTuple):
    """A sentence, with the number of its first line."""

    line: int
    comments: list[str]
    rows: list[list[str]]
    tokens: conllu.TokenList


def opens_document(sentence: conllu.TokenList) -> bool:
    """Whether a sentence has a `# newdoc`."""
    return any(key.startswith("newdoc") for key in sentence.metadata)


def _block(lines: list[str], place: object, first: int, last: int) -> Block:
    try:
        (tokens,) = conllu.parse("\n".join(lines), field_parsers={"misc": lambda row, i: row[i]})
    except (ParseException, ValueError) as error:
        raise bad_file(place, f"this sentence is not valid CoNLL-U ({error}).", first) from error
    if any(token["id"] is None or not token["form"].strip() or "misc" not in token for token in tokens):
        raise bad_file(place, "a word of this sentence has no number or no form.", first)
    words = [token for token in tokens if isinstance(token["id"], int)]
    if any((token["head"] or 0) > len(words) for token in words):
        raise bad_file(place, "a head lies past the end of this sentence. Is the file cut off?", last)
    comments = [line for line in lines if line.startswith("#")]
    return Block(first, comments, [line.split("\t") for line in lines if not line.startswith("#")], tokens)


def blocks(numbered_lines: Iterable[tuple[int, str]], place: object) -> Iterator[Block]:
    """Each sentence. Comments that stand apart go with the next one."""
    lines: list[str] = []
    first, last, has_words = 0, 0, False
    for number, line in chain(numbered_lines, [(0, "")]):
        if line := line.strip():
            if not line.startswith("#") and line.count("\t") != 9:
                raise bad_file(place, "expected ten columns parted by tabs. Is the file cut off?", number)
            first, last = first if lines else number, number
            lines.append(line)
        elif lines and not lines[-1].startswith("#"):
            yield _block(lines, place, first, last)
            lines, has_words = [], True
    if lines and not has_words:
        raise bad_file(place, "holds comments, but no words of CoNLL-U.")
