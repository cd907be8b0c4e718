"""Read TIGER-XML trees, whose edge labels spaCy's German pipelines share."""

from pathlib import Path

from ..errors import bad_file
from ..grammar.clauses import NOUN_TAGS
from .safe_xml import attribute, elements
from .tokenized import Syntax, TokenizedText
from .trees import Dependencies, Node, build_trees

_FEATURES = {
    **{case: f"Case={case}" for case in ("Nom", "Gen", "Dat", "Acc")},
    **{gender: f"Gender={gender}" for gender in ("Masc", "Fem", "Neut")},
    **{person: f"Person={person}" for person in "123"},
    **{tense: f"Tense={tense}" for tense in ("Pres", "Past")},
    "Sg": "Number=Sing",
    "Pl": "Number=Plur",
    "Ind": "Mood=Ind",
    "Subj": "Mood=Sub",
}


class TigerDependencies(Dependencies):
    """Dependencies from TIGER's flat phrases."""

    def phrase(self, node: Node) -> int:
        """See `Dependencies`."""
        children = node.children

        def having(*functions: str) -> list[Node]:
            return [child for child in children if child.function in functions]

        if conjuncts := [child for child in having("CJ") if child.category != "TRUNC"]:
            return self.coordinate(conjuncts, [child for child in children if child not in conjuncts])
        kernel = having("NK")
        nouns = [child for child in kernel if child.category in NOUN_TAGS | {"PN", "MPN", "CNP", "NP"}]
        head = (having("HD", "PH") or nouns or kernel[::-1] or having("PNC")[::-1] or children)[0]
        # A prepositional phrase is flat in TIGER: its noun has no phrase of its own.
        preposition = having("AC")[0] if node.category == "PP" and having("AC") else None
        for child in children:
            if child is not preposition:
                self.attach(child, head.head, child.function.lower().replace("--", "dep"))
        if preposition is None:
            return head.head
        self.attach(head, preposition.head, "nk")
        return preposition.head


def read_trees(path: Path) -> TokenizedText:
    """The words and syntax of a TIGER-XML file."""
    syntax = Syntax(has_gaps=True)
    text = TokenizedText(path.name, syntax=syntax)
    for sentence in elements(path, "s"):
        nodes: dict[str, Node] = {}
        for element in sentence.iter("t", "nt"):
            name = attribute(path, element, "id")
            nodes[name] = node = Node(name, element.get("pos") or element.get("cat", ""), "--", None, None)
            if element.tag == "t":
                node.word, node.lemma = attribute(path, element, "word"), element.get("lemma", "").strip("-")
                values = element.get("morph", "").split(".")
                node.morph = "|".join(sorted({_FEATURES[value] for value in values if value in _FEATURES}))
        for phrase in sentence.iter("nt"):
            for edge in phrase.iter("edge") if phrase.get("cat") != "VROOT" else ():
                if (child := nodes.get(edge.get("idref", ""))) is None:
                    raise bad_file(path, "this edge leads to no node of the sentence.", edge.sourceline)  # type: ignore[arg-type]
                child.parent, child.function = phrase.get("id"), edge.get("label", "--")
        if words := [node for node in nodes.values() if node.word]:
            text.sentence_starts.append(len(text.words))
            roots = build_trees(list(nodes.values()), len(text.words), path)
            text.words += [word.word or "" for word in words]
            syntax.morphs += [word.morph for word in words]
            syntax.lemmas += [word.lemma for word in words]
            TigerDependencies(syntax).add_sentence(words, roots)
    return text
