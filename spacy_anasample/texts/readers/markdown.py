"""The prose of Markdown, and the way to put replacements back into it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ...rewriting.replacements import Replacement, applied
from ..items import Markup, Text
from .html import html_prose, inline_code

# Without `text_join`, each piece of text stands in the source letter for letter.
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*(?:\r\n?|\n)(?=[\w#\"'-])(.*?[\r\n])(\1|\.\.\.)[ \t]*(?=[\r\n]|$)", re.DOTALL
)
_LINK_TARGET = re.compile(r"\](\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])?")
_BREAKS = {"softbreak": " ", "hardbreak": "\n"}


def _pieces(children: list[Token], source: str, done: int, end: int) -> Iterator[tuple[str, int]]:
    """Each piece of a block's prose, with its start in the source or -1."""
    for child in children:
        if child.type in ("link_close", "image"):
            done = (
                target.end()
                if child.markup != "autolink" and (target := _LINK_TARGET.search(source, done, end))
                else done
            )
            continue
        written = child.markup if child.type == "text_special" else child.content
        start = source.find(written, done, end) if written else -1
        done = start + len(written) if start >= 0 else done
        if child.type in ("text", "text_special"):
            yield child.content, start if child.type == "text" else -1
        elif child.type == "code_inline":
            yield inline_code(child.content), -1
        elif child.type in _BREAKS or child.content.lower().startswith("<br"):
            yield _BREAKS.get(child.type, "\n"), -1


def _end_of_front_matter(source: str) -> int:
    """Between two rules may stand prose. Only keys with their values are front matter."""
    import yaml

    if not (front := _FRONT_MATTER.match(source)):
        return 0
    try:
        is_data = front[1] == "+++" or isinstance(yaml.compose(front[2], yaml.SafeLoader), yaml.MappingNode)
    except (yaml.YAMLError, RecursionError):
        return 0
    return front.end() if is_data else 0


def markdown_prose(source: str) -> tuple[str, Markup]:
    """Blocks are paragraphs. Code and front matter are left out."""
    done = _end_of_front_matter(source)
    line_starts = [
        done,
        *(done + match.end() for match in re.finditer(r"\r\n|[\r\n]", source[done:])),
        len(source),
    ]
    parts: list[str] = []
    runs, length = [], 0
    for block in _PARSER.parse(source[done:]):
        pieces = [(html_prose(block.content), -1)] if block.type == "html_block" else []
        if block.type == "inline" and block.map:
            first, end = (line_starts[line] for line in block.map)
            pieces = list(_pieces(block.children or [], source, max(first, done), end))
        if not any(text.strip() for text, _ in pieces):
            continue
        for text, start in [("\n\n" * bool(parts), -1), *pieces]:
            if start >= 0:
                runs.append((length, start, len(text)))
                done = start + len(text)
            parts.append(text)
            length += len(text)
    return "".join(parts), Markup(source, runs)


def _fits_markup(replacement: Replacement, markup: Markup) -> bool:
    """Whether no markup stands inside the words to replace."""
    place = bisect_right(markup.runs, (replacement.start_char + 1,)) - 1
    start, _, length = markup.runs[place] if place >= 0 else (0, 0, 0)
    return replacement.end_char <= start + length


def sparing_markup(replacements: list[Replacement], text: Text) -> list[Replacement]:
    """Those of a text's replacements that leave its markup whole."""
    return [found for found in replacements if not text.markup or _fits_markup(found, text.markup)]


def rewritten_markdown(replacements: Iterable[Replacement], markup: Markup) -> str:
    """The source, with replacements of its prose that fit."""
    moved = []
    for start, end, text, entity in replacements:
        in_prose, in_source, _ = markup.runs[bisect_right(markup.runs, (start + 1,)) - 1]
        escaped = re.sub(r"[\\*_`\[\]<>|~]", r"\\\g<0>", text)
        moved.append(Replacement(start - in_prose + in_source, end - in_prose + in_source, escaped, entity))
    return applied(markup.source, moved)
