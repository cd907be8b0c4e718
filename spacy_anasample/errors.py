"""The errors that a user can mend."""

from collections.abc import Iterable


class AnasampleError(ValueError):
    """Bad input or settings. The message names the cause and the remedy."""


def unknown_choice(what: str, given: object, choices: Iterable[str]) -> AnasampleError:
    """The error for a name that is none of the choices."""
    return AnasampleError(f"Unknown {what} {given!r}. Choose from: {', '.join(choices)}.")


def bad_file(path: object, problem: str, line: int | None = None) -> AnasampleError:
    """The error for a file, and a line in it where one is known."""
    return AnasampleError(f"{path}{f', line {line}' if line else ''}: {problem}")
