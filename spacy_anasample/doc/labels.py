"""The label of an entity: its name or noun in the dictionary form, fit for a table or a graph."""

import re
from collections import Counter
from collections.abc import Sequence

from ..grammar.agreement import FEMININE, MASCULINE, NEUTER, PLURAL, word_values
from ..grammar.forms import Form
from ..grammar.identity import abbreviated_by
from ..grammar.lexicon import is_human, lexicon
from ..grammar.markables import Markables
from ..grammar.pronouns import is_mid_sentence
from ..grammar.words import WORDS

_STRONG_ENDINGS = {MASCULINE: "er", FEMININE: "e", NEUTER: "es", PLURAL: "e"}
_TITLES = {"herr": "Herr", "herrn": "Herr", "frau": "Frau", "fräulein": "Fräulein"}
_MARKS = re.compile(r"[.,;:!?]*[„“”\"»«‚‘›‹][.,;:!?]*")
_CASE_ENDING = r"(e?ns?|['’]?s?)"


def _joined(words: list[str]) -> str:
    return " ".join(_MARKS.sub("", " ".join(words)).split())


def _adjectives(m: Markables, row: int, first: int) -> list[str]:
    """Those before a token whose capital makes them a part of the name, as in `der Deutschen Bank`."""
    parse, found = m.parse, list[str]()
    for token in range(first - 1, m.phrases[row].start - 1, -1):
        word = parse.words[token]
        if parse.tags[token] != "ADJA" or word.islower():
            break
        if not (is_mid_sentence(parse, token) or parse.entities[token] in ("ORG", "LOC")):
            break
        is_fixed = word.endswith("er") or int(m.likely[row]) not in _STRONG_ENDINGS  # Berliner
        found.insert(0, word if is_fixed else re.sub("e[mns]?$", _STRONG_ENDINGS[int(m.likely[row])], word))
    return found


def _nominative(m: Markables, row: int) -> str:
    """The noun of a phrase without the ending of its case."""
    head = m.phrases[row].head
    word, lemma = m.parse.words[head], m.parse.lemmas[head]
    is_dative, stem = m.parse.morphs[head].case == "Dat", word[:-1]
    if m.likely[row] == PLURAL:
        has_ending = is_dative and word.endswith("n") and lexicon().row(stem)
        return stem if has_ending and word_values(stem).likely & PLURAL else word
    if word != lemma and word.startswith(lemma) and m.parse.morphs[head].case != "Nom":
        return lemma
    is_weak = word.endswith("en") and (is_human(word) or is_human(stem))  # dem Alten
    is_old_dative = word.endswith("e") and is_dative and m.likely[row] != FEMININE  # dem Traume
    return stem if (is_weak or is_old_dative) and lexicon().has(stem) else word


def noun_label(m: Markables, row: int) -> str:
    """The label of a phrase that is no name: `Auto` for `seinem neuen Auto`."""
    parse, phrase = m.parse, m.phrases[row]
    after = range(phrase.head + 1, phrase.end)
    numbers = [parse.words[token] for token in after[:1] if parse.tags[token] == "CARD"]  # Halle 2
    titles = [_TITLES[word] for word in parse.lower[phrase.core[0] : phrase.head][:1] if word in _TITLES]
    core = [parse.words[token] for token in phrase.core if token > phrase.head]  # des Herrn Barons
    core = [word.removesuffix("s") if word[:-1].lower() in WORDS["offices"] else word for word in core]
    words = [*_adjectives(m, row, phrase.core[0]), *titles, _nominative(m, row), *core, *numbers]
    return _joined(words)


def _name_label(m: Markables, row: int) -> str:
    """`Frau Dörr` for `der lieben Frau Dörrs`, and `Eva Lind` for `Rektorin Dr. Eva Lind`."""
    parse, phrase, bearer, words = m.parse, m.phrases[row], m.bearers[row], m.names[row]
    tokens = [token for token in phrase.core if not set(words).isdisjoint(parse.lower[token].split())]
    first, last = (tokens[0], tokens[-1]) if tokens else (phrase.core[0], phrase.core[-1])
    if bearer.is_firm:
        last = phrase.core[-1]
    name = [
        parse.words[token][: len(parse.lower[token])] + (" " if parse.spaces[token] else "")
        for token in range(first, last + 1)
    ]
    if parse.lower[last] not in bearer.words:
        bases = (
            word for word in bearer.words if re.fullmatch(re.escape(word) + _CASE_ENDING, parse.lower[last])
        )
        name[-1] = name[-1][: len(next(bases, name[-1]))]
    opening = parse.lower[phrase.core[0] : first]
    if len(words) == 1 and (title := next((word for word in opening if word in _TITLES), None)):
        name.insert(0, f"{_TITLES[title]} von " if opening[-1] == "von" else f"{_TITLES[title]} ")
    adjectives = [] if bearer.gender else _adjectives(m, row, first)
    return _joined([*adjectives, "".join(name)])


def label_of(m: Markables, nouns: Sequence[int], name: int) -> str:
    """The label for an entity's noun phrases, of which `name` names it best.

    Of the mentions with as full a name as that, the commonest wording counts.
    """
    if name not in m.bearers:
        return noun_label(m, name)
    bearers = Counter(m.bearers[row].first_mention for row in nouns if m.names.get(row))
    if bearers and 2 * bearers[m.bearers[name].first_mention] < max(bearers.values()):
        # A stray link, as from `Familie Dörr`, must not rename `Frau Dörr`.
        main = max(bearers, key=bearers.__getitem__)
        name = next(row for row in nouns if m.names.get(row) and m.bearers[row].first_mention == main)
    if m.form[first := int(m.identity[name])] == Form.COMMON and abbreviated_by(m, name) == first:
        return noun_label(m, first)
    size, bearer = len(m.names[name]), m.bearers[name]
    fullest = [row for row in nouns if m.bearers.get(row) is bearer and len(m.names[row]) == size]
    with_form = [row for row in fullest if m.parse.lower[m.phrases[row].core[-1]] in WORDS["legal_forms"]]
    ((label, _),) = Counter(_name_label(m, row) for row in with_form or fullest).most_common(1)
    return label
