"""What still points out of a chunk after rewriting."""

from collections.abc import Iterator

from spacy.tokens import Span

from ..doc.entities import NOUN_KINDS
from ..doc.store import UNLINKED, read
from ..grammar.pronouns import ADVERBS, ES
from .context import context_of
from .plans import KINDS, has_name
from .replacements import get_replacements

_TO_PLACES = frozenset({"dort", "dorthin", "dorther"})
_TO_STATEMENTS = ADVERBS | {"dies", "das", "deshalb", "deswegen", "daher", "damals"}


def _mentions(chunk: Span) -> Iterator[Span]:
    """The pronouns whose entity has no noun in the chunk, and the descriptions whose name it lacks."""
    context = context_of(chunk.doc)
    mentions, outlines = context.mentions_in(chunk), context.index.outlines
    named = {replacement.entity_id for replacement in get_replacements(chunk)}
    named.update(number for _, number, kind in mentions if kind == "name")
    described = named | {number for _, number, kind in mentions if kind in NOUN_KINDS}
    for (start, end), number, kind in mentions:
        members = outlines[number].members
        if number in named or (members and described.issuperset(members)):
            continue
        is_description = kind == "definite" and has_name(outlines[number])
        is_pronoun = kind in (*KINDS, "adverb") or (kind == "speaker" and outlines[number].nouns)
        if is_description or (is_pronoun and number not in described):
            yield chunk.doc[start : min(end, chunk.end)]


def _loose_words(chunk: Span) -> Iterator[Span]:
    """Pronouns with no link, and each `dort` or `dies` with no place or clause before it in the chunk."""
    doc, known = chunk.doc, context_of(chunk.doc).index.by_mention
    has_place = has_clause = has_verb = False
    for token in chunk:
        is_pronoun = token.lower_ not in ES and token.tag_ in ("PPER", "PPOSAT", "PDS")
        # `darauf, dass` points ahead.
        points_back = token.tag_ != "ART" and not any(child.dep_ == "re" for child in token.children)
        if (token.i, token.i + 1) not in known and (
            (is_pronoun and read(doc, UNLINKED, token.idx))
            or (token.lower_ in _TO_PLACES and not has_place)
            or (token.lower_ in _TO_STATEMENTS and points_back and not has_clause)
        ):
            yield doc[token.i : token.i + 1]
        has_place = has_place or token.ent_type_ == "LOC" or token.lower_ in ("in", "im", "ins", "am", "auf")
        has_verb = has_verb or token.tag_.startswith("V")
        has_clause = has_clause or (has_verb and token.tag_ in ("$.", "$,", "KON"))


def get_unresolved(chunk: Span) -> list[Span]:
    """`span._.anaphora_unresolved`."""
    return sorted([*_mentions(chunk), *_loose_words(chunk)], key=lambda span: span.start)
