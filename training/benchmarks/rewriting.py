"""How often a replacement names the right entity, and how many of the referring pronouns are replaced.

python -m training.benchmarks.rewriting CORPORA '{"model": "accurate"}'        with these settings
python -m training.benchmarks.rewriting CORPORA '{"model": "accurate"}' 100    and 100 replacements to read
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc, Span, Token

from training.common import PIPELINE, records

FICTION = ("dialogue", "written-fiction", "novels", "stories", "written-scenes")
_THIRD_PERSON = re.compile(
    r"er|ihn|ihm|sie|ihnen|es|(sein|ihr|dies|jen)(e[mnrs]?)?|d(er|ie|en|em|essen|eren|enen)"
)


def _own_words(mention: Span) -> list[Token]:
    """The words that a label for the mention could stand on: its head, names, appositions and conjuncts."""
    root = mention.root
    words = [root, root.head] if root.dep_ in ("app", "pnc", "nk") else [root]
    words += [token for token in mention if token.head not in mention and token not in words]
    for word in words:
        parts = (child for child in word.children if child.dep_ in ("nk", "pnc", "app", "cd", "cj"))
        words += [part for part in parts if part not in words and (part in mention or part.dep_ == "app")]
    return [word for word in words if word.text[0].isupper() and word.pos_ not in ("DET", "ADP", "PRON")]


def _sources(mentions: Sequence[Span], text: str) -> list[Span]:
    """The mentions that a new text can come from: those that have most of their nouns in it."""

    def shared(mention: Span) -> int:
        nouns = (word for word in _own_words(mention) if word in mention)
        return sum(noun.text[: max(len(noun) - 2, 3)] in text for noun in nouns)  # whatever the ending

    most = max(map(shared, mentions), default=0)
    return [mention for mention in mentions if most and shared(mention) == most]


class Gold:
    """The labelled chains of a record, with mentions given by the first character of their head."""

    def __init__(self, record: dict[str, Any], doc: Doc) -> None:
        self._doc, self.unclear = doc, {start for start, _ in record["unclear"]}
        self._entities = doc._.anaphora_entities
        chains = dict(enumerate(record["chains"]))
        self._chain = {m["head"][0]: n for n, chain in chains.items() for m in chain if "last" not in m}
        # For a chain of several: each set of mentions that names all of them.
        self._members = defaultdict[int, list[list[int]]](list)
        for number, chain in chains.items():
            self._members[number] += [[m["head"][0], m["last"][0]] for m in chain if "last" in m]
        for group in record["groups"]:
            members = [member["head"][0] for member in group["members"]]
            self._members[self._entity(group["mention"]["head"][0])].append(members)

    def _entity(self, offset: int) -> int:
        return self._chain.get(offset, -1 - offset)  # a word in no chain is an entity of its own

    def referring_pronouns(self) -> set[int]:
        """The personal, possessive and demonstrative pronouns of the third person that a noun stands for."""
        labelled = [token for token in self._doc if token.idx in self._chain]
        nouns = {self._chain[token.idx] for token in labelled if token.tag_ in ("NN", "NE")}
        pronouns = [token for token in labelled if token.tag_ in ("PPER", "PPOSAT", "PDS")]
        capitals = (t for t in pronouns if t.is_title and t.i and t.nbor(-1).is_alpha)
        polite = {self._chain[token.idx] for token in capitals}
        return {
            token.idx
            for token in pronouns
            if _THIRD_PERSON.fullmatch(token.lower_)
            and (self._chain[token.idx] in nouns or self._members[self._chain[token.idx]])
            and not (token.is_title and self._chain[token.idx] in polite)
        }

    def is_right(self, start: int, end: int, text: str, entity_id: int) -> bool:
        """Whether the new text comes from a mention that is labelled as the replaced one's entity."""
        entity, replaced = self._entities[entity_id], self._doc.char_span(start, end, alignment_mode="expand")
        assert replaced is not None
        is_description = len(replaced) > 1 and replaced[0].tag_ != "PPOSAT"
        own = self._entity(replaced[-1].idx if is_description else start)
        members = [self._entities[number] for number in entity.members] or [entity]
        others = ([span for span in member.mentions if span.start != replaced.start] for member in members)
        sources = [source for mentions in others for source in _sources(mentions, text)]
        said = {self._entity(word.idx) for source in sources for word in _own_words(source)}
        if any(said.issuperset(map(self._entity, several)) for several in self._members[own]):
            return True
        has_conjuncts = any(token.dep_ == "cj" for source in sources for token in source)
        return own in said and not entity.members and not (has_conjuncts and entity.number == "plural")


def main(corpora: Path, config: dict[str, Any], to_read: int) -> None:
    """Print the figures for fiction and for other texts."""
    (nlp := spacy.load(PIPELINE)).add_pipe("anaphora_resolver", config=config)
    counts, samples = defaultdict[str, Counter[str]](Counter), []
    for path in sorted((corpora / "model-chains-test").glob("*.jsonl")):
        count = counts["fiction" if path.stem in FICTION else "other texts"]
        for record in records(path):
            doc = nlp(text := record["text"])
            gold = Gold(record, doc)
            judged = [new for new in doc._.anaphora_replacements if new[0] not in gold.unclear]
            referring = gold.referring_pronouns()
            count.update(made=len(judged), right=sum(gold.is_right(*new) for new in judged))
            count.update(referring=len(referring), replaced=sum(new[0] in referring for new in judged))
            samples += [
                f"{text[max(start - 60, 0) : start]}[{text[start:end]} > {new}]{text[end : end + 50]}"
                for start, end, new, _ in judged
            ]
    for sample in random.Random(0).sample(samples, to_read):
        print(*sample.split())
    for kind, count in counts.items():
        for part, whole in (("right", "made"), ("replaced", "referring")):
            print(f"{kind}: {count[part]} {part} of {count[whole]} {whole}, {count[part] / count[whole]:.3f}")


if __name__ == "__main__":
    _, folder, settings, *number = sys.argv
    main(Path(folder), json.loads(settings), int(number[0]) if number else 0)
