"""Part what the parser joined over a blank line, and join what it parted at an initial or a bracket."""

import re
from itertools import pairwise

import numpy as np

from ...support.arrays import Array, run_starts
from ..parse import Parse
from ..words import WORDS

_INITIAL = re.compile(r"[A-ZÄÖÜ]\.")
_NOUN_TAGS = ("NN", "NE")
_PARTS_OF_PHRASES = ("nk", "pnc", "app", "ag", "par", "cj")


def _part_paragraphs(parse: Parse, starts: Array) -> None:
    """In `Das Leben ¶ Goethe wurde geboren`, `Goethe` takes over the role that the heading was given."""
    heads, paragraphs = np.array(parse.heads), parse.paragraphs
    crossing = [t for t in np.flatnonzero(paragraphs[heads] != paragraphs).tolist() if not parse.is_space[t]]
    roles = {token: (parse.heads[token], parse.deps[token]) for token in crossing}
    for token in crossing:
        parse.attach(token, token, "ROOT")
    for token, (head, dep) in roles.items():
        onward, role = roles.get(head, (token, ""))
        if (
            dep in _PARTS_OF_PHRASES
            and paragraphs[onward] == paragraphs[token]
            and not parse.is_below(onward, token)
        ):
            parse.attach(token, onward, role)
    for space in run_starts(paragraphs)[1:].tolist():
        if (first := parse.after(space)) >= 0 and not starts[space]:
            starts[first] = True


def _root_before(parse: Parse, first: int, previous: int) -> int:
    """The noun that is the root of a verbless sentence, or -1."""
    if parse.paragraphs[previous] != parse.paragraphs[first] or parse.before(first) < 0:
        return -1
    if any(tag.endswith("FIN") for tag in parse.tags[previous:first]):
        return -1
    return next(
        (t for t in range(previous, first) if parse.heads[t] == t and parse.tags[t] in _NOUN_TAGS), -1
    )


def _join_sentences(parse: Parse, starts: Array) -> None:
    firsts = np.flatnonzero(starts).tolist()
    for previous, first in pairwise(firsts):
        word, before = parse.words[first], parse.before(first)
        if parse.heads[first] != first:
            continue
        if _INITIAL.fullmatch(word) and parse.tag_at(before) in _NOUN_TAGS and before == first - 1:
            if not parse.children.get(first):  # des Ehepaars K.
                parse.attach(first, before, "nk")
                starts[first] = False
        elif (
            word.islower()
            and parse.tags[first].endswith("FIN")
            and (noun := _root_before(parse, first, previous)) >= 0
        ):
            # Rosa Kamm (1899 bis 1970) war die Tochter
            if (subject := parse.child(first, "sb")) >= 0 and parse.lemmas[first] in WORDS["copulas"]:
                parse.deps[subject] = "pd"
            parse.attach(noun, first, "sb" if parse.child(first, "sb") < 0 else "oa")
            starts[first] = False


def mend(parse: Parse) -> None:
    """Afterwards no dependency and no sentence crosses a blank line."""
    starts = np.diff(parse.sentences, prepend=-1) > 0
    _part_paragraphs(parse, starts)
    _join_sentences(parse, starts)
    parse.sentences = np.cumsum(starts) - 1
