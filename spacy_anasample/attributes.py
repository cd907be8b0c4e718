"""Register the attributes on Token, Span and Doc."""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc, Span, Token

from .doc import entities, links, quotations, store
from .errors import AnasampleError
from .rewriting.replacements import get_replacements, get_rewritten
from .rewriting.unresolved import get_unresolved

_GETTERS: dict[Any, dict[str, Callable[[Any], Any]]] = {
    Token: {
        "antecedent": links.get_antecedent,
        "anaphora": links.get_link,
        "anaphora_entity": entities.get_entity,
    },
    Span: {
        "anaphora_rewritten": get_rewritten,
        "anaphora_replacements": get_replacements,
        "anaphora_unresolved": get_unresolved,
    },
    Doc: {
        "anaphora": links.get_links,
        "anaphora_chains": entities.get_chains,
        "anaphora_entities": entities.get_entities,
        "anaphora_quotations": quotations.get_quotations,
        "anaphora_text": links.get_text,
        "anaphora_resolved": store.is_resolved,
        "anaphora_rewritten": get_rewritten,
        "anaphora_replacements": get_replacements,
    },
}


def _refuse_change(owner: object, value: object) -> None:
    raise AnasampleError(
        "The resolver's attributes are read-only, since links, chains and entities must agree. "
        "To correct links, edit the output of `anasample resolve --format marked`."
    )


def register_extensions() -> str:
    """Register all whose names are free. Returns a message on those that another program has taken, or ""."""
    taken = []
    for name in store.NAMES:  # spaCy copies only registered extensions when it joins Docs
        Token.set_extension(name, default=None, force=True)
    for owner, getters in _GETTERS.items():
        for name, getter in getters.items():
            if not owner.has_extension(name):
                owner.set_extension(name, getter=getter, setter=_refuse_change)
            elif getter not in owner.get_extension(name):
                taken.append(f"{owner.__name__}._.{name}")
    if not taken:
        return ""
    return (
        f"Another program has registered {', '.join(taken)}, which spacy-anasample needs. "
        "Rename it, or free it with spaCy's `remove_extension`."
    )
