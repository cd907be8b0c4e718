import json
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc

from spacy_anasample.candidates.pairs import Pairs
from spacy_anasample.candidates.ranking import Ranking
from spacy_anasample.decoding.assembly import assemble
from spacy_anasample.decoding.calibration import Calibration
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.model.config import Setup

DATA = Path(__file__).parent / "data"
TEXT = "Die Ärztin parkt ihren Wagen. Sie ist spät dran."
_MORPHOLOGY = {
    "m": "Gender=Masc",
    "f": "Gender=Fem",
    "n": "Gender=Neut",
    "s": "Number=Sing",
    "p": "Number=Plur",
}


def resolver(**settings):
    return spacy.blank("de").add_pipe("anaphora_resolver", config=settings)


def built(description):
    """A parsed Doc from `word/TAG/dep/steps to the head[/morphology letters[/lemma]]`."""
    rows = [[*token.split("/"), "", ""][:6] for token in description.split()]
    words, tags, deps, steps, morphs, lemmas = (list(column) for column in zip(*rows, strict=True))
    return Doc(
        spacy.blank("de").vocab,
        words=words,
        tags=tags,
        deps=deps,
        heads=[i + int(step) for i, step in enumerate(steps)],
        morphs=["|".join(_MORPHOLOGY[letter] for letter in morph) for morph in morphs],
        lemmas=[lemma or word for lemma, word in zip(lemmas, words, strict=True)],
    )


def decoded(decoder, doc, scores, threshold=0.5, calibration=None, groups=None):
    """`scores` is by rows of anaphor and candidate. A row paired with itself is "no antecedent"."""
    setup = Setup.from_dict({"decoder": {"name": decoder}, "pairs": {"filter": "sure"}})
    keys = sorted(scores)
    ranking = Ranking(
        Pairs(Markables([doc], full=decoder.endswith("chains")), *np.array(keys).T),
        np.array([scores[key] for key in keys]),
        groups,
    )
    decided = setup.make_decoder().decode(ranking, calibration or Calibration(), threshold)
    return assemble(ranking.pairs.markables, decided)


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def entities(doc):
    return [[span.text for span in entity.mentions] for entity in doc._.anaphora_entities]


def links(doc):
    return [(link.pronoun.text, link.antecedent.text) for link in doc._.anaphora]


def everything(doc):
    """All that the attributes say, in plain values."""
    return (
        [
            (
                x.pronoun.idx,
                x.antecedent.start_char,
                x.head.idx,
                x.entity.text,
                x.closest.text,
                x.kind,
                x.score,
            )
            for x in doc._.anaphora
        ],
        [[(span.text, score) for span, score in link.candidates] for link in doc._.anaphora],
        [[(span.start_char, span.text) for span in chain] for chain in doc._.anaphora_chains],
        doc._.anaphora_text,
    )
