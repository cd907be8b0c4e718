"""How sure it is that a replacement names the right entity, and how sure it must be."""

import math
import tomllib
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..grammar.agreement import PLURAL
from ..grammar.lexicon import Trait, lexicon
from .context import Voices
from .slots import allowed_by, finite_verb

WEIGHTS = Path(__file__).with_name("sureness.toml")
_WEIGHTS = tomllib.loads(WEIGHTS.read_text(encoding="utf-8"))
# How sure a capitalised `Sie` or `Ihr` must be in a text that addresses its reader.
IF_ADDRESSED = 0.95
# The share of `ich` and `wir` among the subjects of a verb that is said of things.
RARELY = 0.03


class Way(NamedTuple):
    """The way back from a mention to the words that may replace it."""

    product: float  # of the scores of its links
    first_link: float
    form: str  # `es`, `plural`, `group`, or the kind of mention
    to_name: bool
    paragraphs: int = 0  # how many have begun since the entity's last mention
    sentences: int = 0  # the same

    def evidence(self) -> dict[str, float]:
        """What the calibration weighs."""
        odds = {"product": _log_odds(self.product), "first_link": _log_odds(self.first_link)}
        distances = {f"paragraphs_{min(self.paragraphs, 2)}": 1.0, "sentences": min(self.sentences, 3)}
        return odds | distances | {self.form: 1.0, "to_name" if self.to_name else "to_noun": 1.0}

    def sureness(self) -> float:
        """Of the replacements with a sureness of 0.8, four in five name the right entity."""
        total = sum(_WEIGHTS.get(name, 0.0) * value for name, value in self.evidence().items())
        return 1 / (1 + math.exp(-total))


def _log_odds(score: float) -> float:
    share = min(max(score, 0.001), 0.999)
    return math.log(share / (1 - share))


def _is_verb_of_things(verb: Token) -> bool:
    """`enthalten` and `liegen` are, `erhalten` and `dürfen` are not."""
    said_of_speakers = lexicon().traits[lexicon().row(verb.lemma_), Trait.SPEAKER_SUBJECT]
    return verb.lemma_ in ("sein", "werden") or (verb.tag_ == "VVFIN" and said_of_speakers < RARELY)


def is_surely_not_polite(word: Token, noun: Span, sureness: float, voices: Voices) -> bool:
    """Whether a pronoun stands for the noun, although `Sie dürfen` and `Ihre Karte` could mean the reader."""
    is_possessive = word.tag_ == "PPOSAT"
    if not word.text.startswith(("Sie", "Ihr", "Ihnen")) or not allowed_by(word, is_possessive) & PLURAL:
        return True
    verb = None if is_possessive else finite_verb(word)
    is_narrated = verb is not None and verb.tag_ != "VMFIN" and verb.morph.get("Tense", []) == ["Past"]
    traits = lexicon().traits[lexicon().row(noun.root.text)]
    is_name = any(token.ent_type_ == "PER" or token.tag_ == "NE" for token in noun)
    is_actor = is_name or traits[[Trait.HUMAN, Trait.GROUP, Trait.ANIMAL]].sum() > 0.5
    if voices.addresses_reader(word):
        return (is_actor or is_narrated) and sureness >= IF_ADDRESSED
    if is_actor or is_narrated:
        return True
    if voices.is_personal(word):
        return False
    return _is_verb_of_things(verb) if verb is not None else traits[Trait.ABSTRACT] < 0.5
