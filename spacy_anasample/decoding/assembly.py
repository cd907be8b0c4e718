"""From a decoder's decisions to the links and entities of a Resolution."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..candidates.filters import Reason
from ..candidates.ranking import Option
from ..grammar.agreement import ANY, narrow
from ..grammar.clauses import Function
from ..grammar.markables import Markables
from ..grammar.pronouns import Kind
from .resolution import Cluster, Resolution, Resolved, Speech

MAX_CANDIDATES = 8
MANY_NAMES = 30


@dataclass
class Decisions:
    """What a decoder has settled, by rows of markables."""

    sets: list[list[int]] = field(default_factory=list)  # of coreferent markables
    chosen: dict[int, list[Option]] = field(default_factory=dict)  # for each linked anaphor, the taken first
    options: dict[int, list[Option]] = field(default_factory=dict)
    vetoes: dict[tuple[int, int], Reason] = field(default_factory=dict)
    groups: dict[int, list[int]] = field(default_factory=dict)  # a group's first mention, and its members
    polite: set[int] = field(default_factory=set)  # each `Sie` that opens a sentence and addresses someone
    shown: dict[int, int] = field(default_factory=dict)  # an anaphor's antecedent, where not the nearest
    speeches: list[Speech] = field(default_factory=list)


def assemble(m: Markables, decided: Decisions) -> Resolution:
    """Each set is an entity, and so is each name, speaker, group and member of a group that is in none."""
    sets = [sorted(rows) for rows in decided.sets]
    alone = {*m.bearers, *decided.groups, *(row for members in decided.groups.values() for row in members)}
    alone.update(row for speech in decided.speeches for row in speech.people)
    sets += [[row] for row in alone.difference(*sets)]
    links: list[Resolved] = []
    entities = []
    for chain in sorted(sets):
        nouns = [row for row in chain if m.is_noun_phrase[row]]
        name = _fullest_mention(m, nouns or chain)
        members = next((decided.groups[row] for row in chain if row in decided.groups), [])
        values = _agreement(m, [row for row in chain if row not in decided.polite], name)
        entities.append(Cluster(chain, -1 if members else name, values, members))
        if nouns or not members:  # no span is right for a group that was named apart
            links += _links_of_chain(m, chain, nouns, name, decided)
    return Resolution(m, sorted(links), entities, decided.speeches, decided.options, decided.vetoes)


def _agreement(m: Markables, chain: list[int], name: int) -> int:
    """A first name or a noun decides. Of a surname or a firm, the pronouns know more than the tagger."""
    pronouns = [int(m.likely[row]) for row in chain if m.is_pronoun[row]]
    if name in m.bearers:
        return narrow(ANY, m.bearers[name].gender or ANY, *dict.fromkeys(pronouns), int(m.likely[name]))
    return narrow(ANY, int(m.likely[name]), *dict.fromkeys(pronouns))


def _links_of_chain(
    m: Markables, chain: list[int], nouns: list[int], name: int, decided: Decisions
) -> Iterator[Resolved]:
    linked = [(place, row) for place, row in enumerate(chain) if row in decided.chosen]
    if not linked:
        return
    nouns = [row for row in nouns if m.roles[row].function != Function.APPOSITION] or nouns
    to_noun, to_name = _ways_back(m, chain, name, decided.chosen)
    for place, anaphor in linked:
        (target, score), *others = decided.chosen[anaphor]
        antecedent = decided.shown.get(anaphor, -1)
        antecedent = antecedent if antecedent >= 0 else _nearest_noun_phrase(m, anaphor, target, nouns)
        closest = chain[place - 1] if place and target < anaphor else chain[min(place + 1, len(chain) - 1)]
        runners_up = [option for option in others[: MAX_CANDIDATES - 1] if option.row != antecedent]
        kind = Kind.SPEAKER if anaphor in decided.polite else Kind(m.kind[anaphor])
        candidates = [Option(antecedent, score), *runners_up]
        noun, to_antecedent = to_noun[anaphor]
        if m.identity[noun] != m.identity[antecedent] and antecedent in decided.chosen:
            to_antecedent *= decided.chosen[antecedent][0].score  # its own link made it this entity
        ways = round(to_antecedent, 4), round(to_name[anaphor], 4)
        yield Resolved(anaphor, antecedent, name, closest, score, candidates, kind, *ways)


def _ways_back(
    m: Markables, chain: list[int], name: int, chosen: dict[int, list[Option]]
) -> tuple[dict[int, Option], dict[int, float]]:
    """For each mention, the first noun phrase on its way back with its score, and the score to the name.

    If `er` takes `Paul` with 0.9, and `ihn` takes `er` with 0.8, the way from `ihn` to `Paul` has 0.72.
    """
    to_noun: dict[int, Option] = {}
    to_name: dict[int, float] = {}
    reaches_name = 1.0  # the link that joins the mentions before the name to it
    if name in chosen and chosen[name][0].row < name:
        reaches_name = chosen[name][0].score
    for row in chain:
        target, score = chosen[row][0] if row in chosen else (row, 1.0)
        is_there = m.is_noun_phrase[target] or target not in to_noun
        noun, rest = (target, 1.0) if is_there else to_noun[target]
        to_noun[row] = Option(noun, score * rest)
        onward = to_name.get(target, 1.0 if m.identity[target] == m.identity[name] else reaches_name)
        to_name[row] = 1.0 if m.identity[row] == m.identity[name] else score * onward
    return to_noun, to_name


def _nearest_noun_phrase(m: Markables, anaphor: int, target: int, nouns: list[int]) -> int:
    is_fixed_by_grammar = target > anaphor or m.phrases[anaphor].kind in (Kind.REFLEXIVE, Kind.RELATIVE)
    if m.is_noun_phrase[target] and is_fixed_by_grammar:
        return target
    place = bisect_left(nouns, anaphor)
    for noun in nouns[max(place - 3, 0) : place][::-1] + nouns[place : place + 3]:
        if not m.phrases[noun].start <= m.phrases[anaphor].head < m.phrases[noun].end:
            return noun
    return target


def _fullest_mention(m: Markables, mentions: list[int]) -> int:
    """The longest name, else the first mention. One late occurrence among very many is a slip or a joke."""
    if len(mentions) == 1:
        return mentions[0]
    counts = Counter(m.names[row] for row in mentions if row in m.names)

    def fullness(row: int) -> tuple[int, bool, bool]:
        words = m.names.get(row, ())
        if not words or (counts[words] == 1 and counts.total() > MANY_NAMES and row != mentions[0]):
            return 0, False, False
        return len(words), m.roles[row].function != Function.GENITIVE, not m.article[row]

    return max(mentions, key=fullness)
