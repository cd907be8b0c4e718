"""The errors that a user can mend."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class AnasampleError(ValueError):
    """Bad input or settings. The message names the cause and the remedy."""


def unknown_choice(what: str, given: object, choices: Iterable[str]) -> AnasampleError:
    """The error for a name that is none of the choices."""
    return AnasampleError(f"Unknown {what} {given!r}. Choose from: {', '.join(choices)}.")


def bad_file(path: object, problem: str, line: int | None = None) -> AnasampleError:
    """The error for a file, and a line in it where one is known."""
    return AnasampleError(f"{path}{f', line {line}' if line else ''}: {problem}")


@contextmanager
def needs_extra(extra: str, what: str) -> Iterator[None]:
    """Around the import of an optional package."""
    try:
        yield
    except ImportError as error:
        raise AnasampleError(f"{what} needs an extra: pip install 'spacy-anasample[{extra}]'.") from error
