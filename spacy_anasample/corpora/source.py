"""The lines of a corpus file."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import AnasampleError, bad_file
from ..support import streams


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line without its end, numbered from 1."""
    number = 0
    with streams.open_bytes(path) as stream:
        try:
            for line in streams.lines(streams.text_lines(stream)):
                text = streams.checked(line).rstrip("\r\n").lstrip("\ufeff")
                number += 1
                yield number, text
        except UnicodeError as error:
            raise bad_file(
                path, "this or a later line is cut off or not text. Save as UTF-8.", number + 1
            ) from error
        except AnasampleError as error:
            raise bad_file(path, str(error), number + 1) from error


def whole_text(path: Path) -> str:
    """A file's text, with its line ends as they are."""
    with streams.open_bytes(path) as stream:
        try:
            return streams.whole_text(stream)
        except AnasampleError as error:
            raise bad_file(path, str(error)) from error
