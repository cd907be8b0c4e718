"""`anasample convert`."""

from collections import Counter
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.tokens import Doc, DocBin

from ..corpora import gold
from ..corpora.conversion import Conversion
from ..corpora.reading import FORMATS, corpus_files, read_paths
from ..corpora.splitting import PARTS, assign_parts, read_shares
from ..errors import AnasampleError
from ..grammar.forms import Form
from ..grammar.markables import Markables
from ..grammar.pronouns import PRONOUNS
from ..pipelines import DEFAULT_PIPELINE
from ..support.files import check_output, whole_or_nothing
from ..support.progress import showing_progress
from .options import Corpora, Pipeline, print_table

# Writing a DocBin copies each attribute several times, so unused ones cost much memory.
ATTRIBUTES = ["ORTH", "LEMMA", "TAG", "POS", "MORPH", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE"]


class SyntaxSource(StrEnum):
    """Where the parse of a treebank comes from."""

    GOLD = "gold"
    PREDICTED = "predicted"


def _counts(doc: Doc) -> dict[str, int]:
    forms = Markables([doc], gold.MARKABLES).form
    labels = Counter(span.label_ for span in doc.spans[gold.MARKABLES])
    chains, about = gold.clusters(doc), gold.about(doc)
    return {
        "documents": 1,
        "  with gold syntax": about["syntax"] == "gold",
        "  with no gold syntax, parsed": about["syntax"] != "gold",
        "tokens": len(doc),
        "markables": labels.total(),
        "  taken from the parse, as the corpus does not mark all": labels[gold.FROM_PARSE],
        **{f"{kind} pronouns": int((forms == Form[kind.upper()]).sum()) for kind in PRONOUNS},
        "marked as non-referring": labels[gold.NON_REFERRING],
        "marked as inherent reflexives": labels[gold.INHERENT_REFLEXIVE],
        "chains": len(chains),
        "links": sum(len(chain) - 1 for chain in chains),
    }


def _divide(converted: DocBin, parts: list[str]) -> list[DocBin]:
    bins = {part: DocBin(ATTRIBUTES) for part in PARTS}
    for doc, part in zip(converted.get_docs(spacy.blank("de").vocab), parts, strict=True):
        bins[part].add(doc)
    return list(bins.values())


def convert(
    corpora: Corpora,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .spacy file to write.")],
    corpus_format: Annotated[
        str | None, typer.Option("--format", help=f"One of {', '.join(FORMATS)}.", show_default="by content")
    ] = None,
    syntax: Annotated[
        SyntaxSource, typer.Option(help="`predicted` parses even a treebank.")
    ] = SyntaxSource.GOLD,
    split: Annotated[
        str | None,
        typer.Option(help="Write NAME.train.spacy, .dev and .test: shares such as 80,10,10, or `tueba`."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the split.")] = 0,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """Convert corpora to a .spacy file of gold Docs."""
    shares = read_shares(split) if split else None
    targets = [output.with_name(f"{output.stem}.{part}.spacy") for part in PARTS] if split else [output]
    for target in targets:
        if target.is_dir():
            raise AnasampleError(f"{target} is a folder. Give --output the name of a .spacy file.")
        if target.exists():
            check_output(
                target, [file for path in corpora for file, _ in corpus_files(path, None, Conversion())]
            )
    conversion = Conversion(pipeline, predict_syntax=syntax == SyntaxSource.PREDICTED)
    converted, sources, counts = DocBin(ATTRIBUTES), [], Counter[str]()
    with showing_progress():
        for doc in read_paths(corpora, conversion, corpus_format):
            converted.add(doc)
            sources.append(gold.about(doc)["source"])
            counts.update({name: int(count) for name, count in _counts(doc).items()})
    if not sources:
        raise AnasampleError(f"{', '.join(map(str, corpora))}: the corpus has no documents.")
    bins = _divide(converted, assign_parts(sources, shares, seed)) if split else [converted]
    with ExitStack() as writing:
        for target, docs in zip(targets, bins, strict=True):
            docs.to_disk(writing.enter_context(whole_or_nothing(target)))

    files = ", ".join(f"{count} {name}" for name, count in conversion.formats.items())
    print_table(f"Files read: {files}", [], counts.items())
    for title, found in (("Relations in the files", conversion.relations), ("Skipped", conversion.skipped)):
        if found:
            print_table(title, [], sorted(found.items()))
    for target, docs in zip(targets, bins, strict=True):
        typer.echo(f"Wrote {len(docs):,} documents to {target}")
