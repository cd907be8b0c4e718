"""Read spaCy's `.spacy` files, as `anasample convert` writes them."""

from collections.abc import Callable, Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import bad_file
from ..grammar.parse import check_annotation
from ..support.streams import open_bytes
from .conversion import Conversion
from .gold import FORMAT_VERSION, MARKABLES, Mention, about, annotate, clusters

Parser = tuple[Vocab, Callable[[Doc], Doc]]


def read(path: Path, conversion: Conversion) -> Iterator[Doc]:
    """The gold Docs of a file."""
    with open_bytes(path) as stream:
        content = stream.read()
    try:
        stored = DocBin().from_bytes(content)
    except (ValueError, KeyError, TypeError) as error:
        raise bad_file(path, "the .spacy file is cut off or damaged. Convert the corpus again.") from error
    for number, doc in enumerate(stored.get_docs(spacy.blank("de").vocab), 1):
        if about(doc).get("format_version", 0) > FORMAT_VERSION:
            raise bad_file(path, "written by a newer spacy-anasample. Upgrade to read it.")
        if MARKABLES not in doc.spans and not clusters(doc):
            raise bad_file(
                path, f"Doc {number} has neither spans[{MARKABLES!r}] nor spans['gold_clusters_1']."
            )
        yield usable(
            doc,
            f"{path.name}:{number}",
            lambda: (conversion.nlp.vocab, conversion.nlp),
            conversion.predict_syntax,
        )


def usable(doc: Doc, name: str, parser: Callable[[], Parser], predict_syntax: bool = False) -> Doc:
    """Give a gold Doc what it lacks: a parse, or the markables beside its clusters."""
    is_parsed = all(doc.has_annotation(attribute) for attribute in ("DEP", "TAG"))
    if not is_parsed or (predict_syntax and about(doc).get("syntax") == "gold"):
        doc = _parsed_again(doc, *parser())
    return doc if "format_version" in about(doc) else _completed(doc, name)


def _parsed_again(doc: Doc, vocab: Vocab, parse: Callable[[Doc], Doc]) -> Doc:
    words, spaces = [token.text for token in doc], [bool(token.whitespace_) for token in doc]
    starts = [token.is_sent_start for token in doc]
    # The pipeline's vectors come with its vocabulary.
    parsed = parse(Doc(vocab, words=words, spaces=spaces, sent_starts=list(starts)))
    check_annotation(parsed)
    for group in doc.spans.values():
        for span in group:
            parsed.vocab.strings.add(span.label_)
    parsed.spans.from_bytes(doc.spans.to_bytes())
    about(parsed)["syntax"] = "predicted"
    return parsed


def _completed(doc: Doc, name: str) -> Doc:
    """A Doc that a user made, with clusters and perhaps some markables."""
    chains = [[Mention(span.start, span.end, span.label_) for span in group] for group in clusters(doc)]
    mentions = [Mention(span.start, span.end, span.label_) for span in doc.spans.get(MARKABLES, [])]
    for key in [key for key in doc.spans if key.startswith("gold_")]:
        del doc.spans[key]
    mentions += [mention for chain in chains for mention in chain]
    return annotate(
        doc, mentions, chains, complete=False, id=name, source=name, syntax="predicted", coverage="full"
    )
