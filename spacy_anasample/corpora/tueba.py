"""What TüBa-D/Z's two formats share: from sentences of nodes and their relations to a document."""

from pathlib import Path
from typing import NamedTuple

from ..support.partition import connected
from .conversion import Conversion
from .gold import INHERENT_REFLEXIVE, NON_REFERRING, UNRESOLVED, Mention
from .tokenized import Syntax, TokenizedText
from .trees import Node, build_trees
from .tueba_syntax import TuebaDependencies, lemma, morphology

IDENTITY_RELATIONS = frozenset({"anaphoric", "cataphoric", "coreferential", "bound"})
_WITHOUT_TARGET = {"expletive": NON_REFERRING, "inherent_reflexive": INHERENT_REFLEXIVE}
_ENTITIES = {"PER": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC"}


class Relation(NamedTuple):
    """A referential relation between nodes, by their names."""

    type: str
    anaphor: str
    targets: list[str]


class Article:
    """One article, as its sentences come in. Nodes are named as in ExportXML: `s7_3`."""

    def __init__(self, name: str, path: Path) -> None:
        self.path = path
        self._entities: list[str] = []
        self.syntax = Syntax(entities=self._entities)
        self.text = TokenizedText(name, syntax=self.syntax, marks_singletons=True)
        self.relations: list[Relation] = []
        self._extents: dict[str, Mention] = {}

    def add_sentence(self, nodes: list[Node]) -> None:
        """Add a sentence's nodes.

        A word's `entity` is its class and, after a space, something that tells one name from the next.
        """
        text, syntax = self.text, self.syntax
        words = [node for node in nodes if node.word is not None]
        if not words:
            return
        text.sentence_starts.append(len(text.words))
        roots = build_trees(nodes, len(text.words), self.path)
        for root in roots:
            _pass_entity_down(root, "")
        has_particle = any(word.category == "PTKVZ" for word in words)
        text.words += [word.word or "" for word in words]
        syntax.morphs += [morphology(word.morph) for word in words]
        syntax.lemmas += [lemma(word, has_particle) for word in words]
        self._entities += _entity_tags(words)
        for node in nodes:
            if node.start >= 0:
                self._extents[node.name] = Mention(node.start, node.end)
                if node.category in ("NX", "PPOSAT", "PRELAT"):
                    text.mentions.append(self._extents[node.name])
        TuebaDependencies(syntax).add_sentence(words, roots)

    def finish(self, conversion: Conversion) -> TokenizedText:
        """Turn the relations into chains."""
        text, edges = self.text, []
        for relation in self.relations:
            conversion.relations[relation.type] += 1
            anaphor = self._extents.get(relation.anaphor)
            targets = [self._extents[name] for name in relation.targets if name in self._extents]
            if anaphor is None:
                conversion.skipped["relations on a phrase with no words"] += 1
                continue
            label = _WITHOUT_TARGET.get(relation.type, UNRESOLVED)
            if relation.type not in _WITHOUT_TARGET and len(targets) < max(len(relation.targets), 1):
                conversion.skipped["relations whose target is not in the document"] += 1
            else:
                text.relations.append([relation.type, list(anaphor[:2]), [list(t[:2]) for t in targets]])
                text.mentions += targets
                if relation.type in IDENTITY_RELATIONS and len(targets) == 1:
                    edges.append((anaphor, targets[0]))
                    label = ""
            text.mentions.append(anaphor._replace(label=label))
        text.relations.sort()
        text.chains = connected(edges)
        return text


def _pass_entity_down(node: Node, entity: str) -> None:
    """The export format marks names on phrases, and with `-NE` the children outside the name."""
    if node.function == "-NE":
        node.function, entity = "-", ""
    node.entity = entity or node.entity
    for child in node.children:
        _pass_entity_down(child, node.entity)


def _entity_tags(words: list[Node]) -> list[str]:
    tags, previous = [], ""
    for word in words:
        label = _ENTITIES.get(word.entity.partition(" ")[0], "MISC")
        tags.append(f"{'I' if word.entity == previous else 'B'}-{label}" if word.entity else "O")
        previous = word.entity
    return tags
