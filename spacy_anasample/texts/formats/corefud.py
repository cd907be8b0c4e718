"""CoNLL-U with CorefUD's `Entity` brackets. Dependency labels are the pipeline's, not UD's."""

from collections import defaultdict

from .result import Result, Word


def _brackets(result: Result, number: int) -> dict[tuple[int, int], str]:
    """By sentence and word. CorefUD has no mentions across sentences."""
    places = [(s, w, word.extent) for s, words in enumerate(result.sentences) for w, word in enumerate(words)]
    starts, ends = ({extent[side]: (s, w) for s, w, extent in places} for side in (0, 1))
    mentions = [
        (starts[start], ends[end], f"d{number + 1}.e{entity}")
        for entity, chain in enumerate(result.chains, 1)
        for start, end in chain
        if start in starts and end in ends and starts[start][0] == ends[end][0]
    ]
    opening, single, closing = (defaultdict[tuple[int, int], str](str) for _ in range(3))
    for first, last, name in sorted(mentions, key=lambda mention: (mention[0], -mention[1][1])):
        words = result.sentences[first[0]][first[1] : last[1] + 1]
        head = next((i for i, word in enumerate(words, 1) if not first[1] < word.head <= last[1] + 1), 1)
        if first == last:
            single[first] += f"({name}--1)"
        else:
            opening[first] += f"({name}--{head}"
            closing[last] = f"{name})" + closing[last]
    return {
        place: closing[place] + opening[place] + single[place]
        if opening[place]
        else single[place] + closing[place]
        for place in {*opening, *single, *closing}
    }


def _row(number: int, word: Word, brackets: str | None) -> str:
    misc = [f"Entity={brackets}"] if brackets else []
    misc += [] if word.space_after else ["SpaceAfter=No"]
    misc.append("TokenRange={}:{}".format(*word.extent))
    dep = word.dep if word.head else "root"
    cells = (
        number,
        word.form,
        word.lemma,
        word.pos,
        word.tag,
        word.morph,
        word.head,
        dep,
        "",
        "|".join(misc),
    )
    return "\t".join(str(cell) or "_" for cell in cells)


def document(result: Result, number: int) -> str:
    """One text as a CoNLL-U document."""
    brackets = _brackets(result, number)
    name = " ".join(str(result.name).encode("utf-8", "replace").decode().split())
    lines = [f"# newdoc id = {name}", "# global.Entity = eid-etype-head-other"] if result.sentences else []
    for s, words in enumerate(result.sentences):
        text = "".join(word.form + " " * word.space_after for word in words).rstrip()
        lines += [f"# sent_id = d{number + 1}.s{s + 1}", f"# text = {text}"]
        lines += [*(_row(w + 1, word, brackets.get((s, w))) for w, word in enumerate(words)), ""]
    return "".join(line + "\n" for line in lines)
