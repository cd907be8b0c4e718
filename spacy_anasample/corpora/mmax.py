"""Read MMAX2, with coreference as sets or as pointers."""

from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import bad_file
from ..support.partition import connected
from .conversion import Conversion
from .gold import CLAUSE, NON_REFERRING, SPLIT, Mention
from .mmax_levels import NO_VALUE, coreference_levels
from .mmax_project import Project, project_of
from .safe_xml import attribute, elements
from .tiger import read_trees
from .tokenized import TokenizedText, gold_doc


class _Document:
    """One document, read level by level."""

    def __init__(self, project: Project, conversion: Conversion) -> None:
        self.project, self.conversion = project, conversion
        self.text, path = TokenizedText(project.name), project.words
        self.extents: dict[str, tuple[int, int]] = {}
        for element in elements(path, "word"):
            word, start = (element.text or "").strip(), len(self.text.words)
            if word:
                self.text.words.append(word)
            self.extents[attribute(path, element, "id")] = (start, len(self.text.words))

    def _only_punctuation(self, start: int, end: int) -> bool:
        return start <= end and not any(map(str.isalnum, "".join(self.text.words[start:end])))

    def fragments(self, span: str) -> list[tuple[int, int]]:
        """The stretches of `word_1..word_3,word_5`. Punctuation left out does not part them."""
        found: list[tuple[int, int]] = []
        for ends in (part.strip().split("..") for part in span.split(",")):
            if ends[0] in self.extents and ends[-1] in self.extents:
                start, end = self.extents[ends[0]][0], self.extents[ends[-1]][1]
                if found and self._only_punctuation(found[-1][1], start):
                    start = found.pop()[0]
                if start < end:
                    found.append((start, end))
        return found

    def read_sentences(self) -> None:
        for name, path in self.project.levels.items():
            if name.lower() in ("sentence", "sentences"):
                spans = (
                    self.fragments(attribute(path, found, "span")) for found in elements(path, "markable")
                )
                self.text.sentence_starts = sorted({fragments[0][0] for fragments in spans if fragments})

    def read_syntax(self) -> None:
        folders = (self.project.words.parent / folder for folder in ("../../syntax", "../syntax"))
        paths = (folder / f"{self.text.name}.xml{packed}" for folder in folders for packed in ("", ".gz"))
        if path := next(filter(Path.is_file, paths), None):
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
        levels = coreference_levels(self.project, self.conversion.level)
        markables = {
            f"{name}:{key}": (name, values)
            for name, level in levels.items()
            for key, values in level.markables.items()
        }
        mentions = {key: found for key, markable in markables.items() if (found := self._mention(*markable))}
        edges = []
        classes: dict[str, Mention] = {}
        for key, mention in mentions.items():
            level, values = markables[key]
            if (name := values.get(levels[level].sets, "")) not in NO_VALUE:
                edges.append((mention, classes.setdefault(name, mention)))
            listed = values.get(levels[level].pointers, "")
            targets = [t if ":" in t else f"{level}:{t}" for t in listed.split(";") if t not in NO_VALUE]
            if len(targets) > 1 or values.get("split") == "split reference":
                edges.append((mention, mention._replace(label=SPLIT)))
                self.conversion.relations["split_antecedent"] += 1
            elif targets and targets[0] in mentions:
                edges.append((mention, mentions[targets[0]]))
            elif targets:
                self.conversion.skipped["relations whose target is not in the document"] += 1
        self.text.mentions, self.text.chains = list(mentions.values()), connected(edges)


def read(path: Path, conversion: Conversion) -> Iterator[Doc]:
    """The gold Doc of a `.mmax` file, or of a words file that has none."""
    document = _Document(
        project_of(path, is_words=next(elements(path, "word"), None) is not None), conversion
    )
    if not document.text.words:
        raise bad_file(path, "has no words.")
    document.read_sentences()
    document.read_syntax()
    document.read_coreference()
    yield gold_doc(document.text, conversion)
