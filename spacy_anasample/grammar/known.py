"""The people, firms and places that a user knows by name, and where a text mentions them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..errors import AnasampleError, unknown_choice
from .agreement import FEMININE, MASCULINE, NEUTER, TITLES, first_name_gender
from .lexicon import Trait, lexicon
from .parse import Parse, tokens_where
from .words import WORDS

FIELDS = ("name", "aliases", "gender", "type")
GENDERS = {"masculine": MASCULINE, "feminine": FEMININE, "neuter": NEUTER}
TYPES = ("person", "organisation", "place", "other")
# Names and tokens are both cut into such pieces, so it does not matter how the text was tokenised.
_PIECE = re.compile(r"\w+(?:-\w+)*|[^\w\s›‹]")
_CASE_ENDINGS = ("s", "n", "es", "en", "ns", "ens")
_ADJECTIVE_ENDING = re.compile(r"(?<=\w{3})e[mnrs]$")


def _tidy(name: str) -> str:
    """spaCy's config doubles each `$` when a pipeline is saved."""
    return re.sub(r"\$+", "$", " ".join(unicodedata.normalize("NFC", name).split()))


@dataclass(frozen=True, eq=False)
class Entry:
    """One known entity."""

    name: str
    aliases: tuple[str, ...]
    gender: int  # or 0
    type: str  # or ""

    @classmethod
    def checked(cls, given: Any, names: set[str]) -> "Entry":
        """Check an entry of the setting `known` and convert it. Its name is added to the earlier `names`."""
        if not isinstance(given, Mapping):
            raise AnasampleError('expected an entry such as {"name": "Eva Lind"}.')
        for key in given:
            if key not in FIELDS:
                raise unknown_choice("field", key, FIELDS)
        name, aliases, gender, kind = (given.get(key) or "" for key in FIELDS)
        if not isinstance(name, str) or not any(map(str.isalnum, name)):
            raise AnasampleError("the name is missing. Give each entry one.")
        if aliases and not (isinstance(aliases, list | tuple) and all(isinstance(a, str) for a in aliases)):
            raise AnasampleError('the aliases must be a list of strings, such as ["Evchen"].')
        if gender not in ("", *GENDERS):
            raise unknown_choice("gender", gender, GENDERS)
        if kind not in ("", *TYPES):
            raise unknown_choice("type", kind, TYPES)
        if (name := _tidy(name)) in names:
            raise AnasampleError(f"{name!r} is listed twice. Join the two entries, or name them apart.")
        names.add(name)
        return cls(name, tuple(map(_tidy, aliases)), GENDERS.get(gender, 0), kind)

    @property
    def words(self) -> set[str]:
        """The words of its name and aliases, in lower case."""
        return set(" ".join([self.name, *self.aliases]).lower().split())

    @property
    def likely_gender(self) -> int:
        """The given gender, else that of a title or a first name, else 0."""
        first = self.name.split()[0]
        if first.lower() in TITLES and not self.gender:
            return FEMININE if first.lower() in WORDS["female_titles"] else MASCULINE
        return self.gender or first_name_gender(first)

    @property
    def likely_type(self) -> str:
        """The given type, else what the name and the gender suggest, else ""."""
        first, last = self.name.split()[0], self.name.split()[-1]
        if self.type:
            return self.type
        if last.lower() in WORDS["legal_forms"]:
            return "organisation"
        if first.lower() in TITLES:
            return "person"
        traits = lexicon().traits_of(last)
        may_be_person = first_name_gender(first) or traits[Trait.GROUP] + traits[Trait.PLACE] < 0.5
        return "person" if may_be_person and self.gender in (MASCULINE, FEMININE) else ""


class Alias(NamedTuple):
    """A way to call an entity."""

    entry: Entry
    has_article: bool  # `die Chefin` describes, where `Evchen` names
    is_capitalised: bool


class Match(NamedTuple):
    """An alias in a text, in tokens of the batch and without its article."""

    start: int
    end: int
    alias: Alias
    is_inflected: bool


@dataclass(slots=True)
class _Node:
    """A tree of the aliases by their pieces, so that a search costs the same for any number of them."""

    following: dict[str, "_Node"] = field(default_factory=dict)
    ending: dict[str, list[Alias]] = field(default_factory=dict)  # by their last piece


def _inner_form(piece: str) -> str:
    """What all cases share of a word before the last: `deutsche` for `Deutschen`, `herr` for `Herrn`."""
    return "herr" if piece == "herrn" else _ADJECTIVE_ENDING.sub("e", piece)


def _last_forms(piece: str) -> Iterator[str]:
    """What the last word of a name may be a case of: `lene` for `Lenens`, but no `andrea` for `Andreas`."""
    word = piece.lower()
    yield word
    if word.endswith(("s", "n")) and not first_name_gender(piece):
        yield from (word.removesuffix(ending) for ending in _CASE_ENDINGS if word.endswith(ending))


class Known:
    """Finds the names and aliases of the setting `known` in a text."""

    def __init__(self, entries: Iterable[Any] = ()) -> None:
        self._root, names = _Node(), set[str]()
        for number, given in enumerate(entries, 1):
            try:
                entry = Entry.checked(given, names)
            except AnasampleError as error:
                raise AnasampleError(f"Entry {number} of known: {error}") from None
            for alias in (entry.name, *entry.aliases):
                self._add(alias, entry)

    def _add(self, alias: str, entry: Entry) -> None:
        pieces = _PIECE.findall(alias.lower())
        if not pieces:
            return
        has_article = len(pieces) > 1 and pieces[0] in ("der", "die", "das")
        node = self._root
        for piece in map(_inner_form, pieces[1:-1] if has_article else pieces[:-1]):
            node = node.following.get(piece) or node.following.setdefault(piece, _Node())
        node.ending.setdefault(pieces[-1], []).append(Alias(entry, has_article, not alias.islower()))

    def _longest_at(self, parse: Parse, start: int) -> list[Match]:
        """The matches of the longest aliases that start at a token."""
        node, found = self._root, list[Match]()
        for token in range(start, parse.offsets[parse.doc_of[start] + 1]):
            if parse.paragraphs[token] != parse.paragraphs[start]:
                break
            for piece in _PIECE.findall(parse.words[token]):
                if last := next((form for form in _last_forms(piece) if form in node.ending), None):
                    is_inflected = last != piece.lower()
                    found = [Match(start, token + 1, alias, is_inflected) for alias in node.ending[last]]
                if (key := _inner_form(piece.lower())) not in node.following:
                    return found
                node = node.following[key]
        return found

    def _may_open(self, word: str) -> bool:
        first = _PIECE.search(word)
        if first is None:
            return False
        is_whole = any(form in self._root.ending for form in _last_forms(first[0]))
        return is_whole or _inner_form(first[0].lower()) in self._root.following

    def find(self, parse: Parse) -> Iterator[Match]:
        """The longest aliases from left to right, but for those that two entries share."""
        if not (self._root.following or self._root.ending):
            return
        done = 0
        for start in tokens_where(parse.words, set(filter(self._may_open, set(parse.words)))):
            if start < done or not (matches := self._longest_at(parse, start)):
                continue
            done = matches[0].end
            is_small = parse.text(start, done).islower()
            matches = [match for match in matches if not (is_small and match.alias.is_capitalised)]
            if len({match.alias.entry for match in matches}) == 1:
                yield min(matches, key=lambda match: match.alias.has_article)
