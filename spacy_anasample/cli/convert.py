"""`anasample convert`: turn annotated corpora into gold Docs, or into an output format."""

from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from enum import StrEnum
from itertools import compress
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
from ..grammar.known import Known
from ..grammar.markables import Markables
from ..grammar.pronouns import PRONOUNS
from ..pipelines import DEFAULT_PIPELINE
from ..support.files import check_output, check_regular, check_unchanged, whole_or_nothing
from ..support.progress import showing_progress
from ..support.terminal import harmless
from ..texts.formats import BY_SUFFIX, WRITERS
from ..texts.gold_results import jsonl_line, left_out, resolved_result, result_of
from ..texts.inputs import KIND_BY_SUFFIX
from ..texts.known import read_known
from .options import Corpora, Force, Format, KnownFile, Level, Pipeline, print_table

# Writing a DocBin copies each attribute several times, so unused ones cost much memory.
ATTRIBUTES = ["ORTH", "LEMMA", "TAG", "POS", "MORPH", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE"]
_BY_SUFFIX = {".spacy": "spacy", ".txt": "text", **BY_SUFFIX}
# These keep the corpus's mentions as they are. The others need their kinds, labels and speakers.
_CORPUS_FORMATS = ("conllu", "marked", "webanno")
# A name such as `data.v1` gets gold Docs, but these promise something else.
_OTHER_SUFFIXES = {
    *KIND_BY_SUFFIX,
    *".conll .export .negra .mmax .xmi .ann .xls .xlsx .ods .doc .odt .rtf .pdf .parquet .gz .zip".split(),
}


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


def _targets(output: Path, given: Format | None, is_split: bool) -> tuple[list[Path], str]:
    """The files to write, and their format."""
    if output.is_dir() or not output.name:
        raise AnasampleError(f"{output} is a folder. Give --output the name of a file, such as corpus.spacy.")
    has_suffix = output.suffix.lower() in _BY_SUFFIX
    if not has_suffix and output.suffix.lower() in _OTHER_SUFFIXES:
        raise AnasampleError(
            f"convert writes no {output.suffix} file. End --output in one of {', '.join(_BY_SUFFIX)}."
        )
    stem, suffix = (output.stem, output.suffix) if has_suffix else (output.name, "" if given else ".spacy")
    targets = [output.with_name(f"{stem}.{part}{suffix}") for part in PARTS] if is_split else [output]
    return targets, given.value if given else _BY_SUFFIX[suffix.lower()]


def _document(doc: Doc, number: int, name: str, known: Known | None) -> str:
    if name == "jsonl":
        return jsonl_line(doc)
    result = result_of(doc) if name in _CORPUS_FORMATS else resolved_result(doc, known, name == "rewritten")
    separator = "\n" if name == "rewritten" and number else ""
    return separator + WRITERS[name].document(result, number)


def _write(docs: Iterable[Doc], name: str, path: Path, known: Known | None) -> None:
    if name == "spacy":
        DocBin(ATTRIBUTES, docs=docs).to_disk(path)
        return
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.write(WRITERS[name].opening)
        stream.writelines(_document(doc, number, name, known) for number, doc in enumerate(docs))
        stream.write(WRITERS[name].closing)


def convert(
    corpora: Corpora,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="The file to write: .spacy, or any that `resolve` writes."),
    ],
    force: Force = False,
    output_format: Annotated[
        Format | None, typer.Option("--to", help="What to write.", show_default="by --output")
    ] = None,
    corpus_format: Annotated[
        str | None,
        typer.Option("--format", help=f"What to read: {', '.join(FORMATS)}.", show_default="by content"),
    ] = None,
    syntax: Annotated[
        SyntaxSource, typer.Option(help="`predicted` parses even a treebank.")
    ] = SyntaxSource.GOLD,
    split: Annotated[
        str | None,
        typer.Option(help="Write NAME.train.spacy, .dev and .test: shares such as 80,10,10, or `tueba`."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the split.")] = 0,
    level: Level = None,
    known: KnownFile = None,
    pipeline: Pipeline = DEFAULT_PIPELINE,
) -> None:
    """Convert corpora to gold Docs, or to the format that the suffix of --output names."""
    shares = read_shares(split) if split else None
    targets, name = _targets(output, output_format, bool(split))
    names = Known(read_known(known)) if known else None
    for target in filter(Path.exists, targets):
        check_output(target, [file for path in corpora for file, _ in corpus_files(path, None, Conversion())])
        check_output(target, [known] if known else [])
        check_regular(target)
    conversion = Conversion(pipeline, syntax == SyntaxSource.PREDICTED, level)
    converted, sources, counts = DocBin(ATTRIBUTES), [], Counter[str]()
    with showing_progress():
        for doc in read_paths(corpora, conversion, corpus_format):
            converted.add(doc)
            conversion.skipped += left_out(doc, name)
            sources.append(gold.about(doc)["source"])
            counts.update({name: int(count) for name, count in _counts(doc).items()})
    if not sources:
        raise AnasampleError(f"{', '.join(map(str, corpora))}: the corpus has no documents.")
    parts = assign_parts(sources, shares, seed) if split else [PARTS[0]] * len(sources)
    with ExitStack() as writing:
        for target, part in zip(targets, PARTS, strict=False):
            draft = writing.enter_context(whole_or_nothing(target))
            if name == "spacy" and not split:
                converted.to_disk(draft)
            else:
                docs = converted.get_docs(spacy.blank("de").vocab)
                _write(compress(docs, (own == part for own in parts)), name, draft, names)
            if not force:
                check_unchanged(target, draft)

    files = ", ".join(f"{count} {name}" for name, count in conversion.formats.items())
    print_table(f"Files read: {files}", [], counts.items())
    for title, found in (("Relations in the files", conversion.relations), ("Skipped", conversion.skipped)):
        if found:
            print_table(title, [], sorted(found.items()))
    for target, part in zip(targets, PARTS, strict=False):
        typer.echo(harmless(f"Wrote {parts.count(part):,} documents to {target}"))
