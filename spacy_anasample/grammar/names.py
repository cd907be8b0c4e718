"""Join the mentions of one name: `Anna Roth`, `Roth`, `Roths`, but not `Peter Roth`."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from itertools import dropwhile, groupby

from .agreement import (
    FEMININE,
    MASCULINE,
    PLURAL,
    SINGULAR,
    Agreement,
    first_name_gender,
    noun_agreement,
    personal_gender,
)
from .clauses import Clauses
from .known import Entry
from .lexicon import is_place, lexicon
from .name_words import BESIDE_FIRMS, has_legal_form, known_match, name_words
from .parse import Parse
from .phrases import PRONOUN_TAGS, Phrase
from .words import WORDS

# A surname is compared with this many of its latest bearers, which keeps long lists of people linear.
MAX_BEARERS = 16
# A `Frau Roth` who has been called that so often is not the `Lena Roth` who turns up later.
WELL_KNOWN = 8


@dataclass(slots=True)
class Bearer:
    """Someone or something with a name, and the fullest words known for it."""

    first_mention: int
    words: tuple[str, ...]
    gender: int
    is_firm: bool = False  # it was named with its legal form
    mentions: int = 0
    called: Counter[tuple[str, ...]] = field(default_factory=Counter)  # its mentions by their words
    # The gender of `Klara Roth` says little about a `Roth` who came before her or may be her namesake.
    is_in_doubt: bool = False
    entry: Entry | None = None  # where the user knows it
    same_as: "Bearer | None" = None  # once a full name has shown that two short ones are one person


def are_different_people(one: Bearer, other: Bearer) -> bool:
    """Whether two names rule each other out. `Lene` may be `Magdalene` or `Nimptsch`, but not `Käthe`."""
    if one is other:
        return False
    if one.entry and other.entry:
        return True
    short, full = sorted((one.words, other.words), key=len)
    if len(short) != 1:
        return len(short) > 1
    if any(short[0][:4] in word or word[:4] in short[0] for word in full):
        return False
    return len(full) > 1 or bool(first_name_gender(short[0])) == bool(first_name_gender(full[0]))


def is_abbreviation(short: str, words: list[str]) -> bool:
    """Whether capitals are made of a name's letters, in their order: `RMW` of `Rheinische Motorenwerke`."""
    name = "".join(dropwhile(str.islower, words)).lower()
    letters = iter(name)
    is_capitals = sum(map(str.isupper, short)) > 1
    return is_capitals and name.startswith(short[0].lower()) and all(c in letters for c in short.lower())


class NameIndex:
    """The names of one Doc, read from left to right."""

    def __init__(self, parse: Parse, couples: Container[str], mothers: Container[str]) -> None:
        self._parse, self._couples, self._mothers = parse, couples, mothers
        self._by_word: dict[str, list[Bearer]] = {}
        self._by_entry: dict[Entry, Bearer] = {}
        self._families: set[str] = set()

    def add_known(self, index: int, phrase: Phrase, entry: Entry) -> Bearer:
        """The bearer of a name that the user knows. Earlier parts of that name, such as `Lind`, join it."""
        if entry not in self._by_entry:
            self._by_entry[entry] = self._first_known(index, phrase, entry)
        bearer = self._by_entry[entry]
        bearer.mentions += 1
        self._remember(bearer, {bearer.words[0], bearer.words[-1]})
        return bearer

    def _first_known(self, index: int, phrase: Phrase, entry: Entry) -> Bearer:
        given, is_tagged = entry.name.lower().split(), self._parse.entities[phrase.core[-1]] == "PER"
        is_person = entry.likely_type == "person" or (is_tagged and not entry.likely_type)
        words = tuple(word for word in given if word not in WORDS["name_affixes"] | BESIDE_FIRMS)
        gender = entry.likely_gender & (MASCULINE | FEMININE) if is_person else 0
        named = Bearer(index, words or tuple(given), gender, given[-1] in WORDS["legal_forms"], entry=entry)
        for earlier in self._fitting(named, is_person)[:1]:
            if not earlier.entry:
                named.first_mention, earlier.same_as = earlier.first_mention, named
        return named

    def _remember(self, bearer: Bearer, words: set[str]) -> None:
        for word in words:
            others = [b for b in self._by_word.get(word, ()) if b is not bearer]
            self._by_word[word] = [*others[-MAX_BEARERS:], bearer]

    def add(self, index: int, phrase: Phrase, words: tuple[str, ...]) -> Bearer:
        """The bearer of a name that comes next in the text, who may be new."""
        parse, last = self._parse, phrase.core[-1]
        is_titled = parse.lower[phrase.core[0]] in ("herr", "herrn", "frau")
        is_person, is_firm = is_titled or parse.entities[last] in ("PER", ""), has_legal_form(parse, phrase)
        shows_gender = len(phrase.core) > 1 or len(words) > 1 or phrase.start in parse.label_names
        gender = personal_gender(parse, phrase) if is_person and shows_gender else 0
        if len(words) == 1 and words[0] in self._couples and not is_firm:
            is_person, gender = True, _gender_in_couple(parse, phrase)
        named = Bearer(index, words, gender, is_firm)
        bearer = self._choose(named, self._fitting(named, is_person))
        if len(bearer.words) == 1 and len(words) > 1 and gender and not bearer.gender:
            bearer.is_in_doubt = True
        bearer.mentions += 1
        bearer.called[words] += 1
        bearer.words = max(bearer.words, words, key=len)
        bearer.gender, bearer.is_firm = bearer.gender or gender, bearer.is_firm or is_firm
        if bearer.is_firm:  # the tagger takes a bare `Brandner` for a person
            parse.entities[last] = "ORG"
        goes_by_both = is_person or bearer.is_firm
        self._remember(bearer, {bearer.words[0], bearer.words[-1]} if goes_by_both else {words[-1]})
        return bearer

    def _fitting(self, named: Bearer, is_person: bool) -> list[Bearer]:
        """The known bearers that a name may mean, the latest first."""
        known = [b for word in (named.words[0], named.words[-1]) for b in self._by_word.get(word, ())]
        fitting = [b for b in reversed(known) if not b.same_as and _same_bearer(b, named, is_person)]
        if named.words[-1] in self._mothers and named.gender == FEMININE:
            is_mother = len(named.words) == 1
            return [b for b in fitting if (b.words == named.words[-1:]) == is_mother]
        return fitting

    def _choose(self, named: Bearer, fitting: list[Bearer]) -> Bearer:
        if len(named.words) == 1 and len(fitting) > 1:
            # Who usually goes by it, else the main person, else the latest.
            bearer = max(fitting, key=lambda b: (b.called[named.words], b.mentions))
            rivals = (b for b in fitting if b.mentions == bearer.mentions)
            bearer.is_in_doubt |= any(b.gender not in (0, bearer.gender) for b in rivals)
            return bearer
        short = {b.words: b for b in fitting if len(b.words) == 1 and not b.entry}
        if len(short) == 2:  # `Eva`, `Lind`, `Eva Lind`
            bearer, later = sorted(short.values(), key=lambda b: b.first_mention)
            later.same_as = bearer
            return bearer
        return fitting[0] if fitting else named

    def knows(self, word: str) -> bool:
        """Whether a word is part of an earlier, longer name."""
        return any(len(bearer.words) > 1 for bearer in self._by_word.get(word, ()))

    def uninflected(self, words: tuple[str, ...], phrase: Phrase) -> tuple[str, ...]:
        """A name without the ending of its case."""
        word = words[-1]
        if self._parse.lower[phrase.start] in ("die", "den") and len(words) == 1:  # die Roths
            if word not in self._by_word:
                self._families.add(word)
            return words
        if word in self._by_word and word not in self._families:
            return words
        if not lexicon().has(word.capitalize()):
            for ending in ("n", "ns", "en", "ens"):  # older prose has `Lenen` and `Fritzens`
                if self._is_person(stem := word.removesuffix(ending)):
                    return (*words[:-1], stem)
        is_genitive = self._parse.deps[phrase.head] == "ag" and phrase.head < self._parse.heads[phrase.head]
        if first_name_gender(word) and not is_genitive:  # Andreas
            return words
        for ending in ("'s", "’s", "'", "’", "s"):
            stem = word.removesuffix(ending)
            if stem and stem != word and (stem in self._by_word or is_genitive or ending != "s"):
                return (*words[:-1], stem)
        return words

    def _is_person(self, word: str) -> bool:
        return word in self._by_word and bool(first_name_gender(word) or self._by_word[word][-1].gender)


def _same_firm(one: Bearer, other: Bearer) -> bool:
    """`Brandner` may be `Brandner Maschinenbau GmbH`, but `Herr Brandner` and `Brandner Bau AG` are not."""
    short, full = sorted((one.words, other.words), key=len)
    if one.gender or other.gender or (one.is_firm and other.is_firm and short != full):
        return False
    return short == full or (short == full[: len(short)] and (len(short) > 1 or not is_place(short[0])))


def _same_bearer(bearer: Bearer, named: Bearer, is_person: bool) -> bool:
    words, gender = named.words, named.gender
    if bearer.is_firm or named.is_firm:
        return _same_firm(bearer, named)
    if gender and bearer.gender and gender != bearer.gender:
        return False
    if bearer.words == words:
        return True
    if bearer.gender == FEMININE and bearer.mentions >= WELL_KNOWN and bearer.words == words[-1:]:
        return False
    short, full = sorted((bearer.words, words), key=len)
    if len(short) == 1 and len(full) > 1:
        return short[0] in (full[0], full[-1]) and (is_person or len(words) == 1)
    same_initial = short[0].endswith(".") and full[0].startswith(short[0][:-1])
    return is_person and short[-1] == full[-1] and (short[0] == full[0] or same_initial)


def _marked_gender(parse: Parse, phrase: Phrase) -> int:
    """What the title or the article before a bare surname shows, or 0."""
    opening = parse.lower[phrase.start] if phrase.start < phrase.core[0] else ""
    by_article = {"die": FEMININE, "den": MASCULINE, "dem": MASCULINE, "des": MASCULINE}.get(opening, 0)
    if opening == "der":
        by_article = {"sb": MASCULINE, "ROOT": 0}.get(parse.deps[phrase.head], FEMININE)
    return (personal_gender(parse, phrase) if len(phrase.core) > 1 else 0) or by_article


def _gender_in_couple(parse: Parse, phrase: Phrase) -> int:
    """Where a text has `Herr Dörr` and `Frau Dörr`, a bare `Dörr` is the man."""
    return _marked_gender(parse, phrase) or MASCULINE


def _couples(parse: Parse, named: list[tuple[Phrase, tuple[str, ...]]]) -> set[str]:
    """The surnames of both a `Frau`, who seldom gets a first name, and a man."""
    short = [
        (phrase, words[0]) for phrase, words in named if len(words) == 1 and phrase.end - phrase.start > 1
    ]
    women = {name for phrase, name in short if parse.lower[phrase.core[0]] == "frau"}
    # In a play, `DÖRR` and `FRAU DÖRR` are two speakers.
    bare = {words[0] for phrase, words in named if parse.label_names.get(phrase.start) == phrase.start + 1}
    wives = {name for phrase, name in short if name in women and phrase.start in parse.label_names}
    men = Counter(
        name for phrase, name in short if name in women and _marked_gender(parse, phrase) == MASCULINE
    )
    men.subtract(
        words[-1] for _, words in named if len(words) > 1 and first_name_gender(words[0]) == FEMININE
    )
    return {name for name, count in men.items() if count > 0} | (bare & wives)


def _mothers(parse: Parse, named: list[tuple[Phrase, tuple[str, ...]]]) -> set[str]:
    """The surnames whose `Frau Krause` is not the text's `Marie Krause`.

    The two meet in a sentence, or a word such as `Mutter` stands by the one, or the narrator uses both
    `Frau Krause` and a bare `Marie`.
    """
    titled = [(p, words[0]) for p, words in named if len(words) == 1 and parse.lower[p.core[0]] == "frau"]
    if not titled:
        return set()
    women = {words for _, words in named if len(words) > 1 and first_name_gender(words[0]) == FEMININE}
    meeting = {(parse.sentences[p.head], words[-1]) for p, words in named if words in women}
    bare = {words[0] for p, words in named if len(p.core) == 1 and not parse.quotations[p.head]}
    familiar = {words[-1] for words in women if words[0] in bare}
    return {
        surname
        for phrase, surname in titled
        if not WORDS["mothers"].isdisjoint(parse.lower[max(phrase.start - 2, 0) : phrase.end + 3])
        or (not parse.quotations[phrase.head] and not parse.labels and surname in familiar)
        or (not parse.quotations[phrase.head] and (parse.sentences[phrase.head], surname) in meeting)
    }


def join_names(
    parse: Parse, phrases: list[Phrase], articles: list[int]
) -> tuple[dict[int, Bearer], dict[int, tuple[str, ...]]]:
    """For each phrase that is a name, its bearer and its words.

    `›Lene` gets no words where the text also has a plain `Lene`, so that the plain one names the entity.
    """
    bearers, given = dict[int, Bearer](), dict[int, tuple[str, ...]]()
    nouns = [
        row for row, p in enumerate(phrases) if not p.is_pronoun and parse.tags[p.head] not in PRONOUN_TAGS
    ]
    docs = parse.doc_of[[phrase.head for phrase in phrases]].tolist()
    for _, rows in groupby(nouns, docs.__getitem__):
        names = {row: name_words(parse, phrases[row], bool(articles[row])) for row in rows}
        named = [(phrases[row], words) for row, words in names.items() if words]
        index = NameIndex(parse, _couples(parse, named), _mothers(parse, named))
        for row, words in names.items():
            phrase = phrases[row]
            match = known_match(parse, phrase) if parse.known else None
            is_bare = not articles[row] and not phrase.conjuncts
            if not words and is_bare and index.knows(parse.lower[phrase.head]):
                words = (parse.lower[phrase.head],)
            if match and (words or not match.alias.has_article):
                bearers[row] = index.add_known(row, phrase, match.alias.entry)
                given[row] = words or (parse.lower[phrase.head],)
            elif words:
                bearers[row], given[row] = index.add(row, phrase, index.uninflected(words, phrase)), words
    bearers = {row: _final(bearer) for row, bearer in bearers.items()}
    misread = {row for row in given if not parse.misread_names.isdisjoint(phrases[row].core)}
    well_read = {(bearers[row].first_mention, given[row]) for row in given.keys() - misread}
    given.update({row: () for row in misread if (bearers[row].first_mention, given[row]) in well_read})
    return bearers, given


def _final(bearer: Bearer) -> Bearer:
    while bearer.same_as:
        bearer = bearer.same_as
    return bearer


def name_agreement(clauses: Clauses, phrase: Phrase, determiner: int, bearer: Bearer) -> Agreement:
    """A name's gender and number, with what its other mentions show."""
    found = noun_agreement(clauses, phrase, determiner, is_name=True)
    if not bearer.gender or found.likely == PLURAL:
        return found
    if bearer.is_in_doubt and len(phrase.core) == 1:
        return Agreement(found.tagged, bearer.gender | found.likely & SINGULAR, SINGULAR)
    # Only a plain personal name is sure enough to rule out the other genders.
    is_sure = clauses.parse.entities[phrase.core[-1]] == "PER" and determiner < 0 and len(bearer.words) <= 2
    return Agreement(
        found.tagged, bearer.gender, bearer.gender | (0 if is_sure else found.possible & SINGULAR)
    )
