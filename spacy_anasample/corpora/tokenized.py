"""A document as the token-based formats give it, and its way to a gold Doc."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import spacy
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..grammar.clauses import PREPOSITION_TAGS
from ..grammar.parse import check_annotation
from .conversion import Conversion
from .gold import Mention, annotate

_CLOSING = frozenset(", . ! ? ; : ) ] ... … 's ’s".split())
_OPENING = frozenset("( [ „ ‚ ``".split())
_QUOTE_PARTNERS = {'"': '"', "„": "“", "»": "«", "«": "»", "``": "''", "“": "”", "‚": "‘"}
_UNIVERSAL_TAGS = {
    tag: universal
    for universal, tags in {
        "NOUN": "NN",
        "PROPN": "NE",
        "ADJ": "ADJA ADJD",
        "ADV": "ADV PROAV PWAV",
        "ADP": "APPR APPRART APPO APZR PTKVZ KOKOM",
        "DET": "ART PPOSAT PDAT PIAT PIDAT PRELAT PWAT",
        "PRON": "PPER PRF PRELS PDS PIS PWS PPOSS",
        "NUM": "CARD",
        "CCONJ": "KON",
        "SCONJ": "KOUS KOUI",
        "PART": "PTKZU PTKNEG PTKA PTKANT",
        "VERB": "VVFIN VVINF VVIZU VVPP VVIMP",
        "AUX": "VAFIN VAINF VAPP VAIMP VMFIN VMINF VMPP",
        "PUNCT": "$. $, $(",
    }.items()
    for tag in tags.split()
}


@dataclass
class Syntax:
    """Gold syntax in the labels of spaCy's German pipelines."""

    tags: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    deps: list[str] = field(default_factory=list)
    morphs: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    entities: list[str] | None = None
    has_gaps: bool = False  # the pipeline fills in missing morphology and lemmas


@dataclass
class TokenizedText:
    """Words with their coreference, and with syntax where the corpus has it."""

    name: str
    words: list[str] = field(default_factory=list)
    sentence_starts: list[int] = field(default_factory=list)
    spaces: list[bool] | None = None
    syntax: Syntax | None = None
    mentions: list[Mention] = field(default_factory=list)
    chains: list[list[Mention]] = field(default_factory=list)
    relations: list[Any] = field(default_factory=list)
    marks_singletons: bool = False
    source: str | None = None
    # Of CorefUD: each word's parent and whether it is nominal, and the head that each mention names.
    tree: list[tuple[int, bool]] = field(default_factory=list)
    heads: dict[Mention, int] = field(default_factory=dict)

    def set_chains(self, chains: list[list[Mention]]) -> None:
        """Set the chains and the mentions, for formats in which a singleton is a chain of one."""
        self.chains = chains
        self.mentions += [mention for chain in chains for mention in chain]
        self.marks_singletons = sum(len(chain) == 1 for chain in chains) > len(chains) / 2


def spaces_as_typed(words: list[str]) -> list[bool]:
    """Whether a space would follow each word in running text."""
    spaces, awaited = [True] * len(words), ""
    for index, word in enumerate(words):
        following = words[index + 1] if index + 1 < len(words) else "."
        introduced = index > 0 and words[index - 1] == ":"
        closes = word in _CLOSING or (word == awaited and not introduced)
        if word in _QUOTE_PARTNERS and following in (",", "."):
            closes = True
        if closes and index:
            spaces[index - 1] = False
            awaited = awaited if word in _CLOSING else ""
        elif word in _OPENING or word in _QUOTE_PARTNERS:
            spaces[index] = False
            awaited = _QUOTE_PARTNERS.get(word, awaited)
    spaces[-1] = False
    return spaces


@cache
def _german_vocab() -> Vocab:
    return spacy.blank("de").vocab


def _parsed(text: TokenizedText, spaces: list[bool], conversion: Conversion) -> Doc:
    starts = set(text.sentence_starts)
    flags: list[bool | int | None] = [index in starts or index == 0 for index in range(len(text.words))]
    doc = conversion.nlp(Doc(conversion.nlp.vocab, text.words, spaces, sent_starts=flags if starts else None))
    check_annotation(doc)
    return doc


def _with_gold_syntax(text: TokenizedText, syntax: Syntax, spaces: list[bool], conversion: Conversion) -> Doc:
    morphs, lemmas, entities = syntax.morphs, syntax.lemmas, syntax.entities
    if syntax.has_gaps:
        parsed = _parsed(text, spaces, conversion)
        morphs = [morph or str(token.morph) for morph, token in zip(morphs, parsed, strict=True)]
        lemmas = [lemma or token.lemma_ for lemma, token in zip(lemmas, parsed, strict=True)]
        entities = [f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type else "O" for token in parsed]
    return Doc(
        _german_vocab(),
        text.words,
        spaces,
        tags=syntax.tags,
        pos=[_UNIVERSAL_TAGS.get(tag, "X") for tag in syntax.tags],
        heads=syntax.heads,
        deps=syntax.deps,
        morphs=morphs,
        lemmas=lemmas,
        ents=entities,
    )


def gold_doc(text: TokenizedText, conversion: Conversion) -> Doc:
    """The gold Doc, parsed by the pipeline where the corpus has no syntax."""
    spaces = text.spaces or spaces_as_typed(text.words)
    if text.syntax is None or conversion.predict_syntax:
        doc, syntax = _parsed(text, spaces, conversion), "predicted"
    else:
        doc, syntax = _with_gold_syntax(text, text.syntax, spaces, conversion), "gold"

    def without_preposition(mention: Mention) -> Mention:
        is_pp = mention.end - mention.start > 1 and doc[mention.start].tag_ in PREPOSITION_TAGS
        return mention._replace(start=mention.start + 1) if is_pp else mention

    heads = [(*without_preposition(mention)[:2], head) for mention, head in text.heads.items()]
    return annotate(
        doc,
        map(without_preposition, text.mentions),
        [map(without_preposition, chain) for chain in text.chains],
        complete=text.marks_singletons,
        id=text.name,
        source=text.source or text.name,
        syntax=syntax,
        coverage="full",
        text="detokenized",
        headline_ends=[
            start - 1 for start in text.sentence_starts if start and text.words[start - 1][-1].isalnum()
        ],
        relations=text.relations,
        **({"tree": text.tree, "heads": heads} if text.tree else {}),
    )


def gold_docs(texts: Iterable[TokenizedText], conversion: Conversion) -> Iterator[Doc]:
    """The gold Docs of the texts that have words. The others are counted as skipped."""
    for text in texts:
        if text.words:
            yield gold_doc(text, conversion)
        else:
            conversion.skipped["documents with no words"] += 1
