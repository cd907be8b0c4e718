"""Samplers, classifiers and feature sets by name, in spaCy's `misc` registry."""

import inspect
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any, TypeVar, cast

import catalogue
from spacy.util import registry

from ..errors import unknown_choice

T = TypeVar("T", bound=Callable[..., Any])

# Imported on use: resolving text must not pay for importing scikit-learn.
_BUILT_IN = {
    "sampler": "learning.sampling",
    "classifier": "learning.estimators.built_in",
    "features": "scoring.features.sets",
    "scorer": "scoring.stored",
}


def register(kind: str, name: str) -> Callable[[T], T]:
    def add(function: T) -> T:
        registry.misc.register(f"spacy_anasample.{kind}.{name}", func=function)
        return function

    return add


def names(kind: str) -> list[str]:
    import_module(f"spacy_anasample.{_BUILT_IN[kind]}")
    prefix = f"spacy_anasample.{kind}."
    return sorted(name.removeprefix(prefix) for name in registry.misc.get_all() if name.startswith(prefix))


def lookup(kind: str, name: str) -> Callable[..., Any]:
    key = f"spacy_anasample.{kind}.{name}"
    # The registry's own look-up searches the installed packages, which is too slow to do for each Doc.
    if registered := catalogue.REGISTRY.get((*registry.misc.namespace, key)):
        return cast(Callable[..., Any], registered)
    import_module(f"spacy_anasample.{_BUILT_IN[kind]}")
    if key not in registry.misc:
        raise unknown_choice("feature set" if kind == "features" else kind, name, names(kind))
    found: Callable[..., Any] = registry.misc.get(key)
    return found


def options_of(kind: str, name: str) -> list[str]:
    """A plug-in's options are its parameters with a default, less those that training supplies."""
    parameters = inspect.signature(lookup(kind, name)).parameters.values()
    supplied = ("levels", "random_state", "classifier")
    return [p.name for p in parameters if p.default is not p.empty and p.name not in supplied]


def check_options(kind: str, name: str, given: Iterable[str]) -> None:
    known = options_of(kind, name)
    for key in given:
        if key not in known:
            raise unknown_choice(f"setting of {kind} {name!r}:", key, ["name", *known])
