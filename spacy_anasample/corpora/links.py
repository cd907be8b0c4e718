"""Read JSONL records with links: what `resolve` writes, and what people correct or write by hand."""

import re
from typing import Any

from spacy.tokens import Doc

from ..errors import AnasampleError
from ..grammar.clauses import Clauses
from ..grammar.phrases import Phrase, given_phrase, parsed_phrases
from ..grammar.pronouns import FORMS, PRONOUNS
from ..grammar.repairs import repaired_parse
from ..support.partition import connected
from .conversion import Conversion
from .gold import NON_REFERRING, Mention, annotate
from .offsets import Extent, cuts_a_word

Link = dict[str, Any]


def _quoted(key: str, words: str, occurrence: int | None, text: str) -> Extent:
    matches = re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text) if words.strip() else ()
    found = [match.span() for match in matches]
    if occurrence is None and len(found) == 1:
        return found[0]
    if occurrence is None or not 1 <= occurrence <= len(found):
        raise AnasampleError(
            f'"{key}": the text has {words[:40]!r} {len(found)} times. '
            f'Give one as {{"text": ..., "occurrence": 1}}.'
        )
    return found[occurrence - 1]


def extent_of(key: str, given: Any, text: str) -> Extent:
    """The offsets that a record means: given as such, or as quoted words with their occurrence."""
    match given:
        case [int(start), int(end)] if 0 <= start < end <= len(text) and text[start:end].strip():
            return start, end
        case {"text": str(words), "occurrence": int(occurrence)} | [str(words), int(occurrence)]:
            return _quoted(key, words, occurrence, text)
        case str(words) | {"text": str(words)} if isinstance(given, str) or len(given) == 1:
            return _quoted(key, words, None, text)
    raise AnasampleError(
        f'"{key}": {str(given)[:80]} is not [start, end] of a word in the {len(text)} characters.'
    )


def _checked_link(link: Any, text: str) -> Link:
    if not isinstance(link, dict) or not link.get("pronoun") or "antecedent" not in link:
        raise AnasampleError('each link needs "pronoun" and "antecedent", which may be null.')
    extents = {
        k: extent_of(k, link[k], text) for k in ("pronoun", "antecedent", "head") if link.get(k) is not None
    }
    for key, (start, end) in extents.items():
        is_ragged = (
            key == "pronoun"
            and link.get("kind", "personal") in PRONOUNS
            and (not text[end - 1].isalnum() or text[start] in " .,")
        )
        if cuts_a_word(text, (start, end)) or is_ragged:
            raise AnasampleError(
                f'"{key}": {[start, end]} is {text[start:end][:40]!r}, not a whole word. Was the text '
                "changed after labelling? Offsets count characters, not bytes."
            )
    if "head" in extents and "antecedent" in extents:
        (start, end), (first, last) = extents["antecedent"], extents["head"]
        if not start <= first < last <= end:
            raise _stale_head(text[first:last], text[start:end])
    return link | extents


def _stale_head(head: str, antecedent: str) -> AnasampleError:
    return AnasampleError(f'"head" {head[:40]!r} does not fit {antecedent[:60]!r}. Delete it.')


def checked_links(record: dict[str, Any]) -> list[Link]:
    """A record's links with their offsets. Each pronoun under `unlinked` is a link to nothing."""
    links, unlinked, text = record.get("links"), record.get("unlinked") or [], record["text"]
    if not isinstance(links, list) or not isinstance(unlinked, list):
        raise AnasampleError('expected a list under "links" or "chains". A corpus needs labels.')
    found = [
        _checked_link(link, text)
        for link in [*links, *({"pronoun": p, "antecedent": None} for p in unlinked)]
    ]
    linked = {link["pronoun"] for link in found if link["antecedent"]}
    for link in found:
        if not link["antecedent"] and link["pronoun"] in linked:
            start, end = link["pronoun"]
            raise AnasampleError(
                f'{text[start:end]!r} at {[start, end]} is both linked and null or "unlinked". Delete one.'
            )
    return found


class _Locator:
    """Finds the mentions of a record's links in its parse."""

    def __init__(self, doc: Doc) -> None:
        self._doc, self._clauses = doc, Clauses(repaired_parse([doc]))
        phrases = list(parsed_phrases(self._clauses, 0, len(doc)))
        self._parsed: dict[tuple[int, bool], Phrase] = {
            (t, bool(p.conjuncts)): p for p in phrases for t in p.core
        }
        self._extents = {(phrase.start, phrase.end) for phrase in phrases}

    def tokens(self, extent: Extent) -> Mention:
        span = self._doc.char_span(*extent, alignment_mode="expand")
        assert span is not None
        return Mention(span.start, span.end)

    def anaphor(self, link: Link) -> Mention:
        """The mention of a link's anaphor. The link of a name or a noun stands on its head."""
        found = self.tokens(link["pronoun"])
        token, is_pronoun = self._doc[found.start], link.get("kind", "personal") in PRONOUNS
        is_verb = token.tag_.startswith("V") and token.lower_ not in FORMS
        if is_pronoun and is_verb and found.end == token.i + 1:
            raise AnasampleError(f'"pronoun": {list(link["pronoun"])} is the verb {token.text[:40]!r}.')
        phrase = self._parsed.get((found.start, False))
        return Mention(phrase.start, phrase.end) if phrase and not is_pronoun else found

    def antecedent(self, link: Link) -> Mention:
        """The mention of a link's antecedent. Where the parse has another head, its phrase stands in."""
        span = self.tokens(link["antecedent"])
        if link.get("head") is None:
            return span
        head = self.tokens(link["head"]).end - 1
        phrase = given_phrase(self._clauses, span.start, span.end, False)
        is_coordination = bool(link.get("coordination", phrase.conjuncts))
        if head in phrase.core and is_coordination == bool(phrase.conjuncts):
            return span
        own = self._parsed.get((head, is_coordination)) or self._parsed.get((head, False))
        # A link with a score is one that we wrote, and whose antecedent someone has changed since.
        if "score" in link and own and head not in phrase.core and (span.start, span.end) in self._extents:
            raise _stale_head(self._doc[head].text, self._doc[span.start : span.end].text)
        return Mention(own.start, own.end) if own else Mention(head, head + 1)


def annotate_links(doc: Doc, links: list[Link], conversion: Conversion, **about: Any) -> Doc:
    """Make a parsed Doc a gold Doc, in which whatever has no link is unlabelled."""
    locator, mentions, edges = _Locator(doc), [], []
    for link in links:
        if doc[locator.tokens(link["pronoun"]).start].idx != min(link["pronoun"]):
            conversion.skipped["links whose pronoun starts inside a token"] += 1
        elif link["antecedent"] is None:
            mentions.append(locator.anaphor(link)._replace(label=NON_REFERRING))
        else:
            edges.append((locator.anaphor(link), locator.antecedent(link)))
            mentions += edges[-1]
    return annotate(doc, mentions, connected(edges), complete=False, coverage="partial", **about)
