"""The head of a mention, as CorefUD files give it and as their scorer matches mentions by it."""

from collections.abc import Sequence

from spacy.tokens import Doc

from . import gold

NOMINAL_TAGS = ("NOUN", "PROPN", "PRON")


def head_place(hangs_outside: Sequence[bool], is_nominal: Sequence[bool]) -> int:
    """Of a mention's words, the first that depends on none of the others.

    Several may, such as `dem` and `Haus` below a preposition. A noun or pronoun then comes first.
    """
    roots = [place for place, flag in enumerate(hangs_outside) if flag]
    return next((place for place in roots if is_nominal[place]), roots[0] if roots else 0)


class Heads:
    """The heads of a gold Doc's spans: by the CorefUD file that it came from, or else by its own parse."""

    def __init__(self, doc: Doc) -> None:
        about = gold.about(doc)
        self._given = {(start, end): head for start, end, head in about.get("heads", ())}
        self._tree = about.get("tree") or [
            (-1 if token.head == token else token.head.i, token.pos_ in NOMINAL_TAGS) for token in doc
        ]

    def by_tree(self, start: int, end: int) -> int:
        """The head token of any span."""
        words = self._tree[start:end]
        outside = [not start <= parent < end for parent, _ in words]
        return start + head_place(outside, [is_nominal for _, is_nominal in words])

    def of_gold(self, start: int, end: int) -> int:
        """The head token of a gold mention, which the file may name."""
        return int(self._given[start, end]) if (start, end) in self._given else self.by_tree(start, end)
