"""JSON in and out, with errors for users and with numbers as they were written."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import AnasampleError

# Legal in JSON, but they end a line for some readers, steer a terminal, or cannot be encoded.
_TO_ESCAPE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class Verbatim(str):
    """A piece of JSON that is written as it is. As a float, `1e400` would become `Infinity`."""


# Python writes `NaN` for a missing number, which is no JSON.
KEEPING_NUMBERS = json.JSONDecoder(parse_float=Verbatim, parse_int=Verbatim, parse_constant=lambda _: None)


@contextmanager
def json_errors(is_line: bool) -> Iterator[None]:
    """Turn a failure to read one line of JSONL, or a whole JSON file, into an error for users."""
    try:
        yield
    except json.JSONDecodeError as error:
        place = f"column {error.colno}" if is_line else f"line {error.lineno}, column {error.colno}"
        remedy = " Each line must be one whole object." if is_line else ""
        raise AnasampleError(f"not valid JSON ({error.msg}, {place}).{remedy}") from error
    except AnasampleError:
        raise
    except (RecursionError, ValueError) as error:
        raise AnasampleError("the JSON is nested too deeply or holds too long a number.") from error


def check_encodable(text: str) -> None:
    """Refuse a text with half of a surrogate pair, which JSON can hold and UTF-8 cannot."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise AnasampleError(
            f"the text has half a surrogate pair at offset {error.start}. Remove it."
        ) from error


def plain_json(value: Any, indent: int | None = None) -> Verbatim:
    """A value with nothing `Verbatim` in it as JSON: one line, unless it is indented."""
    return Verbatim(
        _TO_ESCAPE.sub(
            lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False, indent=indent)
        )
    )


def to_json(value: Any) -> Verbatim:
    """Any value as one line of JSON."""
    if isinstance(value, dict):
        return Verbatim("{" + ", ".join([f"{plain_json(k)}: {to_json(v)}" for k, v in value.items()]) + "}")
    if isinstance(value, list):
        return Verbatim("[" + ", ".join([to_json(item) for item in value]) + "]")
    return value if isinstance(value, Verbatim) else plain_json(value)
