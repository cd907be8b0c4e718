"""Mend subjects and objects that no German clause can have."""

from collections import defaultdict

from ..parse import Parse, tokens_where
from ..words import WORDS

_ONLY_NOMINATIVE = frozenset({"ich", "du", "er", "wir", "man"})


def mend(parse: Parse) -> None:
    """Make an object of the later of a verb's two subjects, unless it has one or the form forbids that."""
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
