"""The default feature set: both markables, and how they stand to each other."""

from collections.abc import Sequence

import numpy as np

from ...candidates.pairs import Pairs
from ...errors import unknown_choice
from ...grammar.clauses import Function
from ...grammar.forms import Form
from ...grammar.lexicon import Trait, lexicon
from ...grammar.markables import Markables
from ...grammar.parse import MAX_CLIMB
from ...grammar.pronouns import Kind
from ...scoring.features.table import FeatureTable
from ...scoring.features.vocabulary import Vocabulary
from ...support.arrays import Array, RowsByKey, first_true, one_of, run_max
from ...support.registry import register
from .constructions import construction_table
from .dialogue import add_dialogue_features
from .entities import add_entity_features
from .grammar import AGREEMENT_TRAITS
from .mention import Mentions
from .recurrences import add_recurrences
from .referring import anaphor_table
from .table import GroupedTable

VERSIONS = (1, 2, 3, 4)
GROUPS = ["form", "agreement", "syntax", "position", "discourse", "meaning", "referring"]
_WORD_DISTANCES = [-8, -3, 0, 2, 3, 4, 6, 9, 13, 18, 25, 35, 50, 75]


@register("features", "legacy.default")
def default_features(
    pairs: Pairs, vocabulary: Vocabulary, *, without: Sequence[str] = (), version: int = VERSIONS[-1]
) -> FeatureTable:
    """The hand-made features of the pairs. Each version adds columns to those of the last."""
    if version not in VERSIONS:
        raise unknown_choice("version of the features", str(version), map(str, VERSIONS))
    for group in without:
        if group not in GROUPS:
            raise unknown_choice("group of features", group, GROUPS)
    mentions = Mentions(pairs.markables, vocabulary)
    table, each = GroupedTable(), mentions.table
    table.number("none.none", pairs.is_none)
    table.include(each, pairs.anaphor, "anaphor")
    table.include(each, pairs.candidate, "candidate")
    table.include(mentions.noun_table, pairs.candidate, "candidate")
    rows, which = np.unique(pairs.anaphor, return_inverse=True)
    table.include(anaphor_table(mentions, rows), which, "anaphor")
    for add_group in (_agreement, _position, _syntax, _discourse, _meaning):
        add_group(table, pairs, mentions)
    if version >= 2:
        table.include(construction_table(mentions, rows), which, "anaphor")
        table.include(mentions.topic_table, pairs.candidate, "candidate")
        add_recurrences(table, pairs, mentions)
    if version >= 3:
        add_entity_features(table, pairs, mentions)
    if version >= 4:
        add_dialogue_features(table, pairs, mentions)
    table.drop_groups(without)
    return table


def _agrees(pairs: Pairs) -> Array:
    likely = pairs.markables.likely
    agrees: Array = (likely[pairs.anaphor] & likely[pairs.candidate] > 0) & ~pairs.is_none
    return agrees


def _agreement(table: FeatureTable, pairs: Pairs, mentions: Mentions) -> None:
    m, anaphor, candidate = pairs.markables, pairs.anaphor, pairs.candidate
    wanted = m.likely[anaphor]
    table.number("agreement.likely", _agrees(pairs))
    table.number("agreement.certain", m.likely[candidate] & ~wanted == 0)
    table.number("agreement.tagged", m.tagged[anaphor] & m.tagged[candidate] > 0)
    table.number("agreement.tagged_with_likely", wanted & m.tagged[candidate] > 0)
    shares = m.traits[candidate, AGREEMENT_TRAITS] * (wanted[:, None] >> np.arange(4) & 1)
    table.number("agreement.lexicon", shares.sum(axis=1) * (m.form[candidate] == Form.COMMON))
    named = np.zeros(len(m), dtype=np.int64)
    named[list(m.bearers)] = [bearer.gender for bearer in m.bearers.values()]
    # A first name or title is far surer than the tagger's guess at a surname.
    table.number("agreement.against_name", (named[candidate] > 0) & (m.likely[candidate] & wanted == 0))
    outer = m.container[candidate]
    table.number("agreement.container", (outer >= 0) & (m.likely[outer] & wanted > 0))
    table.number("agreement.same_pronoun", mentions.pronoun[anaphor] == mentions.pronoun[candidate])


def _position(table: FeatureTable, pairs: Pairs, mentions: Mentions) -> None:
    m, candidate, agrees = pairs.markables, pairs.candidate, _agrees(pairs)
    table.category("position.sentences", pairs.sentence_distance, 6)
    table.category(
        "position.words", np.digitize(pairs.word_distance, _WORD_DISTANCES), len(_WORD_DISTANCES) + 1
    )
    table.number("position.log_words", np.log1p(np.abs(pairs.word_distance)) / 2)
    table.number("position.follows", candidate > pairs.anaphor)
    table.category("position.markables", np.abs(pairs.anaphor - candidate), 7)
    table.category("position.gap", np.maximum(m.head[pairs.anaphor] - m.end[candidate], 0), 4)
    rivals = {
        "nouns": m.is_noun_phrase,
        "subjects": mentions.is_subject,
        "noun_subjects": mentions.is_subject & m.is_noun_phrase,
        "pronouns": m.is_personal_or_possessive,
        "people": (m.traits[:, Trait.HUMAN] > 0.5) | mentions.is_person,
    }
    for name, is_rival in rivals.items():
        table.category(f"position.nearer_{name}", pairs.nearer(agrees & is_rival[candidate]), 4)
    # These two kinds follow nearness where the others follow salience.
    nearer = 1 + pairs.nearer(agrees & m.stands_alone[candidate])
    for kind in (Kind.RELATIVE, Kind.DEMONSTRATIVE):
        table.category(f"position.{kind.name.lower()}", nearer * agrees * (m.kind[pairs.anaphor] == kind), 4)


def _relative_pronoun_before(m: Markables, row: int) -> int:
    """The token of the relative pronoun that opens an anaphor's clause, or -1."""
    for other in range(row - 1, max(row - 6, -1), -1):
        if m.phrases[other].kind == Kind.RELATIVE and m.clause[other] == m.clause[row]:
            return int(m.head[other])
    return -1


def _nearest_noun_above(m: Markables, row: int) -> int:
    """For `der Mann mit seinem Hund` and `Mia und ihr Bruder`, the phrase above the pronoun's own."""
    token = m.phrases[row].head
    if m.phrases[row].kind == Kind.POSSESSIVE:
        token = m.parse.heads[token]
    for _ in range(MAX_CLIMB):
        token = m.parse.heads[token]
        if token in m.simple_at:
            return m.simple_at[token]
        if m.parse.heads[token] == token:
            break
    return -1


def _surroundings(mentions: Mentions, row: int) -> tuple[int, ...]:
    m = mentions.markables
    modified = mentions.modified_by_clause(row)
    return (
        modified,
        _nearest_noun_above(m, row),
        _relative_pronoun_before(m, row),
        mentions.noun_behind[m.binder[row]],
    )


def _syntax(table: FeatureTable, pairs: Pairs, mentions: Mentions) -> None:
    m, anaphor, candidate = pairs.markables, pairs.anaphor, pairs.candidate
    own, other = m.clause[anaphor], m.clause[candidate]
    relation = first_true(
        {
            1: own == other,
            2: mentions.first_clause[anaphor] == mentions.first_clause[candidate],
            3: mentions.parent_clause[anaphor] == other,
            4: mentions.parent_clause[candidate] == own,
            5: pairs.sentence_distance == 0,
        }
    )
    table.category("syntax.clauses", relation, 6)
    table.category("syntax.clauses_subject", relation * mentions.is_subject[candidate], 6)
    table.number("syntax.parallel", m.function[anaphor] == m.function[candidate])
    binder = m.binder[anaphor]
    rows, which = np.unique(anaphor, return_inverse=True)
    modified, above, relative, behind_binder = mentions.columns(_surroundings, rows)[:, which]
    table.number("syntax.binder", (binder == candidate) | ((binder >= 0) & (behind_binder == candidate)))
    binder_agrees = (binder >= 0) & (binder != anaphor) & (m.likely[binder] & m.likely[anaphor] > 0)
    table.number("syntax.binder_agrees", binder_agrees & (m.form[binder] != Form.OTHER_PERSON))
    table.number("syntax.modified", (modified >= 0) & (m.head[modified] == m.head[candidate]))
    before_relative = (relative >= m.end[candidate]) & (relative - m.end[candidate] <= 2)
    table.number("syntax.before_own_relative", before_relative & (m.kind[anaphor] == Kind.PERSONAL))
    table.number("syntax.above", above == candidate)
    table.number("syntax.same_governor", mentions.selector[anaphor] == mentions.selector[candidate])


def _discourse(table: FeatureTable, pairs: Pairs, mentions: Mentions) -> None:
    m, anaphor, candidate = pairs.markables, pairs.anaphor, pairs.candidate
    own, other = mentions.quotation[anaphor], mentions.quotation[candidate]
    table.number("discourse.across_quotes", own != other)
    table.number("discourse.other_quotation", (own != other) & (own > 0) & (other > 0))
    table.category(
        "discourse.paragraphs", np.abs(mentions.paragraph[anaphor] - mentions.paragraph[candidate]), 3
    )

    index, recent = RowsByKey(m.wording), np.searchsorted(m.position, m.position - 400)[anaphor]
    first, here, now = (index.place(m.wording[candidate], row) for row in (recent, candidate, anaphor))
    subjects = np.concatenate([[0], np.cumsum(mentions.is_subject[index.rows])])
    table.category("discourse.mentions", now - first, 6)
    table.category("discourse.subject_mentions", subjects[now] - subjects[first], 4)
    table.number("discourse.mentioned_since", now - here > 1)
    table.number("discourse.first_mention", m.wording[candidate] == candidate)
    binder = m.binder[anaphor]
    is_object = one_of(m.function[anaphor], Function.ACCUSATIVE, Function.DATIVE)
    is_subject_again = (binder >= 0) & (binder != anaphor) & (m.wording[binder] == m.wording[candidate])
    table.number("discourse.same_as_subject", is_subject_again)
    table.number("discourse.same_as_co_argument", is_subject_again & is_object)


def _meaning(table: FeatureTable, pairs: Pairs, mentions: Mentions) -> None:
    m, anaphor, candidate = pairs.markables, pairs.anaphor, pairs.candidate
    is_person = mentions.is_person & (m.form == Form.NAME)
    nouns = lexicon().vectors(np.where(is_person, lexicon().row("Mann"), m.word))[candidate]
    selectors = lexicon().vectors(mentions.selector)
    wanted, own_selector = mentions.preference[anaphor], selectors[anaphor]
    fit = np.einsum("nd,nd->n", wanted, nouns) / 2
    has_noun = m.is_noun_phrase[candidate]
    table.number("meaning.fit", fit)
    best = run_max(np.where(has_noun & _agrees(pairs), fit, -1), pairs.starts)
    table.number("meaning.fit_behind_best", np.minimum(fit - best, 0) * has_noun)
    table.number("meaning.noun_and_governor", 2 * np.einsum("nd,nd->n", own_selector, nouns))
    table.number("meaning.governors", 2 * np.einsum("nd,nd->n", own_selector, selectors[candidate]))
    table.number("meaning.places", np.einsum("nd,nd->n", wanted, mentions.preference[candidate]) / 40)
