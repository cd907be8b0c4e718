"""Join the mentions of one name: `Anna Roth`, `Roth`, `Roths`, but not `Peter Roth`."""

from dataclasses import dataclass

from .agreement import PLURAL, SINGULAR, Agreement, noun_agreement, personal_gender
from .clauses import Clauses
from .lexicon import is_human
from .parse import Parse
from .phrases import PRONOUN_TAGS, Phrase
from .words import WORDS

# A surname is compared with this many of its latest bearers, which keeps long lists of people linear.
MAX_BEARERS = 16


@dataclass(slots=True)
class Bearer:
    """Someone or something with a name, and the fullest words known for it."""

    first_mention: int
    words: tuple[str, ...]
    gender: int
    mentions: int = 0
    # The gender of `Klara Roth` says little about a `Roth` who came before her or may be her namesake.
    is_in_doubt: bool = False


def name_words(parse: Parse, phrase: Phrase, has_determiner: bool) -> tuple[str, ...]:
    """The name in a phrase, in lower case and without titles. Empty where there is none."""
    core, head = phrase.core, phrase.head
    is_plain_noun = len(core) == 1 and parse.tags[head] == "NN" and parse.deps[head] != "pnc"
    if phrase.conjuncts or (is_plain_noun and parse.entities[head] != "PER"):
        return ()
    tokens = [t for t in core if parse.tags[t] in ("NE", "NNE", "FM") or parse.deps[t] == "pnc"]
    if not tokens or tokens[-1] < core[-1]:
        # Surnames such as Koch are often tagged as nouns.
        last = core[-1]
        follows_name = bool(tokens) or parse.lower[core[0]] in WORDS["name_affixes"]
        if (follows_name and len(core) > 1) or (parse.entities[last] == "PER" and not has_determiner):
            tokens.append(last)
    if not tokens:
        return ()
    if phrase.head not in tokens and not is_human(parse.words[phrase.head]):
        is_family = parse.lower[phrase.head].endswith(("familie", "paar", "regierung"))
        if is_family or parse.entities[tokens[-1]] == "PER":
            tokens = core
    words = [word for token in tokens for word in parse.lower[token].split()]
    return tuple(word for word in words if word not in WORDS["name_affixes"])


class NameIndex:
    """The names of one Doc, read from left to right."""

    def __init__(self, parse: Parse) -> None:
        self._parse = parse
        self._by_word: dict[str, list[Bearer]] = {}

    def add(self, index: int, phrase: Phrase, words: tuple[str, ...]) -> Bearer:
        """The bearer of a name that comes next in the text, who may be new."""
        parse, last = self._parse, phrase.core[-1]
        words = self._without_genitive(words, phrase)
        is_person = parse.entities[last] in ("PER", "")
        gender = personal_gender(parse, phrase) if is_person and len(phrase.core) + len(words) > 2 else 0
        known = [b for word in (words[0], words[-1]) for b in self._by_word.get(word, ())]
        fitting = [b for b in reversed(known) if _same_bearer(b, words, gender, is_person)]
        bearer = fitting[0] if fitting else Bearer(index, words, gender)
        if len(words) == 1 and len(fitting) > 1:  # the text's main person, else the latest
            bearer = max(fitting, key=lambda b: b.mentions)
            rivals = (b for b in fitting if b.mentions == bearer.mentions)
            bearer.is_in_doubt |= any(b.gender not in (0, bearer.gender) for b in rivals)
        bearer.is_in_doubt |= len(bearer.words) == 1 < len(words) and gender != bearer.gender == 0
        bearer.mentions += 1
        bearer.words = max(bearer.words, words, key=len)
        bearer.gender = bearer.gender or gender
        short_forms = {bearer.words[0], bearer.words[-1]} if is_person else {words[-1]}
        for word in short_forms:
            others = [b for b in self._by_word.get(word, ()) if b is not bearer]
            self._by_word[word] = [*others[-MAX_BEARERS:], bearer]
        return bearer

    def knows(self, word: str) -> bool:
        """Whether a word is part of an earlier, longer name."""
        return any(len(bearer.words) > 1 for bearer in self._by_word.get(word, ()))

    def _without_genitive(self, words: tuple[str, ...], phrase: Phrase) -> tuple[str, ...]:
        word = words[-1]
        for ending in ("'s", "’s", "'", "’", "s"):
            stem = word.removesuffix(ending)
            if stem and stem != word and word not in self._by_word:
                is_genitive = (
                    self._parse.deps[phrase.head] == "ag" and phrase.head < self._parse.heads[phrase.head]
                )
                if stem in self._by_word or is_genitive or ending != "s":
                    return (*words[:-1], stem)
        return words


def _same_bearer(bearer: Bearer, words: tuple[str, ...], gender: int, is_person: bool) -> bool:
    if gender and bearer.gender and gender != bearer.gender:
        return False
    if bearer.words == words:
        return True
    short, full = sorted((bearer.words, words), key=len)
    if len(short) == 1 and len(full) > 1:
        return short[0] in (full[0], full[-1]) and (is_person or len(words) == 1)
    same_initial = short[0].endswith(".") and full[0].startswith(short[0][:-1])
    return is_person and short[-1] == full[-1] and (short[0] == full[0] or same_initial)


def join_names(
    parse: Parse, phrases: list[Phrase], articles: list[int]
) -> tuple[dict[int, Bearer], dict[int, int]]:
    """For each phrase that is a name, its bearer and the number of its words."""
    bearers, lengths = {}, {}
    indexes = [NameIndex(parse) for _ in parse.docs]
    docs = parse.doc_of[[phrase.head for phrase in phrases]].tolist()
    for row, (phrase, doc, article) in enumerate(zip(phrases, docs, articles, strict=True)):
        if phrase.is_pronoun or parse.tags[phrase.head] in PRONOUN_TAGS:
            continue
        words, head = name_words(parse, phrase, bool(article)), parse.lower[phrase.head]
        if not words and not article and not phrase.conjuncts and indexes[doc].knows(head):
            words = (head,)
        if words:
            bearers[row], lengths[row] = indexes[doc].add(row, phrase, words), len(words)
    return bearers, lengths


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
