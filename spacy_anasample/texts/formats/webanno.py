"""WebAnno TSV 3.3 with INCEpTION's built-in chain layer. `corpora/webanno.py` reads it back."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import accumulate, pairwise

from ...corpora.webanno import NO_ANTECEDENT
from ...errors import AnasampleError
from ..items import Extent
from ..result import Result

HEADER = (
    "#FORMAT=WebAnno TSV 3.3\n"
    "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink|referenceRelation|referenceType\n\n"
)
_CONTROLS = {"\t": r"\t", "\n": r"\n", "\r": r"\r", "\f": r"\f"}
_IN_TEXT, _IN_CELLS = r"[\\\t\r\f]", r"[][\\|_;*\t\n\r\f]|->"


def _escaped(text: str, marks: str) -> str:
    return re.sub(marks, lambda match: _CONTROLS.get(match[0], f"\\{match[0]}"), text)


def _tokens(result: Result) -> list[list[Extent]]:
    """By sentence. A token is cut where a mention starts or ends inside it."""
    text = result.source.text
    cuts = sorted({offset for entity in result.entities for extent in entity.mentions for offset in extent})
    sentences: list[list[Extent]] = []
    done = 0
    for sentence in result.sentences:
        sentences.append([])
        for start, end in filter(None, (word.extent for word in sentence.words)):
            if start >= done:
                sentences[-1] += pairwise(
                    [start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]
                )
                done = end
    sentences = list(filter(None, sentences))
    first, _ = sentences[0][0] if sentences else (len(text), 0)
    # A reader takes whatever stands before the first token for spaces.
    return [[(0, first)], *sentences] if text[:first].strip(" ") else sentences


def document(result: Result, number: int) -> str:
    """One text as a WebAnno file. A pronoun with no link is a chain of its own, of the type `none`."""
    if number:
        raise AnasampleError("WebAnno holds one text a file. Give this text a run of its own.")
    text, sentences = result.source.text, _tokens(result)
    units = [0, *accumulate(2 if character > "\uffff" else 1 for character in text)]  # of UTF-16
    starts = [start for tokens in sentences for start, _ in tokens]
    chains = [entity.mentions for entity in result.entities]
    in_chains = {extent for mentions in chains for extent in mentions}
    chains += [{extent: NO_ANTECEDENT} for extent in result.unlinked if extent not in in_chains]
    relations, types = defaultdict[int, list[str]](list), defaultdict[int, list[str]](list)
    # The mentions with no words, by the token that they stand at.
    empty: dict[int, list[tuple[int, str, str]]] = {}
    for chain, mentions in enumerate(chains, 1):
        for place, ((start, end), kind) in enumerate(mentions.items(), 1):
            if start == end:
                token = starts[max(bisect_right(starts, start) - 1, 0)]
                empty.setdefault(token, []).append((units[start], f"*->{chain}-{place}", f"*[{chain}]"))
            for token in starts[bisect_left(starts, start) : bisect_left(starts, end)]:
                relations[token].append(f"*->{chain}-{place}")
                types[token].append(f"{kind or '*'}[{chain}]")
    lines = [HEADER]
    for count, (tokens, following) in enumerate(pairwise([*sentences, [(len(text), 0)]]), 1):
        # What stands between two sentences goes with the first, so that the text comes back unchanged.
        (first, _), (stop, _) = tokens[0], following[0]
        if stop < len(text) and text[max(tokens[-1]) : stop] == " ":
            stop -= 1
        own = text[first:stop]
        lines += [f"#Text={_escaped(line, _IN_TEXT)}" for line in own.split("\n")]
        for place, (start, end) in enumerate(tokens, 1):
            cells = ["|".join(column[start]) or "_" for column in (relations, types)]
            word = _escaped(text[start:end], _IN_CELLS)
            lines.append("\t".join([f"{count}-{place}", f"{units[start]}-{units[end]}", word, *cells, ""]))
            for part, (offset, *labels) in enumerate(empty.get(start, ()), 1):
                lines.append("\t".join([f"{count}-{place}.{part}", f"{offset}-{offset}", "", *labels, ""]))
        lines.append("")
    if not sentences:
        lines.append("")
    return "\n".join(lines)
