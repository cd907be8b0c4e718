"""TüBa-D/Z's topological trees and morphology in the labels of spaCy's German pipelines."""

from functools import cache

from ..grammar.clauses import NOUN_TAGS, PREPOSITION_TAGS
from .trees import Dependencies, Node

_FIELDS = frozenset("LV VF LK C MF MFE VC VCE NF KOORD PARORD FKOORD FKONJ".split())
_CLAUSES = frozenset({"SIMPX", "R-SIMPX", "P-SIMPX"})
_FUNCTIONS = {
    "ON": "sb",
    "OA": "oa",
    "OD": "da",
    "OG": "og",
    "OS": "oc",
    "OPP": "op",
    "FOPP": "op",
    "PRED": "pd",
    "VPT": "svp",
    "ES": "ph",
}
_BY_CATEGORY = {"KOUS": "cp", "KOUI": "cp", "KON": "ju", "KOKOM": "cm", "PTKZU": "pm", "R-SIMPX": "rc"}
_CASES = {"n": "Case=Nom", "g": "Case=Gen", "d": "Case=Dat", "a": "Case=Acc"}
_NUMBERS = {"s": "Number=Sing", "p": "Number=Plur"}
_PERSONS = {digit: f"Person={digit}" for digit in "123"}
_NOMINAL = (_CASES, _NUMBERS, {"m": "Gender=Masc", "f": "Gender=Fem", "n": "Gender=Neut"}, _PERSONS)
_VERBAL = (_PERSONS, _NUMBERS, {"i": "Mood=Ind", "k": "Mood=Sub"}, {"s": "Tense=Pres", "t": "Tense=Past"})


@cache
def morphology(code: str) -> str:
    """A code such as `nsf` in spaCy's notation."""
    positions: tuple[dict[str, str], ...] = _NOMINAL
    if code[:1].isdigit():
        positions = _VERBAL
    elif len(code) == 1:
        positions = (_CASES | _NUMBERS,)
    return "|".join(
        sorted(values[letter] for letter, values in zip(code, positions, strict=False) if letter in values)
    )


def lemma(word: Node, has_particle: bool) -> str:
    """A word's lemma without the treebank's marks: `#refl`, `werden%passiv`, `an#kommen`, `a|b`."""
    plain = word.lemma.partition("%")[0].partition("|")[0]
    if plain in ("", "--") or plain.startswith("#"):
        return word.word or ""
    return (
        plain.rpartition("#")[2] if has_particle and word.category.endswith("FIN") else plain.replace("#", "")
    )


class TuebaDependencies(Dependencies):
    """Dependencies from TüBa-D/Z's phrases and topological fields."""

    def visit(self, node: Node) -> None:
        """Find the heads below a node. Fields are no phrases: their children belong to the clause."""
        if node.category in _CLAUSES or (node.category in _FIELDS and node.word is None):
            node.children = self._without_fields(node)
        super().visit(node)

    def _without_fields(self, node: Node) -> list[Node]:
        flat, seen_conjunct = [], False
        for child in node.children:
            is_later_conjunct = child.category == "FKONJ" and seen_conjunct
            seen_conjunct |= child.category == "FKONJ"
            if child.category in _FIELDS and child.word is None and not is_later_conjunct:
                flat += self._without_fields(child)
            else:
                flat.append(child)
        return flat

    def phrase(self, node: Node) -> int:
        """See `Dependencies`."""
        children = node.children
        conjuncts = [c for c in children if c.function == "KONJ" and c.category not in ("FKONJ", "TRUNC")]
        marked = [child for child in children if child.function == "HD"]
        if not marked and (conjuncts or node.category == "P-SIMPX"):
            conjuncts = conjuncts or [child for child in children if child.word is None] or children
            return self.coordinate(conjuncts, [child for child in children if child not in conjuncts])
        if node.category in _CLAUSES or node.category in _FIELDS:
            return self._clause(children, marked)
        if node.category == "PX" and (
            prepositions := [c for c in children if c.category in PREPOSITION_TAGS]
        ):
            for child in children:
                self.attach(child, prepositions[0].head, "nk" if child.function == "HD" else "mo")
            return prepositions[0].head
        apposed = [child for child in children if child.function == "APP"]
        names = [child for child in children if child.category in NOUN_TAGS]
        head = (marked or apposed or names[::-1] or children[::-1])[0]
        for child in children:
            is_nominal = node.category in ("NX", "EN-ADD")
            dep = self._in_noun_phrase(child, head) if is_nominal else _BY_CATEGORY.get(child.category, "mo")
            self.attach(child, head.head, dep)
        return head.head

    def _in_noun_phrase(self, child: Node, head: Node) -> str:
        morphs = self.syntax.morphs
        if child.function == "APP":
            return "app" if {"$,", "$("} & set(self.syntax.tags[head.end : child.start]) else "nk"
        if child.category in ("NX", "EN-ADD"):
            return "ag" if "Case=Gen" in morphs[child.head] else "nk"
        if child.category in NOUN_TAGS:
            return "pnc"
        others = {"PX": "mnr", "SIMPX": "re", "ADVX": "mo", "PRELAT": "ag"}
        return _BY_CATEGORY.get(child.category) or others.get(child.category, "nk")

    def _clause(self, children: list[Node], marked: list[Node]) -> int:
        verbs = [child for child in children if child.function == "OV"]
        finite = [child for child in marked if child.category == "VXFIN"]
        head = (finite or marked[::-1] or verbs[::-1] or children)[0]
        lexical = head.head
        for verb in reversed(verbs):  # gebaut <- worden <- ist
            self.attach(verb, lexical, "oc")
            lexical = verb.head
        by_function = {child.function: child for child in children}
        for child in children:
            function = child.function
            modified = by_function.get(function.removesuffix("-MOD")) if function.endswith("-MOD") else None
            if function == "OV" or child is head:
                continue
            if modified is not None:
                deps = {"R-SIMPX": "rc", "SIMPX": "re", "NX": "app"}
                self.attach(child, modified.head, deps.get(child.category, "mnr"))
            elif child.category == "FKONJ":
                self.attach(child, head.head, "cj")
            else:
                dep = _FUNCTIONS.get(function) or _FUNCTIONS.get(function.removesuffix("K"))
                dep = dep or _BY_CATEGORY.get(child.category, "mo")
                self.attach(child, head.head if dep in ("sb", "ph", "cp", "ju", "svp") else lexical, dep)
        return head.head
