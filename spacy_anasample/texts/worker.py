"""Resolve and format a batch of texts, in whichever process or machine it is sent to."""

import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from typing import NamedTuple, cast

from spacy.language import Language
from spacy.tokens import Doc

from ..component import AnaphoraResolver
from ..doc import pieces
from ..doc.cleaning import CleanText
from ..doc.store import REWRITE_THRESHOLD
from ..errors import AnasampleError
from ..grammar.parse import batches_of
from ..pipelines import FACTORY, load_pipeline, without_resolver
from .formats import WRITERS
from .items import Extent, Item, Problem, Sentence, Text
from .readers.markdown import sparing_markup
from .result import Move, Result, unmoved

# So much is resolved as one Doc, which is more than the longest novels.
PART_CHARACTERS = 3_000_000


@dataclass(frozen=True)
class Settings:
    """All that a worker must know."""

    pipeline: str
    model: str
    mentions: str
    threshold: float | None
    pronouns: tuple[str, ...] | None
    format: str
    rewrite: bool = False
    rewrite_threshold: float = REWRITE_THRESHOLD
    known: str = "[]"  # as JSON, which is quick to hash and to send with each batch


class Tools(NamedTuple):
    """The loaded parser and resolver. They stand apart, since the resolver reads a long text whole."""

    parser: Language
    resolver: AnaphoraResolver


# One batch at a time: spaCy's memory zones are not safe for threads.
_LOCK = threading.Lock()
_LOADED: dict[tuple[Settings, str], Tools] = {}


def _tools(settings: Settings, run: str) -> Tools:
    """Loaded once a run: a cluster's workers outlive runs, and a model folder may change between them."""
    if (settings, run) not in _LOADED:
        _LOADED.clear()
        parser, pronouns = without_resolver(load_pipeline(settings.pipeline)), settings.pronouns
        config = {
            key: getattr(settings, key) for key in ("model", "mentions", "threshold", "rewrite_threshold")
        }
        config |= {"pronouns": pronouns and list(pronouns), "known": json.loads(settings.known)}
        resolver = parser.create_pipe(FACTORY, config=config)
        resolver(parser("Sie prüft ihren Aufbau."))  # an unfit pipeline ends the run, not each text
        _LOADED[settings, run] = Tools(parser, cast(AnaphoraResolver, resolver))
    return _LOADED[settings, run]


def _given_tokens(parser: Language, text: str, sentences: list[Sentence]) -> Doc:
    """Parse the tokens and sentences of CoNLL-U as they are."""
    by_sentence = [list(dict.fromkeys(filter(None, (word.extent for word in s.words)))) for s in sentences]
    docs = []
    for _, bundle in groupby(filter(None, by_sentence), lambda s: min(s[0]) // pieces.PIECE_CHARACTERS):
        tokens = [
            (start, end, place == 0) for extents in bundle for place, (start, end) in enumerate(extents)
        ]
        words = [text[start:end] for start, end, _ in tokens]
        spaces = [text[end : end + 1] == " " for _, end, _ in tokens]
        docs.append(parser(Doc(parser.vocab, words, spaces, sent_starts=[first for _, _, first in tokens])))
    return Doc.from_docs(docs, ensure_whitespace=False) if docs else parser("")


def _way_back(clean: CleanText, offset: int) -> Move:
    def move(start: int, end: int) -> Extent:
        return clean.original_extent(offset + start, offset + end)

    return move


def _parsed(parser: Language, texts: list[Text]) -> tuple[Iterator[Doc], list[tuple[int, Move]]]:
    """Each part of each text, and for each the text's number and the way back to its characters."""
    given, parts = list[Doc](), list[str]()
    given_ways, ways = list[tuple[int, Move]](), list[tuple[int, Move]]()
    for number, text in enumerate(texts):
        if text.sentences is not None:
            given.append(_given_tokens(parser, text.text, text.sentences))
            given_ways.append((number, unmoved))
            continue
        clean = CleanText(text.text)
        for start, end in pieces.cut(clean.text, PART_CHARACTERS):
            parts.append(clean.text[start:end])
            ways.append((number, _way_back(clean, start)))
    return chain(given, pieces.parse_all(parser, parts)), given_ways + ways


def resolve_texts(
    tools: Tools, texts: list[Text], with_words: bool = False, rewrite: bool = False
) -> list[Result]:
    """Clean, parse and resolve texts, and give one result for each."""
    results = [Result(text, sentences=list(text.sentences or ())) for text in texts]
    docs, ways = _parsed(tools.parser, texts)
    resolved = (doc for batch in batches_of(docs) for doc in tools.resolver.pipe(batch))
    for doc, (number, move) in zip(resolved, ways, strict=True):
        results[number].add(doc, move, rewrite)
        if with_words and texts[number].sentences is None:
            results[number].add_sentences(doc, move)
    for result in results:
        if result.replacements:
            result.replacements = sparing_markup(result.replacements, result.source)
    return results


def _formatted(
    tools: Tools, settings: Settings, numbered: list[tuple[int, Text]]
) -> dict[int, str | Problem]:
    writer = WRITERS[settings.format]
    try:
        # Outside a memory zone, spaCy would never forget a word.
        with tools.parser.memory_zone():
            results = resolve_texts(
                tools, [text for _, text in numbered], writer.needs_words, settings.rewrite
            )
        return {
            number: writer.document(result, number)
            for (number, _), result in zip(numbered, results, strict=True)
        }
    except Exception as error:  # one text must not cost the others, so it is reported in its place
        if len(numbered) > 1:
            return {n: found for one in numbered for n, found in _formatted(tools, settings, [one]).items()}
        ((number, text),) = numbered
        cause = error if isinstance(error, AnasampleError) else f"could not be resolved ({error!r})."
        return {number: Problem(f"{text.place}: {cause}", text.name, text.fields)}


def process(settings: Settings, run: str, first: int, items: list[Item]) -> list[str | Problem]:
    """Resolve and format a batch, whose first item has the number `first` in the whole run."""
    numbered = [(number, item) for number, item in enumerate(items, first) if isinstance(item, Text)]
    with _LOCK:
        done = _formatted(_tools(settings, run), settings, numbered) if numbered else {}
    return [item if isinstance(item, Problem) else done[number] for number, item in enumerate(items, first)]
