"""Users' text stays text in a terminal."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """A terminal would obey control characters."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))
