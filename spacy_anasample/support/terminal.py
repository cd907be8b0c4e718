"""Make users' text safe to print in a terminal."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """The text with its control characters replaced, since a terminal would obey them."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))
