"""The gender and number that a veto may rest on."""

from typing import NamedTuple

import numpy as np

from ..support.arrays import Array
from .agreement import FEMININE, MASCULINE, PLURAL, personal_gender
from .forms import Article, Form
from .markables import Markables

HUMAN = MASCULINE | FEMININE


class Sureness(NamedTuple):
    """Columns of shape (markables,)."""

    values: Array  # like `possible`, but a verb settles the number of `sie`, and a first name its gender
    is_person: Array  # one human, by name or by a noun such as `Ärztin`


def sureness(m: Markables) -> Sureness:
    """Use it through `Markables.shared`."""
    parse, values = m.parse, m.possible.copy()
    is_sie = np.array([parse.lower[head] == "sie" for head in m.head.tolist()], dtype=bool)
    is_sie &= m.form == Form.PERSONAL
    values[is_sie] = m.likely[is_sie]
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
