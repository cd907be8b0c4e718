from pathlib import Path

import spacy
from spacy.tokens import Doc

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
