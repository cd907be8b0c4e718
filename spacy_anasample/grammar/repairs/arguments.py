"""Mend subjects and objects that no German clause can have."""

from collections import defaultdict

from ..parse import Parse, tokens_where
from ..words import WORDS

_ONLY_NOMINATIVE = frozenset({"ich", "du", "er", "wir", "man"})


def _keep_one_subject(parse: Parse) -> None:
    """Of two subjects of a verb with no object, the later is the object, unless its form forbids that."""
    subjects: defaultdict[int, list[int]] = defaultdict(list)
    for token in tokens_where(parse.deps, {"sb"}):
        subjects[parse.heads[token]].append(token)
    for verb, found in subjects.items():
        if len(found) == 2 and all(parse.tags[token][:1] in "NP" for token in found):
            first, second = found
            wrong = first if parse.lower[second] in _ONLY_NOMINATIVE else second
            has_object = any(parse.child(v, "oa", "pd") >= 0 for v in (verb, parse.child(verb, "oc")))
            is_split_up = second == parse.after(first) or "$," in parse.tags[min(verb, second) : second]
            if not (has_object or is_split_up or parse.lower[wrong] in _ONLY_NOMINATIVE):
                parse.deps[wrong] = "pd" if parse.lemmas[verb] in WORDS["copulas"] else "oa"


def _mend_dative_ihr(parse: Parse, token: int) -> None:
    """Before a plural or a feminine, a possessive would be `ihre`: `schenkten ihr Blumen`."""
    noun = parse.heads[token]
    needs_ending = parse.morphs[noun].number == "Plur" or parse.morphs[noun].gender == "Fem"
    if (
        parse.tags[token] == "PPER"
        and parse.deps[token] == "nk"
        and parse.deps[noun] == "oa"
        and needs_ending
    ):
        parse.attach(token, parse.heads[noun], "da")


def _mend_missing_comma(parse: Parse, token: int) -> None:
    """In `tom meinte er holt sie ab`, the pronoun between two finite verbs belongs to the second."""
    first, second = parse.heads[token], parse.after(token)
    if first == token - 1 and parse.tag_at(second).endswith("FIN") and parse.heads[second] == first:
        speaker = parse.child(first, "oa")
        if (
            0 <= speaker < first
            and parse.child(second, "sb") < 0
            and parse.lemmas[first] in WORDS["speech_verbs"]
        ):
            parse.attach(token, second, "sb")
            parse.deps[speaker] = "sb"


def mend(parse: Parse) -> None:
    """Apply all of these repairs."""
    for token in tokens_where(parse.lower, {"ihr", "er", "sie"}):
        (_mend_dative_ihr if parse.lower[token] == "ihr" else _mend_missing_comma)(parse, token)
    _keep_one_subject(parse)
