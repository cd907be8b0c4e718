"""Make a person's name of each heading in a play, which the tagger takes for anything at all."""

import numpy as np

from ..agreement import first_name_gender
from ..headings import Heading, find_headings
from ..lexicon import is_human
from ..parse import Parse, read_morphology

_SMALL_WORDS = {
    **dict.fromkeys(["der", "die", "das", "des", "ein", "eine"], "ART"),
    **dict.fromkeys(["aus", "am", "im", "in", "hinter", "mit"], "APPR"),
    **dict.fromkeys(["alle", "beide", "andere", "einige", "mehrere"], "PIS"),
    "und": "KON",
    ",": "$,",
}


def _cut_loose(parse: Parse, first: int, end: int) -> None:
    """What hung on the heading becomes a tree of its own, under its verb if it has one."""
    outside = [c for t in range(first, end) for c in parse.children.get(t, ()) if not first <= c < end]
    for part in ([t for t in outside if t < first], [t for t in outside if t >= end]):
        root = min(part, key=lambda t: (parse.tags[t][0] != "V", parse.tags[t][0] == "$"), default=-1)
        for token in part:
            parse.attach(token, root, "ROOT" if token == root else parse.deps[token])
    for token in range(first, end):
        parse.attach(token, token, "ROOT")


def _as_name(parse: Parse, first: int, end: int) -> int:
    """Tag and join the words of a heading, and give their head."""
    for token in range(first, end):
        word = parse.words[token] = parse.lemmas[token] = parse.words[token].title()
        is_noun = is_human(word) and not first_name_gender(word)
        parse.tags[token] = _SMALL_WORDS.get(parse.lower[token], "NN" if is_noun else "NE")
        parse.entities[token] = "PER" if parse.tags[token][0] == "N" else ""
        parse.morphs[token] = read_morphology("Case=Nom")
    joints = [token for token in range(first + 1, end - 1) if parse.tags[token] in ("KON", "$,", "APPR")]
    heads = [stop - 1 for stop in [*joints, end]]
    for start, head in zip([first, *(joint + 1 for joint in joints)], heads, strict=True):
        for token in range(start, head):
            parse.attach(token, head, "pnc" if parse.tags[token][0] == "N" else "nk")
    for joint, before, head in zip(joints, heads, heads[1:], strict=False):
        is_preposition = parse.tags[joint] == "APPR"
        parse.attach(joint, before, "mnr" if is_preposition else "cd")
        parse.attach(head, joint, "nk" if is_preposition else "cj")
    return heads[0]


def _join_direction(parse: Parse, head: int, heading: Heading) -> None:
    """The speaker is the subject of a direction such as `HANNE (reicht ihr den Krug).`"""
    verb = parse.after(heading.end - 1)
    verb = parse.after(verb) if parse.word_at(verb) == "(" else verb
    if parse.tag_at(verb).endswith("FIN") and parse.words[verb].islower():
        if (subject := parse.child(verb, "sb")) >= 0:
            parse.deps[subject] = "oa"
        parse.attach(head, verb, "sb")


def mend(parse: Parse) -> None:
    """Each turn also becomes one paragraph, however the text was laid out."""
    if not (headings := find_headings(parse)):
        return
    parse.words = list(parse.words)
    sentences, paragraphs = (
        np.diff(numbers, prepend=-1) > 0 for numbers in (parse.sentences, parse.paragraphs)
    )
    for heading in headings:
        first, end, _ = heading
        _cut_loose(parse, first, end)
        _join_direction(parse, _as_name(parse, first, end), heading)
        speech = max(parse.after(end if parse.words[end] in ".:" else end - 1), end)
        paragraphs[first] = sentences[first] = True
        paragraphs[first + 1 : speech + 1] = sentences[first + 1 : speech + 1] = False
        parse.headings[first] = end
    parse.sentences, parse.paragraphs = sentences.cumsum() - 1, paragraphs.cumsum()
