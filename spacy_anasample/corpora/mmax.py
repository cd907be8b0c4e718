"""MMAX2, in the schemes of the Potsdam Commentary Corpus and ParCorFull. A words file is a document."""

import glob
import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import bad_file
from ..support.partition import Partition
from .conversion import Conversion
from .gold import CLAUSE, NON_REFERRING, SPLIT, Mention
from .safe_xml import attribute, elements
from .tiger import read_trees
from .tokenized import TokenizedText, gold_doc

MENTION_LEVELS = ("coref", "primmark", "secmark", "groups")


def document_name(words_file: Path) -> str:
    """The name that a document's files share."""
    return re.sub(r"(_words)?\.xml(\.gz)?$", "", words_file.name)


def words_file_of(project: Path) -> Path:
    """The words that a `.mmax` file names."""
    for element in elements(project, "words"):
        name = glob.escape(Path((element.text or "").strip()).name)
        for pattern in (f"{name}*", f"*/{name}*"):
            if name and (found := sorted(project.parent.glob(pattern))):
                return found[0]
    raise bad_file(project, "the words file that it names is not beside it or in a folder beside it.")


def _nearby(words_file: Path, name: str, *folders: str) -> Path | None:
    patterns = (f"{folder}/{glob.escape(name)}{suffix}" for folder in folders for suffix in ("", ".gz"))
    return next((path for pattern in patterns for path in sorted(words_file.parent.glob(pattern))), None)


class _Document:
    """One document, read level by level."""

    def __init__(self, path: Path, conversion: Conversion) -> None:
        self.path, self.conversion = path, conversion
        self.text = TokenizedText(document_name(path))
        self.extents: dict[str, tuple[int, int]] = {}
        for element in elements(path, "word"):
            word, start = (element.text or "").strip(), len(self.text.words)
            self.text.words += [word] if word else []
            self.extents[attribute(path, element, "id")] = (start, len(self.text.words))

    def level(self, name: str) -> Path | None:
        return _nearby(
            self.path, f"{self.text.name}_{name}_level.xml", ".", "../[Mm]arkables", "[Mm]arkables"
        )

    def fragments(self, span: str) -> list[tuple[int, int]]:
        """The stretches of `word_1..word_3,word_5`. Punctuation left out does not part them."""
        found: list[tuple[int, int]] = []
        for ends in (part.strip().split("..") for part in span.split(",")):
            if ends[0] in self.extents and ends[-1] in self.extents:
                start, end = self.extents[ends[0]][0], self.extents[ends[-1]][1]
                gap = self.text.words[found[-1][1] : start] if found and found[-1][1] <= start else ["no"]
                if not any(map(str.isalnum, "".join(gap))):
                    start = found.pop()[0]
                found += [(start, end)] if start < end else []
        return found

    def read_sentences(self) -> None:
        if path := self.level("sentence"):
            spans = (
                self.fragments(attribute(path, element, "span")) for element in elements(path, "markable")
            )
            self.text.sentence_starts = sorted({fragments[0][0] for fragments in spans if fragments})

    def read_syntax(self) -> None:
        if path := _nearby(self.path, f"{self.text.name}.xml", "../../syntax", "../syntax"):
            trees = read_trees(path)
            same = sum(a == b for a, b in zip(trees.words, self.text.words, strict=False))
            if len(trees.words) == len(self.text.words) and same >= 0.9 * len(trees.words):
                self.text.syntax = trees.syntax
                self.text.sentence_starts = trees.sentence_starts
            else:
                self.conversion.skipped["TIGER-XML files with other tokens than the coreference has"] += 1

    def _mention(self, level: str, values: dict[str, str]) -> Mention | None:
        fragments = self.fragments(values["span"])
        if not fragments:
            self.conversion.skipped["markables whose words are not in the document"] += 1
            return None
        label = ""
        if level == "groups" or (level == "coref" and len(fragments) > 1):
            label = SPLIT
        elif values.get("mention") in ("clause", "vp") or values.get("phrase_type") == "clausal":
            label = CLAUSE
        elif values.get("type") == "pleonastic":
            label = NON_REFERRING
        elif len(fragments) > 1:
            self.conversion.skipped["later parts of discontinuous markables"] += len(fragments) - 1
        return Mention(*fragments[0], label)

    def read_coreference(self) -> None:
        levels = {name: path for name in MENTION_LEVELS if (path := self.level(name))}
        if not levels:
            raise bad_file(
                self.path, f"no {self.text.name}_coref_level.xml or primmark level in ../markables."
            )
        markables: dict[str, tuple[str, dict[str, str]]] = {}
        for level, path in levels.items():
            for element in elements(path, "markable"):
                values = {str(name): str(value) for name, value in element.items()}
                values["span"] = attribute(path, element, "span")
                markables[f"{level}:{attribute(path, element, 'id')}"] = (level, values)
        mentions = {key: found for key, markable in markables.items() if (found := self._mention(*markable))}
        edges = []
        classes: dict[str, Mention] = {}
        for key, mention in mentions.items():
            level, values = markables[key]
            if (name := values.get("coref_class", values.get("coref_set", "empty"))) not in ("empty", ""):
                edges.append((mention, classes.setdefault(name, mention)))
            listed = values.get("anaphor_antecedent", "empty")
            targets = [t if ":" in t else f"{level}:{t}" for t in listed.split(";") if t not in ("empty", "")]
            if len(targets) > 1 or values.get("split") == "split reference":
                edges.append((mention, mention._replace(label=SPLIT)))
                self.conversion.relations["split_antecedent"] += 1
            elif targets and targets[0] in mentions:
                edges.append((mention, mentions[targets[0]]))
            elif targets:
                self.conversion.skipped["relations whose target is not in the document"] += 1
        self.text.mentions, self.text.chains = list(mentions.values()), Partition(edges).sets()


def read(path: Path, conversion: Conversion) -> Iterator[Doc]:
    """The gold Doc of a words file and the levels beside it."""
    document = _Document(path.resolve(), conversion)
    if not document.text.words:
        raise bad_file(path, "has no words.")
    document.read_sentences()
    document.read_syntax()
    document.read_coreference()
    yield gold_doc(document.text, conversion)
