"""Where an MMAX2 project keeps a document's words and levels, as its own files say."""

import glob
import re
from dataclasses import dataclass
from pathlib import Path

from ..errors import bad_file
from .safe_xml import elements, local_name

COMMON_PATHS = "common_paths.xml"
# Where levels lie in a copy that has lost its `common_paths.xml`, seen from the words.
_USUAL_FOLDERS = (".", "../[Mm]arkables", "[Mm]arkables")


@dataclass(frozen=True)
class Project:
    """The files of one document."""

    name: str
    words: Path
    levels: dict[str, Path]


def document_name(file: Path) -> str:
    """The name that a document's files share."""
    return re.sub(r"(_words)?\.(xml|mmax)(\.gz)?$", "", file.name)


def _existing(folder: Path, *patterns: str) -> Path | None:
    found = (
        path for pattern in patterns for end in ("", ".gz") for path in sorted(folder.glob(pattern + end))
    )
    return next(found, None)


def _common_paths(folder: Path) -> tuple[Path, Path, dict[str, str]]:
    """The folders of the base data and of the markables, and each level's file, with `$` for the document."""
    folders, levels = {"basedata_path": folder, "markable_path": folder}, {}
    if (path := folder / COMMON_PATHS).is_file():
        for element in elements(path, *folders, "level"):
            value = (element.text or "").strip().replace("\\", "/")
            if local_name(element) != "level":
                folders[local_name(element)] = folder / value
            elif value:
                levels[str(element.get("name"))] = value
    return folders["basedata_path"], folders["markable_path"], levels


def _usual_levels(name: str, words: Path) -> dict[str, Path]:
    found = (
        path
        for folder in _USUAL_FOLDERS
        for path in sorted(words.parent.glob(f"{folder}/{glob.escape(name)}_*_level.xml*"))
    )
    named = ((path.name.removeprefix(f"{name}_").rpartition("_level.xml")[0], path) for path in found)
    return {level: path for level, path in named if "_" not in level}  # else it is of the document `NAME_2`


def words_of(project: Path) -> Path:
    """The words file that a `.mmax` file names."""
    base, _, _ = _common_paths(project.parent)
    for element in elements(project, "words"):
        given = (element.text or "").strip().replace("\\", "/")
        name = glob.escape(Path(given).name)
        if name and (base / given).is_file():
            return (base / given).resolve()
        if name and (found := _existing(base, name) or _existing(project.parent, name, f"*/{name}")):
            return found.resolve()
    raise bad_file(project, f"the words file that it names is not where {COMMON_PATHS} says, nor near it.")


def project_of(file: Path, is_words: bool) -> Project:
    """A document's files, found from its `.mmax` file, or from a words file that has none."""
    words, name = file.resolve() if is_words else words_of(file), document_name(file)
    folders = (words.parent, words.parent.parent) if is_words else (file.parent,)
    _, markables, patterns = _common_paths(
        next((f for f in folders if (f / COMMON_PATHS).is_file()), file.parent)
    )
    listed = {level: markables / pattern.replace("$", name) for level, pattern in patterns.items()}
    levels = {
        level: found
        for level, path in listed.items()
        if (found := _existing(path.parent, glob.escape(path.name)))
    }
    return Project(
        name, words, levels or _usual_levels(name, words) or _usual_levels(document_name(words), words)
    )
