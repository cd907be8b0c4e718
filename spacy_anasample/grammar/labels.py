"""Find the labels that say who speaks: `HANNE.`, `[09:14] Nele Brandt:`, `<v Anna>`, a mail's `Von:`."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from .agreement import first_name_gender
from .lexicon import is_human, lexicon
from .parse import Parse, tokens_where
from .persons import PERSON_OF_WORD
from .pronouns import is_polite
from .words import WORDS

# Titles, datelines and acronyms look the same, so a play needs a cast whose members speak again and again.
FEWEST_SPEAKERS, FEWEST_TURNS = 2, 2
# Of the turns, at least this share must have a person's label, and a first or second person in them.
LEAST_SHARE = 0.25
MAX_NAME_TOKENS, MAX_LABEL_TOKENS = 6, 40

_DATE = r"\d{1,4}[./-]\d{1,2}[./-]\d{1,4},? "
_TIME = rf"[\[(]?(?:{_DATE})?\d{{1,2}}:\d\d(?::\d\d)?(?:[.,]\d{{1,3}})?(?: Uhr)?[\])]?(?: [-–])? "
_WORD = r"[A-ZÄÖÜ][\w'’-]*"
_NAME = rf"(?:(?:Dr|Prof|[A-Z])\. )*{_WORD}(?: (?:von |und |aus |Dr\. )?{_WORD}){{0,3}}(?: \d{{1,2}})?"
_ASIDE = r"(?: [(\[][^)\]]{1,200}[)\]])?"
_LABELS = [
    re.compile(rf"(?P<time>{_TIME})(?P<name>[^\W\d][\w.'’ -]{{0,40}}?){_ASIDE}(?P<mark>:)(?= |$)"),
    re.compile(rf"(?P<name>{_NAME}){_ASIDE}(?: schrieb)?(?P<mark>[:.])(?= |$)"),
    re.compile(rf"Am .{{6,40}} schrieb (?P<name>{_NAME})(?: <\S+>)?(?P<mark>:)$"),
    re.compile(r"(?P<time><v[\w.]* )(?P<name>[^\W\d][\w.'’ -]{0,40})(?P<mark>>)"),
]
_CAPITALS = re.compile(r"(?![IVXLC]+$)[^\W\d][\w-]+")  # no Roman numeral


class Role(IntEnum):
    """What a label says of the text after it."""

    SPEAKER = 0
    SENDER = 1
    RECIPIENT = 2
    OTHER_HEADER = 3  # `Cc:`, `Betreff:`
    QUESTION = 4
    ANSWER = 5


_ROLES = {
    word: role
    for role, words in {
        Role.SENDER: "von from absender",
        Role.RECIPIENT: "an to empfänger",
        Role.OTHER_HEADER: "cc bcc kopie betreff subject datum date gesendet sent anlage anlagen anhang",
        Role.QUESTION: "frage",
        Role.ANSWER: "antwort",
    }.items()
    for word in words.split()
}


class Label(NamedTuple):
    """A label in tokens of the batch: it opens at `opening`, and what is said starts at `speech`."""

    opening: int
    first: int  # of the name, which is empty for `Frage:` or `Betreff:`
    end: int
    speech: int
    mark: str  # what closes it; empty where a direction follows with no brackets
    role: Role = Role.SPEAKER


def match_label(line: str) -> re.Match[str] | None:
    """What looks like a label at the start of a line, with the groups `name` and `mark`."""
    return next(filter(None, (pattern.match(line) for pattern in _LABELS)), None)


def _is_capitals(word: str) -> bool:
    return word.replace("ß", "").isupper() and bool(_CAPITALS.fullmatch(word))


@lru_cache(maxsize=10_000)
def _is_person(word: str) -> bool:
    return is_human(word.title()) or bool(first_name_gender(word.title()))


def _may_be_person(word: str) -> bool:
    """`Hanne`, `Wirt` and an unknown `Krawutschke` may, but not `Montag` or `Nein`."""
    is_unknown = not (lexicon().has(word.title()) or lexicon().has(word.lower()))
    return word[0].isalpha() and (is_unknown or _is_person(word))


def _in_capitals(parse: Parse) -> Iterator[Label]:
    """A play's speakers may also stand in running text, on a line of their own, or before a direction."""
    words, capitals = parse.words, set(filter(_is_capitals, set(parse.words)))
    if not capitals:
        return
    for first in tokens_where(words, capitals):
        before, end = parse.before(first), first + 1
        last = min(first + MAX_NAME_TOKENS, parse.offsets[parse.doc_of[first] + 1] - 1)
        opens_line = before < 0 or "\n" in words[first - 1]
        is_mid_sentence = words[before][-1].isalnum() or words[before] in (",", "(", "/")
        if end > last or (is_mid_sentence and not opens_line):
            continue
        while end < last and (words[end] in capitals or (words[end] == "," and words[end + 1] in capitals)):
            end += 1
        if words[end] in (".", ":"):
            yield Label(first, first, end, end + 1, words[end])
        elif words[end] == "(":
            yield Label(first, first, end, end, "(")
        else:
            yield Label(first, first, end, end, "\n" if "\n" in words[end] else "")


def _opening_lines(parse: Parse) -> Iterator[Label]:
    """The lines that open with what `match_label` finds."""
    for opening, line_end in parse.lines:
        end = min(line_end, opening + MAX_LABEL_TOKENS)
        if not (match := match_label(parse.text(opening, end))):
            continue
        starts = parse.characters[opening:end] - parse.characters[opening]
        first, last, speech = (opening + starts.searchsorted([*match.span("name"), match.end()])).tolist()
        role = _ROLES.get(match["name"].lower().rstrip(" 0123456789"), Role.SPEAKER)
        is_noun = parse.tags[last - 1][0] == "N" or first_name_gender(parse.words[last - 1])
        may_be_speaker = (
            role == Role.SPEAKER and is_noun and any(map(_may_be_person, parse.words[first:last]))
        )
        if first < last and (match["mark"] != "." or may_be_speaker):
            yield Label(opening, first, last, speech, match["mark"], role)


def _is_personal(parse: Parse, start: int, end: int) -> bool:
    return any(
        (parse.lower[token] in PERSON_OF_WORD or is_polite(parse, token)) and not parse.quotations[token]
        for token in range(start, end)
    )


def _cast(parse: Parse, found: list[Label]) -> list[Label]:
    """Those of one Doc's possible labels that are of a dialogue whose speakers come back."""
    names = [tuple(parse.lower[label.first : label.end]) for label in found]
    turns = Counter(name for name, label in zip(names, found, strict=True) if label.mark)
    if sum(count >= FEWEST_TURNS for count in turns.values()) < FEWEST_SPEAKERS:
        return []
    found = [label for name, label in zip(names, found, strict=True) if name in turns]
    ends = [*(label.opening for label in found[1:]), parse.offsets[parse.doc_of[found[0].first] + 1]]
    named = [any(map(_may_be_person, parse.words[label.first : label.end])) for label in found]
    personal = [_is_personal(parse, label.end, end) for label, end in zip(found, ends, strict=True)]
    if min(sum(named), sum(personal)) < LEAST_SHARE * len(found):
        return []
    return [
        label
        for label, is_named in zip(found, named, strict=True)
        if is_named or label.mark != ":" or turns[tuple(parse.lower[label.first : label.end])] > 1
    ]


def _without_cast(parse: Parse, found: list[Label]) -> list[Label]:
    """Where nobody comes back, a speaker needs a time stamp, or a person's name and talk of `ich` or `du`."""

    def is_named(label: Label) -> bool:
        return any(
            parse.entities[token] == "PER" or _is_person(parse.words[token]) or "_" in parse.words[token]
            for token in range(label.first, label.end)
        )

    named = [label for label in found if label.mark == ">" or (label.mark == ":" and is_named(label))]
    spoken = [
        label.opening < label.first or _is_personal(parse, label.speech, parse.line_end(label.speech))
        for label in named
    ]
    return named if sum(spoken) > LEAST_SHARE * len(named) else []


def _with_name_after(parse: Parse, label: Label) -> Label:
    """In `Von: Eva Lind <eva@example.org>`, the name follows the label."""
    first = end = label.speech
    if label.role in (Role.SENDER, Role.RECIPIENT):
        last = parse.line_end(label.opening)
        if first < last and parse.words[first] in WORDS["quotes"]:
            first = end = first + 1
        while end < min(last, first + MAX_NAME_TOKENS) and parse.words[end][0].isalpha():
            end += 1
    return label._replace(first=first, end=end)


def _of_doc(parse: Parse, in_capitals: list[Label], on_lines: list[Label]) -> list[Label]:
    roles = {label.role for label in on_lines}
    if Role.SENDER in roles and roles & {Role.RECIPIENT, Role.OTHER_HEADER}:
        wanted = {Role.SENDER, Role.RECIPIENT, Role.OTHER_HEADER}
    else:
        wanted = {Role.OTHER_HEADER} if Role.RECIPIENT in roles else set()
    fixed = [label for label in on_lines if label.role in wanted | {Role.QUESTION, Role.ANSWER}]
    named = [label for label in on_lines if label.role == Role.SPEAKER]
    in_capitals = [label for label in in_capitals if parse.lower[label.first] not in _ROLES]
    speakers = max(_cast(parse, named), _cast(parse, in_capitals), key=len) or _without_cast(parse, named)
    return sorted([*speakers, *(_with_name_after(parse, label) for label in fixed)])


def find_labels(parse: Parse) -> list[Label]:
    """The labels of a batch, in text order."""
    in_capitals, on_lines = (
        {doc: list(found) for doc, found in groupby(style(parse), lambda label: parse.doc_of[label.opening])}
        for style in (_in_capitals, _opening_lines)
    )
    return [
        label
        for doc in sorted({*in_capitals, *on_lines})
        for label in _of_doc(parse, in_capitals.get(doc, []), on_lines.get(doc, []))
    ]
