"""A self-contained page with no script: chains in colour, and a link's details on hover or focus."""

from html import escape
from pathlib import Path

from .result import PlainLink, Result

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


def _tooltip(link: PlainLink) -> str:
    lines = [f"<b>{escape(link.antecedent.text)} ({link.score:.2f})</b>"]
    lines.append(f"<i>{link.kind}; entity: {escape(link.entity.text)}</i>")
    lines += [f"<span>or {escape(text)} ({score:.2f})</span>" for text, score in link.runners_up[:RUNNERS_UP]]
    return f'<span role="tooltip">{"".join(lines)}</span>'


def section(result: Result, number: int) -> str:
    """One text as a part of the page."""
    pieces = []
    for text, chain, link in result.segments():
        if chain is None:
            pieces.append(escape(text))
        else:
            focus, details = (' tabindex="0"', _tooltip(link)) if link else ("", "")
            hue = round(200 + chain * GOLDEN_ANGLE) % 360
            pieces.append(f'<mark style="--hue:{hue}"{focus}>{escape(text)}{details}</mark>')
    name = str(result.name).encode("utf-8", "replace").decode()
    title = f"<h2>{escape(name)}</h2>" if name else ""
    return f"<section>{title}<p>{''.join(pieces)}</p></section>\n"


class Page(str):
    """A whole page as a string. A notebook shows its content inline."""

    def _repr_html_(self) -> str:
        sections = self.removeprefix(OPENING).removesuffix(CLOSING)
        return f'{STYLE}<div class="anasample" lang="de">{sections}</div>'
