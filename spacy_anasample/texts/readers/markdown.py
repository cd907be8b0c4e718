"""The prose of Markdown, and the way to put replacements back into it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ...doc.markup import Verbatim, has_markup
from ...rewriting.replacements import Replacement, applied
from ..items import Markup, Text
from .html import html_prose, inline_code

# Without `text_join`, each piece of text stands in the source letter for letter.
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*(?:\r\n?|\n)(?=[\w#\"'-])(.*?[\r\n])(\1|\.\.\.)[ \t]*(?=[\r\n]|$)", re.DOTALL
)
_LINK_TARGET = re.compile(r"\](\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])?")
_CODE_TAG = re.compile(r"<(?P<closing>/?)(?:code|kbd|samp)\b")
_BREAKS = {"softbreak": " ", "hardbreak": "\n"}


def _pieces(children: list[Token], source: str, done: int, end: int) -> Iterator[tuple[str, int, int]]:
    """Each piece of a block's prose, with its start in the source or -1, and how far the source is read."""
    is_code = False
    for child in children:
        if child.type in ("link_close", "image"):
            target = _LINK_TARGET.search(source, done, end) if child.markup != "autolink" else None
            yield "", -1, (done := target.end() if target else done)
            continue
        written = child.markup if child.type == "text_special" else child.content
        start = source.find(written, done, end) if written else -1
        done = start + len(written) if start >= 0 else done
        if child.type == "html_inline" and (tag := _CODE_TAG.match(child.content)):
            is_code = not tag["closing"]
        elif child.type == "code_inline" or (is_code and child.type == "text"):
            yield inline_code(child.content), -1, done
        elif child.type in ("text", "text_special"):
            yield child.content, start if child.type == "text" else -1, done
        elif child.type in _BREAKS or child.content.lower().startswith("<br"):
            yield _BREAKS.get(child.type, "\n"), -1, done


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
    line_ends = re.finditer(r"\r\n|[\r\n]", source[done:])
    line_starts = [done, *(done + match.end() for match in line_ends), len(source)]
    parts: list[str] = []
    runs, length = [], 0
    for block in _PARSER.parse(source[done:]):
        pieces = [(html_prose(block.content), -1, done)] if block.type == "html_block" else []
        if block.type == "inline" and block.map:
            first, end = (line_starts[line] for line in block.map)
            pieces = list(_pieces(block.children or [], source, max(first, done), end))
        if not any(text.strip() for text, _, _ in pieces):
            continue
        # The cells of a row share their line, so each is looked for after the last.
        _, _, done = pieces[-1]
        for text, start, _ in [("\n\n" if parts else "", -1, done), *pieces]:
            if start >= 0:
                runs.append((length, start, len(text)))
            parts.append(text)
            length += len(text)
    return "".join(parts), Markup(source, runs)


def _in_source(replacement: Replacement, markup: Markup) -> Replacement | None:
    """A replacement of the prose as one of its source. None where markup stands inside its words."""
    start, end, text, entity = replacement
    place = bisect_right(markup.runs, (start + 1,)) - 1
    in_prose, in_source, length = markup.runs[place] if place >= 0 else (0, 0, 0)
    if end > in_prose + length:
        return None
    escaped = re.sub(r"[\\*_`\[\]<>|~]", r"\\\g<0>", text)
    return Replacement(start - in_prose + in_source, end - in_prose + in_source, escaped, entity)


def sparing_markup(replacements: list[Replacement], text: Text) -> list[Replacement]:
    """Those of a text's replacements that leave its code, links, headings and marks as they are."""
    if not (text.markup or has_markup(text.text)):
        return replacements
    verbatim = Verbatim(text.markup.source if text.markup else text.text)

    def is_harmless(replacement: Replacement) -> bool:
        moved = _in_source(replacement, text.markup) if text.markup else replacement
        return moved is not None and not verbatim.overlaps(moved.start_char, moved.end_char)

    return list(filter(is_harmless, replacements))


def rewritten_markdown(replacements: Iterable[Replacement], markup: Markup) -> str:
    """The source, with the replacements of its prose."""
    return applied(markup.source, filter(None, (_in_source(found, markup) for found in replacements)))
