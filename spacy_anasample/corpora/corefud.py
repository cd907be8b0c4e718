"""Read CoNLL-U with CorefUD's `Entity` brackets. The pipeline parses it; the UD trees only give heads."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import conllu
from spacy.tokens import Doc

from ..errors import bad_file
from .conllu_sentences import blocks, opens_document
from .conversion import Conversion
from .gold import CLAUSE, Mention
from .heads import NOMINAL_TAGS
from .source import numbered_lines
from .tokenized import TokenizedText, gold_doc

_BRACKET = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)")
_PART = re.compile(r"(.*?)(?:\[(\d+)/\d+\])?")


class _Opened(NamedTuple):
    """A mention whose end is still to come."""

    start: int
    line: int
    head: int | None  # among the rows of the document


class _Word(NamedTuple):
    """A token in the file's own tree."""

    head: int
    tag: str


class _Document:
    """One document, as its sentences come in."""

    def __init__(self, name: str, path: Path, conversion: Conversion) -> None:
        self.path, self.conversion = path, conversion
        self.spaces: list[bool] = []
        self.text = TokenizedText(name, spaces=self.spaces)
        self.opened: defaultdict[str, list[_Opened]] = defaultdict(list)
        self.places: list[int] = []  # the token of each row that counts as a word of a mention
        self.tree: dict[int, _Word] = {}
        self.copulas: dict[int, int] = {}  # the predicate of each copula
        self.chains: defaultdict[str, list[Mention]] = defaultdict(list)

    def add(self, sentence: conllu.TokenList, line: int, fields: list[str]) -> None:
        """Add a sentence. `im`, which UD splits in two, stays the one token that it is in the text."""
        words, fused_until = self.text.words, 0
        self._note_clauses(sentence)
        if sentence:
            self.text.sentence_starts.append(len(words))
        for token in sentence:
            misc = dict(item.partition("=")[::2] for item in token["misc"].split("|"))
            is_range = isinstance(token["id"], tuple) and token["id"][1] == "-"
            is_empty = isinstance(token["id"], tuple) and not is_range
            if is_range or (not is_empty and token["id"] > fused_until):
                words.append(token["form"])
                self.spaces.append(misc.get("SpaceAfter") != "No")
                fused_until = token["id"][2] if is_range else fused_until
            if not is_range:
                self.places.append(len(words) - 1)
            for opening, closes_too, closing in _BRACKET.findall(misc.get("Entity", "")):
                values = dict(zip(fields, opening.split("-"), strict=False))
                name = closing or values.get("eid") or values.get("GRP") or opening.partition("-")[0]
                if opening:
                    is_named = re.fullmatch(r"[1-9]\d{0,5}", values.get("head", ""))
                    head = len(self.places) + int(values["head"]) - 2 if is_named else None
                    start = len(words) if is_empty else len(words) - 1
                    self.opened[name].append(_Opened(start, line, head))
                if closing or closes_too:
                    self._close(name, line)
            for key in misc.keys() & {"Bridge", "SplitAnte"}:
                self.conversion.skipped[f"{key} relations, which are not identity"] += misc[key].count("<")

    def _note_clauses(self, sentence: conllu.TokenList) -> None:
        places, place, fused_until = {0: -1}, len(self.text.words) - 1, 0
        for token in sentence:
            if isinstance(token["id"], int):
                if token["id"] > fused_until:
                    place += 1
                places[token["id"]] = place
            elif "-" in token["id"]:
                place, fused_until = place + 1, token["id"][-1]
        tokens = [token for token in sentence if isinstance(token["id"], int)]
        with_subject = {
            token["head"] for token in tokens if str(token["deprel"]).startswith(("nsubj", "csubj"))
        }
        for token in tokens:
            self.tree.setdefault(places[token["id"]], _Word(places.get(token["head"], -1), token["upos"]))
            if token["head"] in with_subject and token["deprel"] == "cop":
                self.copulas[places[token["id"]]] = places.get(token["head"], -1)

    def _is_clause(self, start: int, end: int) -> bool:
        """Whether, by the file's own tree, a verb heads the mention, or a predicate with its copula."""
        inside = range(start, end)
        roots = [word for word in inside if word in self.tree and self.tree[word].head not in inside]
        if len(roots) != 1:
            return False
        return self.tree[roots[0]].tag in ("VERB", "AUX") or roots[0] in map(self.copulas.get, inside)

    def _close(self, name: str, line: int) -> None:
        if not self.opened[name]:
            raise bad_file(self.path, f"entity {name} is closed in this sentence, but was not opened.", line)
        (start, _, head), end = self.opened[name].pop(), len(self.text.words)
        entity, part = _PART.fullmatch(name).groups()  # type: ignore[union-attr]
        if part not in (None, "1"):
            self.conversion.skipped["later parts of discontinuous markables"] += 1
        elif start < end:
            self.chains[entity].append(Mention(start, end, CLAUSE if self._is_clause(start, end) else ""))
            if head is not None and 0 <= head < len(self.places):
                self.text.heads[Mention(start, end)] = self.places[head]
        else:
            self.conversion.skipped["mentions with no words"] += 1

    def finish(self) -> Iterator[Doc]:
        for name, starts in self.opened.items():
            if starts:
                raise bad_file(
                    self.path, f"entity {name} is never closed. Is the file cut off?", starts[0].line
                )
        self.text.set_chains(list(self.chains.values()))
        if self.text.words:
            self.spaces[-1] = False
            words = (self.tree.get(place, _Word(-1, "")) for place in range(len(self.text.words)))
            self.text.tree = [(word.head, word.tag in NOMINAL_TAGS) for word in words]
            yield gold_doc(self.text, self.conversion)


def read(path: Path, conversion: Conversion) -> Iterator[Doc]:
    """The gold Docs of a file."""
    sentences = [(block.line, block.tokens) for block in blocks(numbered_lines(path), path)]
    if not any("global.Entity" in s.metadata or any("Entity=" in t["misc"] for t in s) for _, s in sentences):
        raise bad_file(path, "this CoNLL-U file has no coreference (`Entity=` in its last column).")
    document, fields = _Document(path.name, path, conversion), ["eid"]
    for line, sentence in sentences:
        if declared := sentence.metadata.get("global.Entity"):
            fields = declared.split("-")
        if opens_document(sentence):
            yield from document.finish()
            document = _Document(
                sentence.metadata.get("newdoc id") or f"{path.name}:{line}", path, conversion
            )
        document.add(sentence, line, fields)
    yield from document.finish()
