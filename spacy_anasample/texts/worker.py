"""Resolve and format a batch of texts, in whichever process or machine it is sent to."""

import gc
import threading
from dataclasses import dataclass
from itertools import islice

from spacy.language import Language

from ..pipelines import resolving_pipeline
from .cleaning import CleanText
from .formats import WRITERS
from .formats.result import Result
from .inputs import Problem, Text
from .pieces import PIECE_CHARACTERS, Joiner, cut

# spaCy never forgets a word. Loading the pipeline afresh after this many keeps memory flat.
MAX_NEW_STRINGS = 150_000


@dataclass(frozen=True)
class Settings:
    """All that a worker must know."""

    pipeline: str
    model: str
    threshold: float | None
    pronouns: tuple[str, ...] | None
    format: str


_LOCK = threading.Lock()
_LOADED: dict[tuple[object, ...], tuple[Language, int]] = {}


def pipeline_for(settings: Settings, run: str) -> Language:
    """Loaded once a run: a cluster's workers outlive runs, and a model folder may change between them."""
    key = (settings.pipeline, settings.model, settings.threshold, settings.pronouns, run)
    with _LOCK:
        if key not in _LOADED or len(_LOADED[key][0].vocab.strings) > _LOADED[key][1]:
            _LOADED.clear()
            gc.collect()
            pronouns = settings.pronouns and list(settings.pronouns)
            nlp = resolving_pipeline(
                settings.pipeline, model=settings.model, threshold=settings.threshold, pronouns=pronouns
            )
            nlp("Sie prüft ihren Aufbau.")  # an unfit pipeline ends the run, instead of failing on each text
            _LOADED[key] = nlp, len(nlp.vocab.strings) + MAX_NEW_STRINGS
        return _LOADED[key][0]


def resolve_texts(nlp: Language, texts: list[Text], with_words: bool = False) -> list[Result]:
    cleaned = [CleanText(text.text) for text in texts]
    pieces = [list(cut(clean.text, min(PIECE_CHARACTERS, nlp.max_length))) for clean in cleaned]
    parts = (clean.text[p.context : p.end] for clean, own in zip(cleaned, pieces, strict=True) for p in own)
    docs = nlp.pipe(parts, batch_size=1 if any(len(own) > 1 for own in pieces) else len(texts) or 1)
    results = []
    for text, clean, own in zip(texts, cleaned, pieces, strict=True):
        joiner = Joiner(Result(text.name, text.text, text.fields), with_words)
        for piece, doc in zip(own, islice(docs, len(own)), strict=True):
            joiner.add(doc, piece)
        results.append(joiner.finish().moved(clean.original_extent))
    return results


def _formatted(
    nlp: Language, settings: Settings, numbered: list[tuple[int, Text]]
) -> dict[int, str | Problem]:
    try:
        results = resolve_texts(nlp, [text for _, text in numbered], with_words=settings.format == "conllu")
        write = WRITERS[settings.format].document
        return {number: write(result, number) for (number, _), result in zip(numbered, results, strict=True)}
    except (
        Exception
    ) as error:  # one text must not cost the others; it is reported, and the exit status shows it
        if len(numbered) == 1:
            return {numbered[0][0]: Problem(f"{numbered[0][1].place}: could not be resolved ({error!r}).")}
        return {
            number: found for one in numbered for number, found in _formatted(nlp, settings, [one]).items()
        }


def process(settings: Settings, run: str, first: int, items: list[Text | Problem]) -> list[str | Problem]:
    """`first` is the number of the first item in the whole run."""
    numbered = [(number, item) for number, item in enumerate(items, first) if isinstance(item, Text)]
    done = _formatted(pipeline_for(settings, run), settings, numbered) if numbered else {}
    return [item if isinstance(item, Problem) else done[number] for number, item in enumerate(items, first)]
