"""CoNLL-U with CorefUD's `Entity` brackets. Input in CoNLL-U keeps all but its coreference."""

from collections import defaultdict

from ...corpora.heads import NOMINAL_TAGS, head_place
from ..items import Sentence, Word, encodable
from ..result import Result

_DECLARATION = "# global.Entity = eid-etype-head-other"
_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=")

Place = tuple[int, int]  # sentence and row


def _head(words: list[Word]) -> int:
    """The place, from 1, of a mention's head among its words."""
    rows = [word.cells for word in words if "-" not in word.cells[0]]
    numbers = {number for number, *_ in rows}
    outside = [head not in numbers and "." not in number for number, *_, head, _, _, _ in rows]
    return 1 + head_place(outside, [tag in NOMINAL_TAGS for _, _, _, tag, *_ in rows])


def _coreference(result: Result, number: int) -> dict[Place, list[str]]:
    """What to add to the last column. CorefUD has no mentions across sentences."""
    starts, ends = dict[int, Place](), dict[int, Place]()
    for s, sentence in enumerate(result.sentences):
        for w, (cells, extent) in enumerate(sentence.words):
            if extent and cells[0].isdecimal():
                starts.setdefault(min(extent), (s, w))
                ends[max(extent)] = s, w
    mentions = []
    for entity in result.entities:
        for start, end in entity.mentions:
            if start in starts and end in ends:
                (s, first), (last_sentence, last) = starts[start], ends[end]
                if s == last_sentence:
                    mentions.append((s, first, -last, entity.id))  # the longer one sorts first
    opening, single, closing = (defaultdict[Place, str](str) for _ in range(3))
    names, added = {n: f"d{number + 1}.e{n + 1}" for *_, n in mentions}, defaultdict[Place, list[str]](list)
    unseen = {entity.id: entity.members for entity in result.entities}
    for s, first, minus_last, entity_id in sorted(mentions):
        name, last = names[entity_id], -minus_last
        if first == last:
            single[s, first] += f"({name}--1)"
        else:
            opening[s, first] += f"({name}--{_head(result.sentences[s].words[first : last + 1])}"
            closing[s, last] = f"{name})" + closing[s, last]
        members = [f"{names[member]}<{name}" for member in unseen.pop(entity_id, ()) if member in names]
        if len(members) > 1:
            added[s, first] = [f"SplitAnte={','.join(members)}"]
    for at in {*opening, *single, *closing}:
        brackets = closing[at] + opening[at] + single[at] if opening[at] else single[at] + closing[at]
        added[at].insert(0, f"Entity={brackets}")
    return added


def _comments(result: Result, sentence: Sentence, number: int, place: int) -> list[str]:
    if result.source.sentences is None:
        name = " ".join(encodable(result.source.name).split())
        text = "".join(
            form if "SpaceAfter=No" in misc else f"{form} " for (_, form, *_, misc), _ in sentence.words
        )
        comments = [f"# sent_id = d{number + 1}.s{place + 1}", f"# text = {text.rstrip()}"]
        return comments if place else [f"# newdoc id = {name}", _DECLARATION, *comments]
    comments = [line for line in sentence.comments if not line.startswith("# global.Entity")]
    if not place:
        after_newdoc = next((n for n, line in enumerate(comments, 1) if line.startswith("# newdoc")), 0)
        comments.insert(after_newdoc, _DECLARATION)
    return comments


def document(result: Result, number: int) -> str:
    """One text as a CoNLL-U document."""
    added, lines = _coreference(result, number), []
    for s, sentence in enumerate(result.sentences):
        lines += _comments(result, sentence, number, s)
        for w, ((*columns, misc), _) in enumerate(sentence.words):
            kept = [item for item in misc.split("|") if item != "_" and not item.startswith(_COREFERENCE)]
            lines.append("\t".join([*columns, "|".join([*added.get((s, w), ()), *kept]) or "_"]))
        lines.append("")
    return "".join(line + "\n" for line in lines)
