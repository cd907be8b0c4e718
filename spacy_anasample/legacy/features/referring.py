"""Features of the anaphor alone, most of them on whether it refers: expletive `es`, polite `Sie`."""

import numpy as np

from ...grammar.agreement import PLURAL
from ...grammar.clauses import Slot
from ...grammar.forms import Form
from ...grammar.lexicon import Trait, lexicon
from ...grammar.pronouns import is_mid_sentence
from ...scoring.features.table import FeatureTable
from ...support.arrays import Array, product
from .mention import Mentions

NEARBY_WORDS = 150
LOOK_AHEAD = 20
_TAG_CLASSES = {"V": 1, "N": 2, "A": 3, "P": 4, "K": 5, "$": 6}
_PREDICATES = {"ADJD": 1, "NN": 2, "NE": 2, "VVPP": 3}
_FLAGS = [
    "capital",
    "starts_sentence",
    "reflexive_verb",
    "has_object",
    "clause_argument",
    "other_subject",
    "correlate",
    "plural_verb",
    "question",
    "dass_follows",
    "zu_follows",
    "wenn_follows",
    "modal",
    "verb_first",
    "tagged_relative",
]
_TYPICAL_NOUNS = ["Mann", "Leute", "Regierung", "Tier", "Gerät", "Idee", "Stadt"]


def _describe(mentions: Mentions, row: int) -> tuple[int, ...]:
    m = mentions.markables
    parse, token, clause = m.parse, m.phrases[row].head, mentions.clauses[row]
    sentence_end = int(parse.sentences.searchsorted(parse.sentences[token], "right"))
    ahead = slice(token, min(sentence_end, token + LOOK_AHEAD))
    words, tags = set(parse.lower[ahead]), set(parse.tags[ahead])
    before, after = parse.before(token), parse.after(token)
    return (
        _TAG_CLASSES.get(parse.tag_at(before)[:1], 0),
        _TAG_CLASSES.get(parse.tag_at(after)[:1], 0),
        _PREDICATES.get(parse.tags[clause.predicate], 4) if clause.predicate != clause.verb else 0,
        parse.words[token][0].isupper(),
        not is_mid_sentence(parse, token),
        clause.reflexive,
        clause.has_object,
        clause.has_clause_argument,
        clause.subject not in (-1, token),
        parse.child(token, "re") >= 0,
        parse.morphs[clause.head].number == "Plur",
        "?" in parse.words[max(sentence_end - 3, token) : sentence_end],
        not words.isdisjoint(("dass", "daß", "ob")),
        not tags.isdisjoint(("PTKZU", "VVIZU")),
        "wenn" in words or not tags.isdisjoint(("PWAV", "PWS")),
        parse.tags[clause.head] == "VMFIN",
        before == clause.head and not is_mid_sentence(parse, before),
        parse.tags[token].startswith("PREL"),
    )


def _count_near(positions: Array, centres: Array, mentions: Mentions, rows: Array) -> Array:
    """How many of these tokens stand near each anaphor, in its Doc."""
    offsets, doc = np.array(mentions.markables.parse.offsets), mentions.markables.doc[rows]
    first = np.maximum(centres - NEARBY_WORDS, offsets[doc])
    end = np.minimum(centres + NEARBY_WORDS, offsets[doc + 1])
    counts: Array = np.log1p(np.searchsorted(positions, end) - np.searchsorted(positions, first))
    return counts


def anaphor_table(mentions: Mentions, rows: Array) -> FeatureTable:
    """The features of some anaphors on their own, with one row for each."""
    m, table = mentions.markables, FeatureTable()
    tag_before, tag_after, predicate, *columns = mentions.columns(_describe, rows)
    flags = dict(zip(_FLAGS, columns, strict=True))
    table.category("referring.tag_before", tag_before, 7)
    table.category("referring.tag_after", tag_after, 7)
    table.category("referring.predicate", predicate, 5)
    for name, values in flags.items():
        table.number(f"referring.{name}", values)

    others = m.head[m.form == Form.OTHER_PERSON]
    words = [m.parse.lower[token] for token in others.tolist()]
    polite = others[np.array([word.startswith(("sie", "ih")) for word in words], dtype=bool)]
    speaker = others[np.array([word in mentions.vocabulary.first_person for word in words], dtype=bool)]
    # Only a capital plural can be polite. Zeros for the rest keep the genre from swaying other pronouns.
    capital = flags["capital"] * (m.likely[rows] & PLURAL > 0) * m.is_personal_or_possessive[rows]
    table.number("referring.may_be_polite", capital)
    table.number("referring.polite_nearby", capital * _count_near(polite, m.head[rows], mentions, rows))
    table.number("referring.speaker_nearby", capital * _count_near(speaker, m.head[rows], mentions, rows))
    for name, tokens in (("polite", polite), ("speaker", speaker)):
        sentences, own = m.parse.sentences[tokens], m.sentence[rows]
        found = np.searchsorted(sentences, own, side="right") > np.searchsorted(sentences, own)
        table.number(f"referring.{name}_in_sentence", capital * found)

    traits, slot = lexicon().traits[mentions.selector[rows]], mentions.slot[rows]
    as_subject = traits[:, Trait.ES_SUBJECT_OF_PRONOUNS : Trait.ES_SUBJECT + 1]
    as_object = traits[:, Trait.ES_OBJECT_OF_PRONOUNS : Trait.ES_OBJECT + 1]
    shares = np.where((slot == Slot.SUBJECT)[:, None], as_subject, as_object)
    table.numbers("referring.es_share", (3 * shares - 1.5) * m.is_es[rows, None])
    table.number("referring.takes_clause", traits[:, Trait.CLAUSE_ARGUMENT] * m.is_es[rows])
    table.numbers(
        "referring.persons", 2 * traits[:, Trait.POLITE_SUBJECT : Trait.FREQUENCY] * capital[:, None]
    )
    table.number("meaning.speakers_verb", traits[:, Trait.SPEAKER_SUBJECT])
    table.number("referring.verb_frequency", traits[:, Trait.FREQUENCY])

    typical = lexicon().vectors(np.array([lexicon().row(noun) for noun in _TYPICAL_NOUNS]))
    table.numbers("meaning.wants", product(mentions.preference[rows], typical.T) / 2)
    possessed = traits[:, Trait.HUMAN : Trait.ABSTRACT + 1] * (slot == Slot.POSSESSOR)[:, None]
    table.numbers("meaning.possessed", possessed)
    return table
