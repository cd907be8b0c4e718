"""The text with each pronoun's entity in brackets, or in the pronoun's place."""

import typer

from ...doc.links import BRACKETED_KINDS, bracketed
from ...rewriting.replacements import applied
from ...support.terminal import harmless
from ..readers.markdown import rewritten_markdown
from ..result import PlainLink, Result

COLOURS = ("cyan", "green", "magenta", "yellow", "bright_blue", "bright_red")


def _note(link: PlainLink | None) -> str:
    return bracketed(link.entity) if link and link.kind in BRACKETED_KINDS else ""


def _as_lines(text: str) -> str:
    return text if text.endswith("\n") else text + "\n"


def plain(result: Result, number: int) -> str:
    """The text with each pronoun's entity in brackets, for a file or a pipe."""
    return _as_lines("".join(segment + _note(link) for segment, _, link in result.segments()))


def rewritten(result: Result, number: int) -> str:
    """The text with its pronouns replaced. A record stays a record, and Markdown stays Markdown."""
    source, replacements = result.source, result.replacements or []
    if source.record:
        return source.record.with_text(applied(source.text, replacements))
    return _as_lines(
        rewritten_markdown(replacements, source.markup)
        if source.markup
        else applied(source.text, replacements)
    )


def coloured(result: Result, number: int) -> str:
    """The text with the same brackets and a colour for each entity, for a terminal."""
    pieces = [typer.style(f"\n{harmless(result.source.name)}\n", underline=True)] if number else []
    for segment, entity, link in result.segments():
        if entity is None:
            pieces.append(harmless(segment))
        else:
            pieces.append(
                typer.style(harmless(segment), fg=COLOURS[entity.id % len(COLOURS)], bold=bool(link))
            )
        if note := _note(link):
            pieces.append(typer.style(harmless(note), dim=True))
    return _as_lines("".join(pieces))
