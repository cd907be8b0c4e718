"""Part what the parser joined over a blank line, and join what it parted at a bracket."""

import numpy as np

from ...support.arrays import Array, run_starts
from ..parse import MAX_CLIMB, Parse, tokens_where
from ..words import WORDS

MAX_BRACKET_TOKENS = 60
_NOUN_TAGS = ("NN", "NE")
_PARTS_OF_PHRASES = ("nk", "pnc", "app", "ag", "par", "cj")


def _part_paragraphs(parse: Parse, starts: Array) -> None:
    """In `Das Leben ¶ Goethe wurde geboren`, `Goethe` takes over the role that the heading was given."""
    heads, paragraphs = np.array(parse.heads, dtype=np.int64), parse.paragraphs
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


def _join_over_brackets(parse: Parse, starts: Array) -> None:
    """In `Rosa Kamm (* 1899 in Gera) war die Tochter`, the parser loses the verb's subject."""
    for closing in tokens_where(parse.words, {")"}):
        verb = parse.after(closing)
        if not (
            parse.tag_at(verb).endswith("FIN") and parse.heads[verb] == verb and parse.words[verb].islower()
        ):
            continue
        earlier = range(closing, max(closing - MAX_BRACKET_TOKENS, parse.offsets[parse.doc_of[closing]]), -1)
        noun = next((token - 1 for token in earlier if parse.words[token] == "("), verb)
        for _ in range(MAX_CLIMB):
            noun = parse.heads[noun]
        if (
            noun < closing
            and parse.tags[noun] in _NOUN_TAGS
            and parse.paragraphs[noun] == parse.paragraphs[verb]
        ):
            if (subject := parse.child(verb, "sb")) >= 0:
                parse.deps[subject] = "pd" if parse.lemmas[verb] in WORDS["copulas"] else "oa"
            parse.attach(noun, verb, "sb")
            starts[noun + 1 : verb + 1] = False


def mend(parse: Parse) -> None:
    """Correct the ends of sentences, so that no dependency and no sentence crosses a blank line."""
    starts = np.diff(parse.sentences, prepend=-1) > 0
    _part_paragraphs(parse, starts)
    _join_over_brackets(parse, starts)
    parse.sentences = np.cumsum(starts) - 1
