"""Load the spaCy pipeline that parses for us."""

from functools import cache

import spacy
from spacy.language import Language

from .errors import AnasampleError
from .grammar.parse import check_language

DEFAULT_PIPELINE = "de_core_news_md"
FACTORY = "anaphora_resolver"


def load_pipeline(name: str) -> Language:
    """A German pipeline, by name or folder."""
    try:
        nlp = spacy.load(name)
    except OSError as error:
        raise AnasampleError(
            f"Cannot load the spaCy pipeline {name!r}. Give --pipeline a folder or an installed package; "
            f"`python -m spacy download {DEFAULT_PIPELINE}` installs the default."
        ) from error
    check_language(nlp.lang or "xx")
    return nlp


def without_resolver(nlp: Language) -> Language:
    """The same pipeline, with any resolver taken out."""
    for name in nlp.component_names:
        if nlp.get_pipe_meta(name).factory == FACTORY:
            nlp.remove_pipe(name)
    return nlp


@cache
def parser(name: str = DEFAULT_PIPELINE) -> Language:
    """A pipeline that only parses, loaded once."""
    return without_resolver(load_pipeline(name))
