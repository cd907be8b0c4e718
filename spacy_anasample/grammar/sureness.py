"""The gender and number that a veto may rest on."""

from typing import NamedTuple

import numpy as np

from ..support.arrays import Array
from .agreement import FEMININE, MASCULINE, PLURAL, personal_gender
from .forms import Article, Form
from .markables import Markables
from .parse import Parse

HUMAN = MASCULINE | FEMININE


class Sureness(NamedTuple):
    """What is sure enough about each markable for a veto, in columns of shape (markables,)."""

    values: Array  # like `possible`, but a verb settles the number of `sie`, and a first name its gender
    is_person: Array  # one human, by name or by a noun such as `Ärztin`


def _may_be_object(parse: Parse, sie: int) -> bool:
    """Where the parser can only guess at the subject: `die sie kennen`, `und fuhr sie heim`."""
    before, verb = sie - 1, parse.heads[sie]
    follows_relative = parse.tag_at(before) == "PRELS" and parse.word_at(before) == "die"
    if follows_relative or not parse.tags[verb].endswith("FIN"):
        return True
    follows_conjunction = parse.tag_at(min(verb, sie) - 1) == "KON" and parse.deps[verb] == "cj"
    return follows_conjunction and verb != sie + 1


def sureness(m: Markables) -> Sureness:
    """Find each markable's sure gender and number, and whether it is one person."""
    parse, values = m.parse, m.possible.copy()
    for row in np.flatnonzero(m.form == Form.PERSONAL).tolist():
        if parse.lower[head := m.phrases[row].head] == "sie" and not _may_be_object(parse, head):
            values[row] = m.likely[row]
    is_person = (m.form == Form.COMMON) & m.is_human & (m.likely & PLURAL == 0)
    for row, bearer in m.bearers.items():
        phrase = m.phrases[row]
        entity = parse.entities[phrase.core[-1]]
        if m.likely[row] == PLURAL or m.form[row] != Form.NAME or entity in ("ORG", "LOC"):
            continue
        is_plain = m.article[row] == Article.NONE
        gender = 0 if bearer.is_in_doubt else bearer.gender
        if not gender and is_plain and len(bearer.words) <= 2 and not bearer.is_in_doubt:
            gender = personal_gender(parse, phrase)
        if gender:
            values[row], is_person[row] = gender if is_plain else gender | m.likely[row], True
        elif entity == "PER" and is_plain:
            values[row], is_person[row] = values[row] & ~PLURAL or HUMAN, True
    return Sureness(values, is_person)
