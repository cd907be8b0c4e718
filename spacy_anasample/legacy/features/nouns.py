"""The features of names, definite noun phrases, speakers and pronominal adverbs."""

import zlib
from functools import lru_cache

import numpy as np

from ...candidates.distant import base_nouns
from ...candidates.pairs import Pairs
from ...grammar.agreement import PLURAL, SINGULAR
from ...grammar.clauses import Function
from ...grammar.forms import Article, Form
from ...grammar.lexicon import Trait, lexicon
from ...grammar.markables import Markables
from ...grammar.persons import Person
from ...grammar.pronouns import Kind
from ...grammar.speech import vocatives
from ...grammar.sureness import sureness
from ...scoring.features.table import FeatureTable
from ...scoring.features.vocabulary import Vocabulary
from ...support.arrays import Array, int_columns, product, run_max
from ...support.registry import register
from ..speakers import speakers, voices_of
from .grammar import MEANING_TRAITS
from .table import GroupedTable

_ENTITIES = {"PER": 1, "ORG": 2, "LOC": 3, "MISC": 4}
# A noun's likeness to these says whether it tends to describe a name, or to refer at all.
_TYPICAL_NOUNS = ["Konzern", "Stadt", "Land", "Mann", "Politiker", "Partei", "Tier", "Jahr", "Frage", "Ende"]
_SENTENCE_DISTANCES = [0, 1, 2, 3, 4, 7, 12, 25]
_ADVERBS = {
    "damit": 1,
    "dabei": 2,
    "darum": 2,
    "dadurch": 2,
    "danach": 2,
    "dazu": 3,
    "dafür": 3,
    "dagegen": 3,
    "davon": 4,
    "darin": 5,
    "daraus": 5,
    "darunter": 4,
    "das": 6,
    "dies": 6,
}


@lru_cache(maxsize=100_000)
def _bit(lemma: str) -> int:
    """One of 62 bits, so that a set of a few words is one number."""
    return 1 << zlib.crc32(lemma.lower().encode("utf-8", "replace")) % 62


def _describe(m: Markables, row: int) -> tuple[int, ...]:
    parse, phrase = m.parse, m.phrases[row]
    adjectives = attributes = names = has_clause = 0
    for child in parse.children.get(phrase.head, ()):
        tag, dep = parse.tags[child], parse.deps[child]
        if tag in ("ADJA", "CARD"):
            adjectives |= _bit(parse.lemmas[child])
        elif dep in ("ag", "mnr", "pg", "op"):
            attributes |= _bit(
                parse.lemmas[max(child, parse.child(child, "nk")) if tag[:1] == "A" else child]
            )
        has_clause |= dep in ("rc", "re", "oc")
    for token in phrase.conjuncts or phrase.core:
        names |= _bit(parse.lemmas[token])
    is_before_comma = parse.word_at(parse.after(phrase.head)) == ","
    entity, word = _ENTITIES.get(parse.entities[phrase.core[-1]], 0), parse.lower[phrase.head]
    lemma = parse.lemmas[phrase.head]
    tagged = parse.tags[phrase.head] in ("KOUS", "PTKVZ")
    return (
        adjectives,
        attributes,
        names,
        zlib.crc32(lemma.encode("utf-8", "replace")),
        len(lemma),
        has_clause,
        is_before_comma,
        entity,
        _ADVERBS.get(word, 0),
        tagged,
    )


class _Described:
    """Columns of shape (markables,). The first three are sets of words."""

    def __init__(self, m: Markables) -> None:
        columns = int_columns([_describe(m, row) for row in range(len(m))], 10)
        self.adjectives, self.attributes, self.names, self.lemma, self.length, *rest = columns
        self.has_clause, self.before_comma, self.entity, self.adverb, self.is_conjunction = rest
        self.vectors = lexicon().vectors(m.word)


def _each(m: Markables, described: _Described) -> FeatureTable:
    table = FeatureTable()
    table.category("form.form", m.form, len(Form))
    table.category("form.article", m.article, len(Article))
    table.category("form.person", m.person, len(Person))
    table.category("syntax.function", m.function, len(Function))
    table.category("meaning.entity", described.entity, 5)
    table.number("agreement.plural", m.likely == PLURAL)
    table.number("form.adjectives", described.adjectives > 0)
    table.number("form.attributes", described.attributes > 0)
    table.number("form.clause", described.has_clause)
    table.number("meaning.person", m.shared(sureness).is_person)
    table.number("meaning.frequency", m.traits[:, Trait.FREQUENCY])
    table.number("discourse.quoted", m.shared(voices_of) != 0)
    table.number("discourse.repeated", m.wording != np.arange(len(m)))
    table.numbers("meaning.class", m.traits[:, Trait.HUMAN : Trait.ABSTRACT + 1])
    return table


def _add_likeness(table: FeatureTable, pairs: Pairs, described: _Described) -> None:
    m, anaphor, candidate = pairs.markables, pairs.anaphor, pairs.candidate
    are_nouns = m.is_noun_phrase[anaphor] & ~pairs.is_none

    def same(column: Array) -> Array:
        flags: Array = (column[anaphor] == column[candidate]) & are_nouns
        return flags

    same_lemma, same_base = same(described.lemma), same(m.shared(base_nouns))
    longer = np.sign(described.length[anaphor] - described.length[candidate])
    table.number("form.same_name", same(m.identity))
    table.number("form.same_wording", same(m.wording))
    table.number("form.same_lemma", same_lemma)
    table.category("form.compound", (same_base & ~same_lemma) * (2 + longer), 4)
    table.number("form.shared_word", (described.names[anaphor] & described.names[candidate] > 0) & are_nouns)
    table.number("form.same_words", same(described.names))
    table.number("form.any_alike", run_max(same_base, pairs.starts))
    table.number("form.any_same", run_max(same_lemma, pairs.starts))
    table.category("position.nearer_alike", pairs.nearer(same_base) * same_base, 3)
    for name in ("adjectives", "attributes"):
        own, other = getattr(described, name)[anaphor], getattr(described, name)[candidate]
        table.number(f"form.shared_{name}", (own & other > 0) & are_nouns)
        table.number(f"form.new_{name}", (own & ~other > 0) & are_nouns)
        table.number(f"form.other_{name}", (own & ~other > 0) & (other & ~own > 0))
    predicate = m.predicate[candidate]
    table.number(
        "form.said_to_be", (predicate >= 0) & (described.lemma[predicate] == described.lemma[anaphor])
    )
    cosine = np.einsum("nd,nd->n", described.vectors[anaphor], described.vectors[candidate]) * (
        are_nouns & ~same_lemma
    )
    table.number("meaning.likeness", 2 * cosine)
    table.number("meaning.close_likeness", 4 * np.maximum(cosine - 0.5, 0))
    classes = np.einsum("nd,nd->n", m.traits[anaphor, MEANING_TRAITS], m.traits[candidate, MEANING_TRAITS])
    table.number("meaning.same_class", classes * are_nouns)
    by_entity = m.traits[:, [Trait.ABSTRACT, Trait.HUMAN, Trait.GROUP, Trait.PLACE, Trait.THING]]
    describes = by_entity[anaphor, described.entity[candidate]] * (m.form[candidate] == Form.NAME) * are_nouns
    table.number("meaning.describes_name", describes)
    table.category("position.nearer_names", pairs.nearer(describes > 0.3), 3)
    shared = m.likely[anaphor] & m.likely[candidate]
    is_person = m.shared(sureness).is_person
    fits = is_person[anaphor] & is_person[candidate] & (shared > 0) & are_nouns
    fits &= (m.kind[anaphor] == Kind.DEFINITE) & (m.form[candidate] == Form.NAME)
    is_latest = fits & (pairs.nearer(fits) == 0) & ~run_max(same_lemma, pairs.starts)
    speaks = np.isin(anaphor, m.shared(speakers))
    table.category(
        "meaning.latest_person", np.select([is_latest & speaks, is_latest], [2, 1]), 3
    )  # `Lind ... sagt die Ärztin`
    table.number("agreement.gender", (shared > 0) & ~pairs.is_none)
    table.number(
        "agreement.number", (m.likely[anaphor] & SINGULAR > 0) == (m.likely[candidate] & SINGULAR > 0)
    )


def _add_voices(table: FeatureTable, pairs: Pairs) -> None:
    m, anaphor, candidate = pairs.markables, pairs.anaphor, pairs.candidate
    is_speaker = (m.kind[anaphor] == Kind.SPEAKER) & ~pairs.is_none
    voices, speaker = m.shared(voices_of), m.shared(speakers)
    own, other = speaker[anaphor], speaker[candidate]
    is_same_voice, is_same_person = (
        voices[anaphor] == voices[candidate],
        m.person[anaphor] == m.person[candidate],
    )
    says_i = m.person[anaphor] == Person.SPEAKER
    speaks = is_speaker & (own >= 0) & (m.wording[own] == m.wording[candidate])
    table.number("discourse.same_voice", is_same_voice & ~pairs.is_none)
    table.number("discourse.same_person", is_speaker & is_same_person)
    table.number("discourse.same_voice_and_person", is_speaker & is_same_voice & is_same_person)
    table.number("discourse.speaker", speaks & says_i)
    table.number("discourse.speaker_addressed", speaks & ~says_i)
    table.number("discourse.has_speaker", (own >= 0) & (m.kind[anaphor] == Kind.SPEAKER))
    are_known = is_speaker & (own >= 0) & (other >= 0) & ~is_same_voice
    are_same = are_known & (m.wording[own] == m.wording[other])
    table.category("discourse.speakers", np.select([are_same, are_known], [2, 1]), 3)
    is_vocative = m.shared(vocatives)[candidate] & is_speaker
    table.number("discourse.addressed", is_vocative & is_same_voice & ~says_i)
    table.number("discourse.was_addressed", is_vocative & ~is_same_voice & says_i)
    table.number("discourse.spoke", is_speaker & np.isin(candidate, speaker))
    table.category("position.nearer_persons", pairs.nearer(is_speaker & is_same_person) * is_speaker, 3)


@register("features", "legacy.nouns")
def noun_features(pairs: Pairs, vocabulary: Vocabulary) -> FeatureTable:
    """The hand-made features for all anaphors but the five kinds of pronoun."""
    m, anaphor, candidate = pairs.markables, pairs.anaphor, pairs.candidate
    table, described = GroupedTable(), _Described(m)
    each = _each(m, described)
    table.number("none.none", pairs.is_none)
    table.include(each, anaphor, "anaphor")
    table.include(each, candidate, "candidate")
    typical = lexicon().vectors(np.array([lexicon().row(noun) for noun in _TYPICAL_NOUNS]))
    table.numbers("meaning.like", 2 * product(described.vectors, typical.T)[anaphor])
    table.category("form.adverb", described.adverb[anaphor], 7)
    table.number("form.conjunction", described.is_conjunction[anaphor])
    table.number("form.before_comma", described.before_comma[anaphor])
    table.number("syntax.before_verb", (m.head < m.clause)[anaphor])
    table.category("position.sentences", np.digitize(pairs.sentence_distance, _SENTENCE_DISTANCES), 9)
    table.number("position.markables", np.log1p(np.abs(anaphor - candidate)) / 2)
    table.number("position.follows", candidate > anaphor)
    table.number("position.same_clause", (m.clause[anaphor] == m.clause[candidate]) & ~pairs.is_none)
    table.number("position.opens_text", (m.sentence == m.sentence[m.doc.searchsorted(m.doc)])[candidate])
    table.category("position.nearer_subjects", pairs.nearer(m.function[candidate] == Function.SUBJECT), 3)
    _add_likeness(table, pairs, described)
    _add_voices(table, pairs)
    return table
