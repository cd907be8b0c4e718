"""Which levels and attributes of an MMAX2 document hold its coreference."""

import re
from typing import NamedTuple

from ..errors import bad_file
from .mmax_project import Project
from .safe_xml import attribute, elements

# The Potsdam Commentary Corpus spreads its mentions over these, and points from one to another.
_POTSDAM = ("primmark", "secmark", "groups")
_SET, _POINTER = re.compile(r"set_\d+"), re.compile(r"(\w+:)?markable_\w+(;.*)?")
_COREFERENCE_NAME = re.compile("coref|ante|anaph", re.IGNORECASE)
NO_VALUE = ("", "empty")


class Level(NamedTuple):
    """A level's markables by id, and the names of its attributes for sets and for pointers, or ""."""

    markables: dict[str, dict[str, str]]
    sets: str
    pointers: str


def _likeliest(names: set[str]) -> str:
    """The one attribute, or of several the one whose name speaks of coreference."""
    ranked = sorted(names, key=lambda name: (not _COREFERENCE_NAME.search(name), "split" in name, name))
    return ranked[0] if len(names) == 1 or (names and _COREFERENCE_NAME.search(ranked[0])) else ""


def read_level(project: Project, name: str) -> Level:
    """Read one level."""
    path, markables = project.levels[name], {}
    for element in elements(path, "markable"):
        values = {str(key): str(value) for key, value in element.items()}
        markables[attribute(path, element, "id")] = values | {"span": attribute(path, element, "span")}
    given = {
        item for values in markables.values() for item in values.items() if item[0] not in ("id", "span")
    }
    sets = {
        key
        for key, value in given
        if _SET.fullmatch(value) or (key in ("coref_class", "coref_set") and value not in NO_VALUE)
    }
    pointers = {
        key
        for key, value in given
        if _POINTER.fullmatch(value) or (key == "anaphor_antecedent" and value not in NO_VALUE)
    }
    # Beside sets, other pointers are for bridging and the like.
    return Level(
        markables, _likeliest(sets), _likeliest(pointers & {"anaphor_antecedent"} if sets else pointers)
    )


def coreference_levels(project: Project, wanted: str | None) -> dict[str, Level]:
    """The one level with sets or pointers, and those that belong to it."""
    listed = ", ".join(project.levels) or "none"
    if wanted is not None and wanted not in project.levels:
        raise bad_file(project.words, f"has no level {wanted!r}. Its levels are: {listed}.")
    levels = {name: read_level(project, name) for name in project.levels}
    fitting = [wanted] if wanted else [name for name, level in levels.items() if level.sets or level.pointers]
    if len(fitting) > 1 and not set(fitting) <= set(_POTSDAM):
        raise bad_file(
            project.words, f"the levels {', '.join(fitting)} may all be coreference. Choose one with --level."
        )
    fitting = fitting or [name for name in levels if name in _POTSDAM or _COREFERENCE_NAME.search(name)]
    if not fitting:
        raise bad_file(project.words, f"no level has coreference sets or pointers. Its levels are: {listed}.")
    return {
        n: level for n, level in levels.items() if n in fitting or (n in _POTSDAM and fitting[0] in _POTSDAM)
    }
