"""A self-contained page with no script: chains in colour, and a link's details on hover or focus."""

from html import escape
from pathlib import Path

from ..result import PlainEntity, PlainLink, Result

STYLE = f"<style>{Path(__file__).with_name('page.css').read_text(encoding='utf-8')}</style>"
OPENING = f"""<!DOCTYPE html>
<html lang="de"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Resolved pronouns</title>{STYLE}</head><body><main class="anasample">
"""
CLOSING = "</main></body></html>\n"
GOLDEN_ANGLE = 137.5  # neighbouring chains get distant hues
RUNNERS_UP = 3


def _colour(entity: PlainEntity) -> str:
    return f'style="--hue:{round(200 + entity.id * GOLDEN_ANGLE) % 360}"'


def _name(entity: PlainEntity, result: Result) -> str:
    start, end = min(entity.mentions)
    members = " + ".join(result.entities[member].name or "?" for member in entity.members)
    return escape(entity.name or members or result.source.text[start:end])


def _tooltip(link: PlainLink) -> str:
    best, *others = (f"{escape(text)} ({score:.2f})" for text, score in link.candidates[: 1 + RUNNERS_UP])
    lines = [f"<b>{best}</b><i>{link.kind}; entity: {escape(link.entity)}</i>"]
    return f'<span role="tooltip">{"".join(lines + [f"<span>or {other}</span>" for other in others])}</span>'


def section(result: Result, number: int) -> str:
    """One text as a part of the page, with a list of its entities below it."""
    pieces = []
    for text, entity, link in result.segments():
        if entity is None:
            pieces.append(escape(text))
        else:
            title = f'title="{_name(entity, result)}"'
            attribute, details = ('tabindex="0"', _tooltip(link)) if link else (title, "")
            pieces.append(f"<mark {_colour(entity)} {attribute}>{escape(text)}{details}</mark>")
    listed = "".join(
        f"<li {_colour(entity)}>{_name(entity, result)} <small>×{len(entity.mentions)}</small></li>"
        for entity in sorted(result.entities, key=lambda entity: -len(entity.mentions))
    )
    name = result.source.name.encode("utf-8", "replace").decode()
    heading = f"<h2>{escape(name)}</h2>" if name else ""
    return f'<section>{heading}<p>{"".join(pieces)}</p><ul aria-label="Entities">{listed}</ul></section>\n'


class Page(str):
    """A whole page as a string. A notebook shows its content inline."""

    def _repr_html_(self) -> str:
        sections = self.removeprefix(OPENING).removesuffix(CLOSING)
        return f'{STYLE}<div class="anasample" lang="de">{sections}</div>'
