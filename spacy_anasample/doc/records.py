"""Turn a resolution into the records that `extensions` reads."""

from functools import cache
from itertools import pairwise
from typing import Any

from ..decoding.resolution import Resolution
from ..grammar.pronouns import KINDS
from .attributes import LINK, RECORD_VERSION, SAME, Place, checksum, record_key

Records = dict[Any, Any]


def records_by_doc(resolution: Resolution) -> list[Records]:
    m = resolution.markables
    parse = m.parse
    words, spaces, offsets = parse.raw_words, parse.spaces, parse.characters.tolist()
    records: list[Records] = [{} for _ in parse.docs]

    def place(start: int, end: int, origin: int) -> Place:
        text = words[end - 1]
        if end - start > 1:
            text = "".join([words[t] + " " * spaces[t] for t in range(start, end - 1)]) + text
        return offsets[start] - offsets[origin], len(text), checksum(text)

    @cache
    def in_batch(row: int) -> Place:
        start = m.phrases[row].start
        return offsets[start], *place(start, m.phrases[row].end, start)[1:]

    def phrase(row: int, origin: int) -> Place:
        first, length, check = in_batch(row)
        return first - offsets[origin], length, check

    def slot(name: str, token: int) -> tuple[Records, Any]:
        return records[parse.doc_of[token]], record_key(name, offsets[token])

    for link in resolution.links:
        row = link.anaphor
        token, head = m.phrases[row].head, m.phrases[link.antecedent].head
        target, key = slot(LINK, token)
        target[key] = (
            RECORD_VERSION,
            KINDS[m.kind[row]],
            link.score,
            place(token, token + 1, token),
            phrase(row, token),
            phrase(link.antecedent, token),
            place(head, head + 1, token),
            phrase(link.entity, token),
            phrase(link.closest, token),
            tuple((phrase(candidate, token), score) for candidate, score in link.candidates),
        )
    for chain in resolution.chains:
        if chain:
            for earlier, row in pairwise(row for row in chain if m.is_noun_phrase[row]):
                start = m.phrases[row].start
                target, key = slot(SAME, start)
                target[key] = (
                    *target.get(key, (RECORD_VERSION,)),
                    (phrase(row, start), phrase(earlier, start)),
                )
    return records
