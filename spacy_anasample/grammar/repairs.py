"""Mend the tags of nouns that look like other words: `das Ich`, `Kurz sagte`, `Amundsen`."""

from collections.abc import Sequence

from spacy.tokens import Doc

from .parse import Parse

_MISTAKEN_FOR = frozenset({"ADJD", "ADV", "PPER", "VMFIN", "VVFIN", "VVIMP", "VVINF", "VVIZU", "VVPP"})


def _article(parse: Parse, token: int) -> int:
    first = parse.child(token, "nk")
    return first if parse.tag_at(first) == "ART" else -1


def _noun_tag(parse: Parse, token: int) -> str:
    """The tag that a capitalised word should have, or "" where its own may be right."""
    tag, dep, dependants = parse.tags[token], parse.deps[token], parse.children.get(token, ())
    if dep == "ROOT" or (tag == "PPER" and parse.lower[token] not in ("ich", "du", "wir")):
        return ""
    if _article(parse, token) >= 0:
        return "NN"
    if tag == "PPER" or (tag[0] == "V" and any(parse.deps[child] != "pnc" for child in dependants)):
        return ""
    if parse.entities[token] == "PER":
        return "NE"
    return "NN" if tag != "ADV" and dep in (("sb",) if tag[0] == "V" else ("sb", "oa", "da")) else ""


def _retag_nouns(parse: Parse) -> None:
    words, deps = parse.words, parse.deps
    for token in [t for t, tag in enumerate(parse.tags) if tag in _MISTAKEN_FOR and words[t][0].isupper()]:
        if tag := _noun_tag(parse, token):
            parse.tags[token] = tag
            if (article := _article(parse, token)) >= 0:
                parse.morphs[token] = parse.morphs[article]
            # Taken for an adverb, it left its verb without a subject.
            if deps[token] == "mo" and parse.tags[parse.heads[token]].endswith("FIN"):
                deps[token] = "sb" if parse.child(parse.heads[token], "sb", "ep") < 0 else "mo"


def repaired_parse(docs: Sequence[Doc]) -> Parse:
    """The annotation of Docs with the pipeline's typical mistakes mended. The Docs stay as they are."""
    parse = Parse(docs)
    _retag_nouns(parse)
    return parse
