"""Sections of a config, checked by pydantic."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypeVar

from pydantic import ConfigDict, ValidationError

from ..errors import AnasampleError, unknown_choice

STRICT = ConfigDict(strict=True, extra="forbid")
T = TypeVar("T")


def read_section(section: str, settings: type[T], values: Mapping[str, Any]) -> T:
    """Fill a pydantic dataclass, and turn its first complaint into one line."""
    try:
        return settings(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        key, *_ = problem["loc"]
        if problem["type"] == "unexpected_keyword_argument":
            known = [field.name for field in fields(settings)]  # type: ignore[arg-type]
            raise unknown_choice(f"key in [{section}]:", key, known) from error
        demand = problem["msg"].removeprefix("Input ")
        raise AnasampleError(f"{section}.{key} {demand}, not {problem['input']!r}.") from error
