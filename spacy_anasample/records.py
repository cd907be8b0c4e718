"""Turn a resolution into the records that `extensions` reads."""

from collections.abc import Collection
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from .decoding import Resolution
from .extensions import LINK, RECORD_VERSION, SAME, Place, checksum, record_key
from .grammar.pronouns import KINDS

Records = dict[Any, Any]


def records_by_doc(resolution: Resolution, kinds: Collection[str]) -> list[Records]:
    m = resolution.markables
    parse = m.parse
    pieces = [
        word + " " if space else word for word, space in zip(parse.raw_words, parse.spaces, strict=True)
    ]
    text, offsets = "".join(pieces), [0, *accumulate(map(len, pieces))]
    records: list[Records] = [{} for _ in parse.docs]

    def place(start: int, end: int, origin: int) -> Place:
        first, last = offsets[start], offsets[end - 1] + len(parse.raw_words[end - 1])
        return first - offsets[origin], last - first, checksum(text[first:last])

    @cache
    def in_batch(row: int) -> Place:
        return place(m.phrases[row].start, m.phrases[row].end, 0)

    def phrase(row: int, origin: int) -> Place:
        first, length, check = in_batch(row)
        return first - offsets[origin], length, check

    def slot(name: str, token: int) -> tuple[Records, Any]:
        doc = parse.doc_of[token]
        return records[doc], record_key(name, offsets[token] - offsets[parse.offsets[doc]])

    links = {link.anaphor: link for link in resolution.links if KINDS[m.kind[link.anaphor]] in kinds}
    for row, link in links.items():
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
        if any(row in links for row in chain):
            for earlier, row in pairwise(row for row in chain if m.is_noun_phrase[row]):
                start = m.phrases[row].start
                target, key = slot(SAME, start)
                target[key] = (
                    *target.get(key, (RECORD_VERSION,)),
                    (phrase(row, start), phrase(earlier, start)),
                )
    return records
