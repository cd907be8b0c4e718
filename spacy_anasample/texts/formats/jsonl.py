"""A line a text, in the shape that `anasample train` reads."""

import json
import re

from .result import Result

# Legal in JSON, but they end a line for some readers, or cannot be encoded.
_TO_ESCAPE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def line(result: Result, number: int) -> str:
    """One text as a record."""
    links = [
        {
            "pronoun": link.pronoun,
            "antecedent": link.antecedent.extent,
            "head": link.antecedent.head,
            "entity": link.entity.text,
            "kind": link.kind,
            "score": link.score,
        }
        for link in result.links
    ]
    record = {"id": result.name, **result.fields, "text": result.text, "links": links}
    return (
        _TO_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(record, ensure_ascii=False)) + "\n"
    )
