"""Clauses, their subjects and predicates, and the role of a noun phrase in them."""

from dataclasses import dataclass
from enum import IntEnum

from .parse import Parse, tokens_where
from .words import WORDS


class ClauseType(IntEnum):
    """How a clause stands to its sentence."""

    MAIN = 0
    SUBORDINATE = 1
    RELATIVE = 2
    INFINITIVE = 3
    REPORTED = 4
    VERBLESS = 5


class Function(IntEnum):
    """The grammatical function of a phrase."""

    SUBJECT = 0
    ACCUSATIVE = 1
    DATIVE = 2
    PREPOSITIONAL_OBJECT = 3
    ADVERBIAL = 4
    ATTRIBUTE = 5
    GENITIVE = 6
    PREDICATE = 7
    APPOSITION = 8
    DETERMINER = 9
    EXPLETIVE = 10
    FRAGMENT = 11
    COMPARISON = 12
    AGENT = 13
    OTHER = 14


class Slot(IntEnum):
    """How a noun stands to the word that selects it."""

    SUBJECT = 0
    OBJECT = 1
    DATIVE = 2
    PREPOSITIONAL = 3
    POSSESSOR = 4


_FUNCTIONS = {
    "sb": Function.SUBJECT,
    "oa": Function.ACCUSATIVE,
    "oa2": Function.ACCUSATIVE,
    "da": Function.DATIVE,
    "og": Function.PREPOSITIONAL_OBJECT,
    "op": Function.PREPOSITIONAL_OBJECT,
    "mo": Function.ADVERBIAL,
    "cvc": Function.ADVERBIAL,
    "mnr": Function.ATTRIBUTE,
    "ag": Function.GENITIVE,
    "pg": Function.GENITIVE,
    "pd": Function.PREDICATE,
    "app": Function.APPOSITION,
    "par": Function.APPOSITION,
    "ep": Function.EXPLETIVE,
    "ph": Function.EXPLETIVE,
    "ROOT": Function.FRAGMENT,
    "cc": Function.COMPARISON,
    "sbp": Function.AGENT,
}
_SLOTS = {
    Function.SUBJECT: Slot.SUBJECT,
    Function.EXPLETIVE: Slot.SUBJECT,
    Function.AGENT: Slot.SUBJECT,
    Function.ACCUSATIVE: Slot.OBJECT,
    Function.DATIVE: Slot.DATIVE,
    Function.GENITIVE: Slot.POSSESSOR,
}
_FUNCTIONS_AND_SLOTS = {dep: (f, _SLOTS.get(f, Slot.PREPOSITIONAL)) for dep, f in _FUNCTIONS.items()}
_OTHER = Function.OTHER, Slot.PREPOSITIONAL
PREPOSITION_TAGS = frozenset({"APPR", "APPRART", "APPO"})
NOUN_TAGS = frozenset({"NN", "NE", "NNE"})


@dataclass(slots=True)
class Clause:
    """A verb with its chain of auxiliaries. The numbers are tokens."""

    head: int
    parent: int
    depth: int
    type: ClauseType
    first_conjunct: int
    verb: int  # the last of the chain of auxiliaries
    predicate: int  # the verb, or the adjective or noun after a copula
    lemma: str  # of the predicate, with its particle
    subject: int  # -1 where the clause has none of its own
    passive: bool
    reflexive: bool
    has_object: bool
    has_clause_argument: bool


@dataclass(slots=True)
class Role:
    """What a phrase does in its clause. The numbers are tokens, or -1."""

    function: Function
    slot: Slot
    selector: str  # lemma of the verb or noun that the phrase depends on
    governor: int
    preposition: int


class Clauses:
    """The clauses of a parse."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.of = list(range(parse.size))  # the head of each token's clause
        self.first_conjunct = list(range(parse.size))
        self.by_head: dict[int, Clause] = {}
        heads, of = parse.heads, self.of
        self._compared = {heads[t] for t in tokens_where(parse.deps, {"cm"}) if not parse.is_space[t]}
        conjuncts = set(tokens_where(parse.deps, {"cj", "cd"}))
        verbs = tokens_where(parse.tags, {tag for tag in set(parse.tags) if tag[:1] == "V"})
        openers = set(filter(self._opens_clause, verbs))
        for token in parse.top_down:
            head = heads[token]
            if token in conjuncts:
                self.first_conjunct[token] = self.first_conjunct[head]
            if head == token or token in openers:
                self.by_head[token] = self._describe(token)
            else:
                of[token] = of[head]

    def around(self, token: int) -> Clause:
        """The innermost clause that a token stands in."""
        head = self.of[token]
        if head not in self.by_head:  # the parser hung the token on white space
            self.by_head[head] = self._describe(head, detached=True)
        return self.by_head[head]

    def _has_zu(self, verb: int) -> bool:
        return self.parse.tags[verb] == "VVIZU" or self.parse.child(verb, "pm") >= 0

    def _opens_clause(self, verb: int) -> bool:
        parse = self.parse
        return parse.tags[verb].endswith(("FIN", "IMP")) or self._has_zu(verb) or parse.child(verb, "sb") >= 0

    def _type(self, head: int) -> ClauseType:
        parse = self.parse
        if parse.tags[head][:1] != "V":
            return ClauseType.VERBLESS
        if self._has_zu(head):
            return ClauseType.INFINITIVE
        if parse.deps[head] == "rc":
            return ClauseType.RELATIVE
        if parse.child(head, "cp") >= 0:
            return ClauseType.SUBORDINATE
        if parse.deps[head] == "cj" and (first := self.by_head.get(self.of[self.first_conjunct[head]])):
            return first.type
        return ClauseType.REPORTED if parse.deps[head] in ("oc", "re") else ClauseType.MAIN

    def _has_clause_argument(self, chain: list[int], predicate: int) -> bool:
        parse = self.parse
        for link in {*chain, predicate}:
            for child in parse.children.get(link, ()):
                if (
                    parse.deps[child] in ("oc", "re", "sb")
                    and parse.tags[child][:1] == "V"
                    and child not in chain
                ):
                    return True
        return False

    def _describe(self, head: int, detached: bool = False) -> Clause:
        parse = self.parse
        chain = [head]
        while (verb := parse.child(chain[-1], "oc")) >= 0 and parse.tags[verb][:1] == "V":
            if self._opens_clause(verb):
                break
            chain.append(verb)
        verb = chain[-1]
        arguments = {parse.deps[c]: c for link in chain for c in parse.children.get(link, ())}
        predicate = arguments.get("pd", verb) if parse.lemmas[verb] in WORDS["copulas"] else verb
        particle = parse.lower[arguments["svp"]] if "svp" in arguments and predicate == verb else ""
        objects = parse.tag_at(arguments.get("oa", -1)), parse.tag_at(arguments.get("da", -1))
        parent = None if detached or parse.heads[head] == head else self.around(parse.heads[head])
        conjoined = parent is not None and parse.deps[head] == "cj"
        depth = 0
        if parent:
            depth = parent.depth if conjoined else parent.depth + 1
        return Clause(
            head=head,
            parent=parent.head if parent else -1,
            depth=depth,
            type=self._type(head),
            first_conjunct=parent.first_conjunct if parent and conjoined else head,
            verb=verb,
            predicate=predicate,
            lemma=particle + parse.lemmas[predicate],
            subject=arguments.get("sb", arguments.get("ep", -1)),
            passive=len(chain) > 1 and parse.tags[verb] == "VVPP" and parse.lemmas[chain[-2]] == "werden",
            reflexive="PRF" in objects,
            has_object="oa" in arguments,
            has_clause_argument=self._has_clause_argument(chain, predicate),
        )

    def role(self, token: int) -> Role:
        """The role of a phrase's head. A conjunct has its coordination's, and a noun its preposition's."""
        parse = self.parse
        top, preposition = self.first_conjunct[token], -1
        if parse.deps[top] == "nk" and parse.tags[parse.heads[top]] in PREPOSITION_TAGS:
            preposition = parse.heads[top]
            top = self.first_conjunct[preposition]
        function, slot = _FUNCTIONS_AND_SLOTS.get(parse.deps[top], _OTHER)
        if parse.tags[token] in ("PPOSAT", "PRELAT", "PDAT") and parse.deps[token] in ("nk", "ag"):
            function, slot = Function.DETERMINER, Slot.POSSESSOR
        elif preposition < 0 and top in self._compared:
            function, slot = Function.COMPARISON, Slot.PREPOSITIONAL
        governor, clause = parse.heads[top], self.around(token)
        if clause.passive and function == Function.SUBJECT:
            slot = Slot.OBJECT
        selector = parse.lemmas[governor]
        if parse.tags[governor][:1] == "V":
            selector = parse.lemmas[clause.verb] if clause.predicate == token else clause.lemma
        return Role(function, slot, selector, governor, preposition)
