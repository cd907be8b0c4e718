"""The text with each pronoun's entity in brackets."""

import re

import typer

from ...doc.attributes import BRACKETED_KINDS, bracketed
from .result import PlainLink, Result

COLOURS = ("cyan", "green", "magenta", "yellow", "bright_blue", "bright_red")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """A terminal would obey control characters."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def _note(link: PlainLink | None) -> str:
    return bracketed(link.entity.text) if link and link.kind in BRACKETED_KINDS else ""


def plain(result: Result, number: int) -> str:
    """For a file or a pipe."""
    text = "".join(segment + _note(link) for segment, _, link in result.segments())
    return text if text.endswith("\n") else text + "\n"


def coloured(result: Result, number: int) -> str:
    """For a terminal, with a colour for each chain."""
    pieces = [typer.style(f"\n{harmless(str(result.name))}\n", underline=True)] if number else []
    for segment, chain, link in result.segments():
        if chain is None:
            pieces.append(harmless(segment))
        else:
            pieces.append(typer.style(harmless(segment), fg=COLOURS[chain % len(COLOURS)], bold=bool(link)))
        if note := _note(link):
            pieces.append(typer.style(harmless(note), dim=True))
    return "".join(pieces).removesuffix("\n") + "\n"
