"""Divide a text into turns: the stretches that each have one speaker."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ..support.arrays import Array
from .labels import Label, Role
from .parse import Parse
from .persons import PERSON_OF_WORD
from .pronouns import is_mid_sentence
from .quotations import Quoted
from .words import WORDS

_ENDS_OF_SPEECH = tuple(".!?…–-,:;")


class TurnKind(IntEnum):
    """How a turn is marked."""

    NARRATION = 0  # the narrator's or the writer's own text
    QUOTATION = 1
    LABELLED = 2  # a line of a chat, a speech in a play
    MAIL = 3
    QUESTION = 4
    ANSWER = 5


_KINDS = {
    Role.SPEAKER: TurnKind.LABELLED,
    Role.SENDER: TurnKind.MAIL,
    Role.QUESTION: TurnKind.QUESTION,
    Role.ANSWER: TurnKind.ANSWER,
}


class Turn(NamedTuple):
    """A turn in tokens of the batch. It may hold others, as narration holds quotations."""

    start: int
    end: int
    kind: TurnKind
    speaker: int = -1  # the first token of the name in its label
    addressee: int = -1  # the same for a mail's one recipient


def verb_after(parse: Parse, end: int) -> int:
    """The verb that reports the quotation which ends before a token, as in `„Nein“, sagte Eva`. Else -1."""
    verb = parse.after(end - 1)
    is_set_off = parse.word_at(verb) in ("?", "!", ",", "–") or parse.words[end - 2].endswith(_ENDS_OF_SPEECH)
    for marks in (("?", "!"), (",",), ("–",)):
        verb = parse.after(verb) if parse.word_at(verb) in marks else verb
    if verb < 0 or not parse.words[verb].islower() or parse.paragraphs[verb] != parse.paragraphs[end - 1]:
        return -1
    # The tagger takes many a `flüsterte` for an adjective.
    looks_like_past = parse.tags[verb].startswith("ADJ") and parse.lower[verb].endswith("te")
    is_verb = parse.tags[verb][0] == "V" or looks_like_past
    subject = parse.after(verb)
    has_speaker = parse.word_at(subject) in ("er", "sie", "ich") or parse.tag_at(subject) == "NE"
    is_set_off = is_set_off or (has_speaker and parse.lemmas[verb] not in WORDS["verbs_of_titles"])
    is_reporting = parse.lemmas[verb] in WORDS["speech_verbs"]
    return verb if is_reporting or (is_set_off and (is_verb or parse.lower[verb] == "so")) else -1


def _is_speech(parse: Parse, quoted: Quoted) -> bool:
    """Whether marks hold what someone says, and no title or borrowed word."""
    start, end = quoted
    before, inside = parse.before(start), range(start + 1, end - 1)
    has_verb = any(parse.tags[token].endswith(("FIN", "IMP")) for token in inside)
    is_sentence = parse.words[end - 2].endswith(_ENDS_OF_SPEECH)
    if not is_mid_sentence(parse, start):
        after = parse.after(end - 1)
        runs_on = after >= 0 and parse.words[after].islower() and parse.tags[after] != "KON"
        is_whole = has_verb or parse.word_at(before) == ":" or parse.word_at(after) in (".", "–")
        return is_sentence or verb_after(parse, end) >= 0 or (is_whole and not runs_on)
    if parse.words[before] == ",":
        return has_verb or is_sentence or parse.words[min(start + 1, end - 1)].islower()
    is_title = parse.tags[before][0] == "N" or parse.tags[before] in ("APPR", "APPRART", "ART", "ADJA")
    if is_title and parse.words[min(start + 1, end - 1)][0].isupper():
        return False
    return has_verb or any(parse.lower[token] in PERSON_OF_WORD for token in inside)


def _mail(parse: Parse, sender: Label, following: list[Label], end: int) -> Turn:
    """A mail's text starts below its header."""
    start, addressee = parse.line_end(sender.opening), -1
    for label in following:
        if label.opening > start + 1:
            break
        start = parse.line_end(label.opening)
        is_alone = {";", ",", "und"}.isdisjoint(parse.words[label.speech : start])
        if label.role == Role.RECIPIENT and label.first < label.end and is_alone:
            addressee = label.first
    return Turn(start, end, TurnKind.MAIL, sender.first if sender.first < sender.end else -1, addressee)


def _labelled(parse: Parse, labels: list[Label], doc_end: int) -> Iterator[Turn]:
    """Each turn of one Doc reaches to the next. A lone label, as in a headline, has only its line."""
    opening = [number for number, label in enumerate(labels) if label.role in _KINDS]
    for number, following in pairwise([*opening, len(labels)]):
        label = labels[number]
        end = labels[following].opening if following < len(labels) else doc_end
        if label.role == Role.SENDER:
            yield _mail(parse, label, labels[number + 1 : following], end)
            continue
        if len(opening) == 1 and parse.line_end(label.opening) > label.speech:
            end = parse.line_end(label.opening)
        yield Turn(label.speech, end, _KINDS[label.role], label.first if label.role == Role.SPEAKER else -1)


def _without_outer_space(parse: Parse, turn: Turn) -> Turn:
    start, end = turn.start, turn.end
    while start < end and parse.is_space[start]:
        start += 1
    while start < end and parse.is_space[end - 1]:
        end -= 1
    return turn._replace(start=start, end=end)


def find_turns(parse: Parse) -> tuple[list[Turn], Array]:
    """The turns of a batch, each before those that it holds, and the number of each token's innermost."""
    spoken = [Turn(*quoted, TurnKind.QUOTATION) for quoted in parse.quoted if _is_speech(parse, quoted)]
    for doc, labels in groupby(parse.labels, lambda label: parse.doc_of[label.opening]):
        spoken += _labelled(parse, list(labels), parse.offsets[doc + 1])
    turns = [Turn(*ends, TurnKind.NARRATION) for ends in pairwise(parse.offsets)]
    turns += [_without_outer_space(parse, turn) for turn in spoken]
    turns = sorted(
        (turn for turn in turns if turn.start < turn.end),
        key=lambda turn: (turn.start, -turn.end, turn.kind == TurnKind.QUOTATION),
    )
    numbers = np.zeros(parse.size, dtype=np.int64)
    for number, turn in enumerate(turns):
        numbers[turn.start : turn.end] = number
    return turns, numbers
