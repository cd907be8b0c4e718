"""The construction around an `es`, read off the words, since the parser often misreads it."""

from enum import IntEnum

from ...grammar.forms import Article
from ...grammar.parse import Parse
from ...scoring.features.table import FeatureTable
from ...support.arrays import Array
from .mention import Mentions

MAX_STRETCH = 25
_FLAGS = ["sich", "um", "pronominal_adverb", "dative", "after_wie", "so", "other_nominative", "negated"]
_NO_CUES = (0,) * (4 + len(_FLAGS))


class Sequel(IntEnum):
    """What follows the stretch of words that the `es` stands in."""

    NO_ES = 0
    NOTHING = 1
    COLON = 2
    THAT_CLAUSE = 3
    WH_CLAUSE = 4
    RELATIVE_CLAUSE = 5
    INFINITIVE = 6
    OTHER = 7


def _edge(parse: Parse, token: int, step: int) -> int:
    """The nearest comma or stop in one direction, or else the last token that way."""
    move = parse.after if step > 0 else parse.before
    for _ in range(MAX_STRETCH):
        if (following := move(token)) < 0:
            break
        token = following
        if parse.tags[token] in ("$,", "$."):
            break
    return token


def _sequel(parse: Parse, end: int) -> Sequel:
    if parse.words[end] != ",":
        return Sequel.COLON if parse.words[end] == ":" else Sequel.NOTHING
    first = parse.after(end)
    word, tag = parse.word_at(first), parse.tag_at(first)
    if word in ("dass", "daß", "ob"):
        return Sequel.THAT_CLAUSE
    if word == "wenn" or tag.startswith("PW"):
        return Sequel.WH_CLAUSE
    if tag.startswith("PREL"):
        return Sequel.RELATIVE_CLAUSE
    has_zu = not {"PTKZU", "VVIZU"}.isdisjoint(parse.tags[end : _edge(parse, end, 1)])
    return Sequel.INFINITIVE if has_zu and tag != "KOUI" else Sequel.OTHER


def _describe(mentions: Mentions, row: int) -> tuple[int, ...]:
    m = mentions.markables
    parse, token, clause = m.parse, m.phrases[row].head, mentions.clauses[row]
    if not m.is_es[row] or m.is_impersonal[row]:
        return _NO_CUES
    start, end = _edge(parse, token, -1), _edge(parse, token, 1)
    words, tags = parse.lower[start : end + 1], parse.tags[start : end + 1]
    verbs = [t for t in range(start, end + 1) if parse.tags[t][:1] == "V"] or [clause.verb]
    full_verbs = [t for t in verbs if parse.tags[t][:2] == "VV"]
    verb = min(full_verbs or verbs, key=lambda t: abs(t - token))
    predicate, lemma, known = (
        int(m.predicate[row]),
        parse.lemmas[verb],
        sorted(mentions.vocabulary.verbs_of_es),
    )
    return (
        2 + known.index(lemma) if lemma in known else 1,
        _sequel(parse, end),
        1 + int(m.article[predicate]) if predicate >= 0 else 0,
        (end - token + 3) // 4,
        "sich" in words,
        "um" in words,
        "PROAV" in tags,
        "da" in parse.deps[start:end],
        parse.word_at(parse.before(token)) in ("wie", "was", "als"),
        "so" in words,
        any(
            parse.morphs[t].case == "Nom" for t in range(start, end) if t != token and parse.tags[t] != "ART"
        ),
        "PTKNEG" in tags,
    )


def construction_table(mentions: Mentions, rows: Array) -> FeatureTable:
    """The features of the constructions around some anaphors. All but an `es` get zeros."""
    table = FeatureTable()
    verb, sequel, article, words_left, *flags = mentions.columns(_describe, rows)
    table.category("referring.verb", verb, len(mentions.vocabulary.verbs_of_es) + 2)
    table.category("referring.sequel", sequel, len(Sequel))
    table.category("referring.predicate_article", article, Article.POSSESSIVE + 2)
    table.category("referring.words_left", words_left, 5)
    for name, values in zip(_FLAGS, flags, strict=True):
        table.number(f"referring.{name}", values)
    return table
