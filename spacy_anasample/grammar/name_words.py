"""Which words of a phrase are a proper name, without its titles."""

from .agreement import TITLES, first_name_gender
from .known import Match
from .lexicon import Trait, is_human, is_place, lexicon
from .parse import Parse
from .phrases import Phrase
from .words import WORDS

BESIDE_FIRMS = WORDS["legal_forms"] | {"&"}


def _is_title(parse: Parse, token: int, following: int) -> bool:
    """A noun for a person, or before a first name any common word."""
    word = parse.words[token]
    if parse.words[following] == "&":
        return False
    if word.lower() in TITLES:
        return True
    traits = lexicon().traits_of(word)
    if parse.tags[token] == "NE" and traits[Trait.MALE_NAME] + traits[Trait.FEMALE_NAME] > 0.3:
        return False  # a rare first name, or one for either gender
    is_common = parse.tags[token] != "NE" or lexicon().has(word.lower())
    names_person = lexicon().has(word) and is_human(word)
    precedes_first_name = is_common and bool(first_name_gender(parse.words[following]))
    return (names_person or precedes_first_name) and not first_name_gender(word)


def has_legal_form(parse: Parse, phrase: Phrase) -> bool:
    return len(phrase.core) > 1 and parse.lower[phrase.core[-1]] in WORDS["legal_forms"]


def _is_no_name(parse: Parse, token: int) -> bool:
    """An office as in `Herr Baron`, or a word in lower case that the tagger did not know."""
    word = parse.words[token]
    if not word.islower():
        is_office = parse.lower[token].removesuffix("s") in WORDS["offices"]
        return is_office and token not in parse.label_names
    return not (parse.entities[token] == "ORG" or is_place(word.capitalize()) or first_name_gender(word))


def known_match(parse: Parse, phrase: Phrase) -> Match | None:
    """The longest name or alias in a phrase's core that the user knows."""
    matches = [parse.known[token] for token in phrase.core if token in parse.known and not phrase.conjuncts]
    return max(matches, key=lambda match: match.end - match.start, default=None)


def name_words(parse: Parse, phrase: Phrase, has_determiner: bool) -> tuple[str, ...]:
    """The name in a phrase, in lower case and without titles. Empty where there is none."""
    core, head = phrase.core, phrase.head
    is_plain_noun = len(core) == 1 and parse.tags[head] == "NN" and parse.deps[head] != "pnc"
    if phrase.conjuncts or (is_plain_noun and parse.entities[head] != "PER"):
        return ()
    if phrase.start in parse.label_names and len(core) > 1 and len(parse.words[core[-1]]) <= 2:
        return (" ".join(parse.lower[token] for token in core),)  # `Sprecher 2` is no `Sprecher 1`
    tokens = [t for t in core if parse.tags[t] in ("NE", "NNE", "FM") or parse.deps[t] == "pnc"]
    if has_legal_form(parse, phrase):
        return tuple(word for t in tokens if (word := parse.lower[t]) not in BESIDE_FIRMS)
    if not tokens or tokens[-1] < core[-1]:
        # Surnames such as Koch are often tagged as nouns.
        last = core[-1]
        follows_name = bool(tokens) or parse.lower[core[0]] in WORDS["name_affixes"] | TITLES
        is_bare = not has_determiner or phrase.start in parse.label_names  # DER WIRT
        if (follows_name and len(core) > 1) or (parse.entities[last] == "PER" and is_bare):
            tokens.append(last)
    if not tokens:
        return ()
    if phrase.head not in tokens and not is_human(parse.words[phrase.head]):
        is_family = parse.lower[phrase.head].endswith(("familie", "paar", "regierung"))
        if is_family or parse.entities[tokens[-1]] == "PER":
            tokens = list(core)
    while len(tokens) > 1 and _is_title(parse, *tokens[:2]):  # Baron Botho
        tokens = tokens[1:]
    if phrase.start not in parse.label_names and all(_is_no_name(parse, token) for token in tokens):
        return ()
    words = [word for token in tokens for word in parse.lower[token].split() if word != "&"]
    return tuple(word for word in words if word not in WORDS["name_affixes"])
