"""The entry point that tells spaCy of `anaphora_resolver`.

spaCy imports this whenever any pipeline is built. It lies outside the package, so that this import is cheap
and takes no names of attributes from other programs.
"""

from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe


@Language.factory(
    "anaphora_resolver",
    default_config={
        "model": "default",
        "mentions": "pronouns",
        "threshold": None,
        "rewrite_threshold": 0.7,
        "pronouns": None,
        "markables": None,
        "span_prefix": None,
        "known": None,
    },
    requires=["token.dep", "token.head", "token.tag", "token.morph"],
    assigns=[
        "token._.antecedent",
        "token._.anaphora",
        "doc._.anaphora",
        "doc._.anaphora_chains",
        "doc._.anaphora_text",
        "token._.anaphora_entity",
        "doc._.anaphora_entities",
        "doc._.anaphora_quotations",
        "doc._.anaphora_rewritten",
        "doc._.anaphora_replacements",
        "doc._.anaphora_resolved",
    ],
    retokenizes=True,
    default_score_weights={"anaphora_f": 1.0, "anaphora_p": 0.0, "anaphora_r": 0.0},
)
def make_resolver(
    nlp: Language,
    name: str,
    model: str,
    mentions: str,
    threshold: float | None,
    rewrite_threshold: float,
    pronouns: list[str] | None,
    markables: str | None,
    span_prefix: str | None,
    known: list[Any] | None,
) -> Pipe:
    """Build the component. `docs/api.md` explains the settings."""
    from spacy_anasample.component import AnaphoraResolver

    return AnaphoraResolver(
        nlp,
        name,
        model=model,
        mentions=mentions,
        threshold=threshold,
        rewrite_threshold=rewrite_threshold,
        pronouns=pronouns,
        markables=markables,
        span_prefix=span_prefix,
        known=known,
    )
