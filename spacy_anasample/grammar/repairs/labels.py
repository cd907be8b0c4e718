"""Make a person's name of each speaker's label, which the tagger takes for anything at all."""

import numpy as np

from ..agreement import first_name_gender
from ..labels import Label, Role, find_labels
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
    """What hung on the label becomes a tree of its own, under its verb if it has one."""
    outside = [c for t in range(first, end) for c in parse.children.get(t, ()) if not first <= c < end]
    for part in ([t for t in outside if t < first], [t for t in outside if t >= end]):
        root = min(part, key=lambda t: (parse.tags[t][0] != "V", parse.tags[t][0] == "$"), default=-1)
        for token in part:
            parse.attach(token, root, "ROOT" if token == root else parse.deps[token])
    for token in range(first, end):
        parse.attach(token, token, "ROOT")


def _as_name(parse: Parse, first: int, end: int) -> int:
    """Tag and join the words of a name, and give their head."""
    for token in range(first, end):
        word = parse.words[token] = parse.lemmas[token] = parse.words[token].title()
        is_noun = is_human(word) and not first_name_gender(word)
        parse.tags[token] = _SMALL_WORDS.get(parse.lower[token], "NN" if is_noun else "NE")
        parse.entities[token] = "PER" if parse.tags[token][0] == "N" else ""
        parse.morphs[token] = read_morphology("Case=Nom")
    joints = [token for token in range(first + 1, end - 1) if parse.tags[token] in ("KON", "$,", "APPR")]
    heads = []
    for start, stop in zip([first, *(joint + 1 for joint in joints)], [*joints, end], strict=True):
        is_numbered = stop - start > 1 and parse.words[stop - 1].isdecimal()  # Sprecher 2
        heads.append(stop - 2 if is_numbered else stop - 1)
        for token in range(start, stop):
            if token != heads[-1]:
                parse.attach(token, heads[-1], "pnc" if parse.tags[token][0] == "N" else "nk")
    for joint, before, head in zip(joints, heads, heads[1:], strict=False):
        is_preposition = parse.tags[joint] == "APPR"
        parse.attach(joint, before, "mnr" if is_preposition else "cd")
        parse.attach(head, joint, "nk" if is_preposition else "cj")
    return heads[0]


def _join_direction(parse: Parse, head: int, label: Label) -> None:
    """The speaker is the subject of a direction such as `HANNE (reicht ihr den Krug).`"""
    verb = parse.after(label.end - 1)
    verb = parse.after(verb) if parse.word_at(verb) == "(" else verb
    if parse.tag_at(verb).endswith("FIN") and parse.words[verb].islower():
        if (subject := parse.child(verb, "sb")) >= 0:
            parse.deps[subject] = "oa"
        parse.attach(head, verb, "sb")


def _mend_label(parse: Parse, label: Label) -> None:
    _cut_loose(parse, label.opening, label.end)
    for token in range(label.opening, label.first):  # a time stamp or `Von` names nobody
        parse.tags[token], parse.entities[token] = "$(", ""
    if label.first < label.end:
        head = _as_name(parse, label.first, label.end)
        parse.label_names[label.first] = label.end
        if (
            label.role == Role.SPEAKER
            and label.opening == label.first
            and parse.word_at(label.end) != "schrieb"
        ):
            _join_direction(parse, head, label)


def mend(parse: Parse) -> None:
    """Find the labels and tag their names. Each turn becomes one paragraph, whatever its layout."""
    parse.labels = find_labels(parse)
    if not parse.labels:
        return
    parse.words = list(parse.words)
    sentences, paragraphs = (
        np.diff(numbers, prepend=-1) > 0 for numbers in (parse.sentences, parse.paragraphs)
    )
    for label in parse.labels:
        _mend_label(parse, label)
        opening, last = label.opening, label.end - 1
        if label.role in (Role.SPEAKER, Role.QUESTION, Role.ANSWER):
            mark = label.end if label.speech == label.end + 1 else last
            last = max(parse.after(mark), last)
        paragraphs[opening] = sentences[opening] = True
        paragraphs[opening + 1 : last + 1] = sentences[opening + 1 : last + 1] = False
    parse.sentences, parse.paragraphs = sentences.cumsum() - 1, paragraphs.cumsum()
