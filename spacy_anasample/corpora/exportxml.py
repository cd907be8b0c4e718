"""Read TüBa-D/Z's ExportXML, version 2."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import bad_file
from .conversion import Conversion
from .safe_xml import Element, attribute, elements
from .tokenized import gold_docs
from .trees import Node
from .tueba import Article, Relation

ID = "{http://www.w3.org/XML/1998/namespace}id"


def _node(path: Path, element: Element) -> Node:
    get, is_word = element.get, element.tag == "word"
    category = attribute(path, element, "pos" if is_word else "cat")
    node = Node(attribute(path, element, ID), category, get("func", "--"), get("parent"), element.sourceline)  # type: ignore[arg-type]
    if is_word:
        node.word = attribute(path, element, "form")
        node.morph, node.lemma = get("morph", ""), get("lemma", "")
    return node


def _mark_names(text: Element, nodes: dict[str, Node]) -> None:
    """Give words their entities. The outermost wins, and `span` gives the extent of crossing ones."""
    places = {name: place for place, name in enumerate(nodes)}
    in_order = list(nodes.values())
    for number, name in enumerate(text.iter("ne")):
        members = [nodes[word.get(ID, "")] for word in name.iter("word")]
        if span := name.get("span"):
            ends = [part.split("..") for part in re.split(r"[,\s]+", span)]
            known = [(places[e[0]], places[e[-1]]) for e in ends if e[0] in places and e[-1] in places]
            members = [node for first, last in known for node in in_order[first : last + 1] if node.word]
        for word in members:
            word.entity = word.entity or f"{name.get('type')} {number}"


def _article(path: Path, text: Element, number: int) -> Article:
    article = Article(text.get("origin") or text.get(ID) or f"{path.name}:{number}", path)
    nodes = [_node(path, element) for element in text.iter("node", "word")]
    _mark_names(text, {node.name: node for node in nodes})
    # A word may stand after its </sentence>, so ids decide and not the nesting.
    sentences: dict[str, list[Node]] = {}
    for node in nodes:
        sentences.setdefault(node.name.rpartition("_")[0], []).append(node)
    for sentence in sentences.values():
        article.add_sentence(sentence)
    for relation in text.iter("relation", "splitRelation"):
        carrier = relation.getparent()
        assert carrier is not None
        kind, targets = attribute(path, relation, "type"), relation.get("target", "").split()
        article.relations.append(Relation(kind, attribute(path, carrier, ID), targets))
    return article


def _articles(path: Path) -> Iterator[Article]:
    number = 0
    for number, element in enumerate(elements(path, "text"), 1):
        yield _article(path, element, number)
    if not number:
        raise bad_file(path, "has no <text> elements, which ExportXML v2 puts around each article.")


def read(path: Path, conversion: Conversion) -> Iterator[Doc]:
    """The gold Docs of a file, one for each article."""
    return gold_docs((article.finish(conversion) for article in _articles(path)), conversion)
