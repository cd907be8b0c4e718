"""Phrase-structure trees, and what turning them into dependencies needs in any treebank."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import bad_file
from .tokenized import Syntax

MAX_DEPTH = 100


@dataclass(slots=True, eq=False)
class Node:
    """A phrase, or a word, whose category is its tag."""

    name: str
    category: str
    function: str
    parent: str | None
    line: int | None
    word: str | None = None
    morph: str = ""
    lemma: str = ""
    entity: str = ""
    children: list["Node"] = field(default_factory=list)
    start: int = -1
    end: int = -1
    head: int = -1


def build_trees(nodes: list[Node], first_token: int, path: Path) -> list[Node]:
    """Link a sentence's nodes, whose words are in order. Returns the roots; phrases get their extents."""
    by_name = {node.name: node for node in nodes}
    if len(by_name) < len(nodes):
        twice = next(node for node in nodes if by_name[node.name] is not node)
        raise bad_file(path, f"the id {twice.name} is used twice.", twice.line)
    roots: list[Node] = []
    for token, word in enumerate((node for node in nodes if node.word is not None), first_token):
        word.head, node = token, word
        for _ in range(MAX_DEPTH):
            is_new, node.end = node.start < 0, token + 1
            parent = by_name.get(node.parent or "")
            if node.parent and (parent is None or parent.word is not None):
                raise bad_file(path, f"the parent {node.parent} is not a phrase of this sentence.", node.line)
            if is_new:
                node.start = token
                (parent.children if parent else roots).append(node)
            if parent is None:
                break
            node = parent
        else:
            raise bad_file(path, f"phrases form a cycle, or are nested over {MAX_DEPTH} deep.", word.line)
    return roots


class Dependencies:
    """Fills `Syntax.heads` and `.deps`. A treebank's subclass says how one phrase is built."""

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax

    def phrase(self, node: Node) -> int:
        """Attach the children, whose heads are known, and return the head."""
        raise NotImplementedError

    def visit(self, node: Node) -> None:
        """Find the heads below a node, from the words upwards."""
        if node.word is None:
            for child in node.children:
                self.visit(child)
            node.head = self.phrase(node)

    def attach(self, node: Node, head: int, dep: str) -> None:
        """Hang a node's head on another token."""
        if node.head != head:
            self.syntax.heads[node.head] = head
            self.syntax.deps[node.head] = "punct" if self.syntax.tags[node.head].startswith("$") else dep

    def coordinate(self, conjuncts: list[Node], others: Iterable[Node]) -> int:
        """Hang each conjunct on the conjunction or conjunct before it, and return the first."""
        first = previous = conjuncts[0].head
        for node in sorted([*conjuncts[1:], *others], key=lambda node: node.start):
            links = node.category == "KON" and first < node.start < conjuncts[-1].start
            if links or node in conjuncts:
                self.attach(node, previous, "cd" if links else "cj")
                previous = node.head
            else:
                self.attach(node, first, "nk" if node.category in ("ART", "PPOSAT") else "mo")
        return first

    def add_sentence(self, words: list[Node], roots: list[Node]) -> None:
        """Append one sentence's tags and dependencies."""
        syntax = self.syntax
        syntax.tags += [{"PROP": "PROAV", "PAV": "PROAV"}.get(word.category, word.category) for word in words]
        syntax.heads += [word.head for word in words]
        syntax.deps += ["ROOT"] * len(words)
        for root in roots:
            self.visit(root)
        # spaCy takes each root for a sentence, so the largest tree adopts the others.
        main = max(roots, key=lambda root: (not root.category.startswith("$"), root.end - root.start))
        for root in roots:
            self.attach(root, main.head, "dep")
