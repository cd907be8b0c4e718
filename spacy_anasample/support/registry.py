"""Filters, scorers, decoders, samplers, classifiers and feature sets by name, in spaCy's `misc` registry."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, TypeVar, cast

import catalogue
from spacy.util import registry

from ..errors import unknown_choice

T = TypeVar("T", bound=Callable[..., Any])

# The module that registers the built-in ones. Resolving text never needs those that import scikit-learn.
_BUILT_IN = {
    "filter": "candidates.filters",
    "scorer": "scoring.built_in",
    "decoder": "decoding.built_in",
    "features": "scoring.features.sets",
    "stored": "scoring.stored",
    "trainer": "learning.trainers",
    "sampler": "learning.sampling",
    "classifier": "learning.estimators.built_in",
}
# Opens the names of what only stored models need. Looking one up is the one way into `legacy/`.
LEGACY = "legacy."
_SUPPLIED_BY_TRAINING = ("levels", "random_state", "classifier", "start")


@dataclass(frozen=True)
class Choice:
    """Something registered, with its options."""

    name: str
    options: dict[str, Any] = field(default_factory=dict)


def register(kind: str, name: str) -> Callable[[T], T]:
    """A decorator that makes a function or class known as `spacy_anasample.KIND.NAME`."""

    def add(function: T) -> T:
        registry.misc.register(f"spacy_anasample.{kind}.{name}", func=function)
        return function

    return add


def names(kind: str) -> list[str]:
    """All registered names of a kind, with those of plug-ins."""
    import_module(f"spacy_anasample.{_BUILT_IN[kind]}")
    prefix = f"spacy_anasample.{kind}."
    found = [name.removeprefix(prefix) for name in registry.misc.get_all() if name.startswith(prefix)]
    return sorted(name for name in found if not name.startswith(LEGACY))


def lookup(kind: str, name: str) -> Callable[..., Any]:
    """What is registered under a name. The error lists the choices."""
    key = f"spacy_anasample.{kind}.{name}"
    import_module(f"spacy_anasample.{'legacy' if name.startswith(LEGACY) else _BUILT_IN[kind]}")
    # The registry's own look-up searches the installed packages, which is too slow to do for each Doc.
    if registered := catalogue.REGISTRY.get((*registry.misc.namespace, key)):
        return cast(Callable[..., Any], registered)
    if key not in registry.misc:
        raise unknown_choice("feature set" if kind == "features" else kind, name, names(kind))
    found: Callable[..., Any] = registry.misc.get(key)
    return found


def completed(kind: str, choice: Choice) -> Choice:
    """A choice with all its options, which are its parameters with a default. Refuses unknown ones."""
    parameters = inspect.signature(lookup(kind, choice.name)).parameters.values()
    defaults = {
        p.name: p.default
        for p in parameters
        if p.default is not p.empty and p.name not in _SUPPLIED_BY_TRAINING
    }
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
    for key in choice.options:
        if key not in defaults and not takes_any:
            raise unknown_choice(f"setting of {kind} {choice.name!r}:", key, ["name", *defaults])
    return Choice(choice.name, defaults | choice.options)
