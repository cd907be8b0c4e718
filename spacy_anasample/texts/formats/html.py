"""A self-contained page with no script: the main entities and the headings on top, and then the text."""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from zlib import crc32

from ...grammar.words import WORDS
from ..items import Extent, encodable
from ..result import PlainEntity, PlainLink, Result

MOST_LISTED, RUNNERS_UP = 30, 3
# For the first entities of the list. Light enough for black text, and far apart in hue or lightness.
COLOURS = "#8ecbff #ffb066 #9be58c #ff9fcb #ffe94d #c6a8ff #5fe0d0 #d9bd9c #ff8a80 #c9d46a".split()
_HEADING = re.compile(r"\w[^\n]{0,78}[\w)]|[IVXLC\d]{1,6}\.?")


def _style() -> str:
    """The class `e0` marks what belongs to the first entity of the list, and its button has the value 0."""
    rules = [Path(__file__).with_name("page.css").read_text(encoding="utf-8")]
    rules += [
        f".anasample .e{rank} {{ --colour: {colour}; --chosen: {colour}; }}"
        for rank, colour in enumerate(COLOURS)
    ]
    for rank in range(MOST_LISTED):
        chosen = f'.anasample section:has(> form [value="{rank}"]:checked)'
        rules.append(f"{chosen} mark.e{rank} {{ background: var(--chosen); }}")
        rules.append(f"{chosen} p.e{rank}-in {{ display: block; color: inherit; }}")
    return "<style>{}</style>".format("\n".join(rules))


STYLE = _style()
OPENING = f"""<!DOCTYPE html>
<html lang="de"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Who is who</title>{STYLE}</head><body><main class="anasample">
"""
CLOSING = "</main></body></html>\n"


def _main_entities(result: Result) -> list[PlainEntity]:
    """The most mentioned of those with a label, people first."""
    labelled = sorted((e for e in result.entities if e.label), key=lambda entity: -len(entity.mentions))
    return sorted(labelled[:MOST_LISTED], key=lambda entity: entity.type != "person")


def _legend(listed: list[PlainEntity]) -> str:
    buttons = "".join(
        f'<label class="e{rank}"><input type="radio" name="entity" value="{rank}">'
        f"{escape(entity.label or '')} <small>{len(entity.mentions)}</small></label>"
        for rank, entity in enumerate(listed)
    )
    return (
        '<form aria-label="Entities"><label lang="en"><input type="radio" name="entity" checked>All</label>'
        f'{buttons}<label lang="en"><input type="checkbox">Only its paragraphs</label></form>'
    )


def _tooltip(link: PlainLink, label: str) -> str:
    best, *others = (f"{escape(text)} ({score:.2f})" for text, score in link.candidates[: 1 + RUNNERS_UP])
    lines = [f"<b>{best}</b><i>{link.kind}; entity: {label}</i>"]
    return f'<span role="tooltip">{"".join(lines + [f"<span>or {other}</span>" for other in others])}</span>'


def _paragraphs(result: Result, ranks: dict[int, int]) -> Iterator[tuple[Extent, str, set[int]]]:
    """Each paragraph's extent, its HTML, and the ranks of the listed entities that occur or speak in it."""
    source, paragraphs = result.source.text, result.paragraphs()
    speakers = {
        quotation.span[0]: result.entities[quotation.speaker]
        for quotation in result.quotations
        if quotation.speaker is not None and source[quotation.span[0]] in WORDS["quotes"]
    }
    segments = result.segments(cuts=[*speakers, *(offset for extent in paragraphs for offset in extent)])
    offset = 0

    def attribute(entity: PlainEntity) -> str:
        if entity.id not in ranks:
            return ""
        present.add(ranks[entity.id])
        return f' class="e{ranks[entity.id]}"'

    for start, end in paragraphs:
        pieces, present = [], set[int]()
        while offset < end:
            text, entity, link = next(segments)
            if (speaker := speakers.get(offset)) and speaker.label:
                pieces.append(f'<cite{attribute(speaker)} data-speaker="{escape(speaker.label)}"></cite>')
            if offset >= start and entity:
                label = escape(entity.label or "no name")
                focus, tooltip = ('tabindex="0"', _tooltip(link, label)) if link else (f'title="{label}"', "")
                pieces.append(f"<mark{attribute(entity)} {focus}>{escape(text)}{tooltip}</mark>")
            elif offset >= start:
                pieces.append(escape(text))
            offset += len(text)
        yield (start, end), "".join(pieces), present


def _is_heading(paragraph: str, following: str) -> bool:
    """A short line with no closing mark, above prose. The items of a list have none below them."""
    is_short = bool(_HEADING.fullmatch(paragraph)) and ": " not in paragraph and not paragraph[0].islower()
    return is_short and bool(following) and not _HEADING.fullmatch(following)


def section(result: Result, number: int) -> str:
    """One text as a part of the page."""
    listed, source = _main_entities(result), result.source.text
    paragraphs = list(_paragraphs(result, {entity.id: rank for rank, entity in enumerate(listed)}))
    texts = [source[start:end] for (start, end), _, _ in paragraphs]
    # A notebook shows several pages in one, so the text's number alone would not do.
    prefix = f"t{number}-{crc32(source.encode('utf-8', 'replace')):x}"
    contents, blocks = list[str](), []
    for (_, content, present), text, following in zip(paragraphs, texts, [*texts[1:], ""], strict=False):
        if _is_heading(text, following):
            anchor = f"{prefix}-{len(contents)}"
            contents.append(f'<li><a href="#{anchor}">{escape(text)}</a></li>')
            blocks.append(f'<h3 id="{anchor}">{content}</h3>')
        else:
            blocks.append(f'<p class="{" ".join(f"e{rank}-in" for rank in sorted(present))}">{content}</p>')
    name = encodable(result.source.name)
    top = [
        f"<h2>{escape(name)}</h2>" if name else "",
        _legend(listed) if listed else "",
        f'<nav aria-label="Contents"><ol>{"".join(contents)}</ol></nav>' if len(contents) > 1 else "",
    ]
    return "<section>{}</section>\n".format("\n".join([*top, *blocks]))


class Page(str):
    """A whole page as a string. A notebook shows its content inline."""

    def _repr_html_(self) -> str:
        sections = self.removeprefix(OPENING).removesuffix(CLOSING)
        return f'{STYLE}<div class="anasample" lang="de">{sections}</div>'
