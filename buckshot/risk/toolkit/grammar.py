"""The toolkit's text format: JSON values between delimiters that it never escapes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import Any

# No string starts at an escaped quote, or a line of them would take quadratic time to parse.
_STRING = r'(?<!\\)"(?:[^"\\]|\\.)*"'
_MAX_QUOTED = 40


def quote(value: object, delimiters: str = "|") -> str:
    """Serialise as JSON, with delimiters in strings escaped in a way that the toolkit can read."""
    text = json.dumps(value)
    if isinstance(value, str):
        for delimiter in delimiters:
            text = text.replace(delimiter, f"\\u{ord(delimiter):04x}")
    return text


def split(text: str, delimiter: str) -> list[str]:
    """Split outside strings, since the toolkit writes names with their delimiters left in."""
    fields, start = [], 0
    for found in re.finditer(f"{_STRING}|{re.escape(delimiter)}", text):
        if found[0] == delimiter:
            fields.append(text[start : found.start()])
            start = found.end()
    return [*fields, text[start:]]


def fields(text: str, delimiter: str, count: int, what: str) -> list[str]:
    found = split(text, delimiter)
    if len(found) != count:
        raise ValueError(f"{what} has {count} fields, and this one has {len(found)}")
    return found


def tagged(line: str, tag: str, count: int) -> list[str]:
    """Check a line's tag, and return the fields that follow it."""
    found, _, rest = line.strip().partition("|")
    if found != tag:
        raise ValueError(f"expected {tag}, not {found[:_MAX_QUOTED]!r}")
    return fields(rest, "|", count, f"a {tag} line")


def items(text: str) -> list[str]:
    return [item for item in split(text, ";") if item]


def join_items(texts: Iterable[str]) -> str:
    return "".join(f"{text};" for text in texts)


def value(text: str, what: str, *kinds: type | None) -> Any:
    """Read one JSON value, which must be of one of these kinds."""
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        pass
    else:
        if _is_one_of(found, kinds):
            return found
    raise ValueError(f"cannot read {what} from {text[:_MAX_QUOTED]!r}")


def values(text: str, what: str, *kinds: type | None) -> list[Any]:
    """Read a JSON list of values of these kinds."""
    found: list[Any] = value(text, what, list)
    for each in found:
        if not _is_one_of(each, kinds):
            raise ValueError(f"{what} cannot include {json.dumps(each)[:_MAX_QUOTED]}")
    return found


def _is_one_of(found: object, kinds: tuple[type | None, ...]) -> bool:
    return (None if found is None else type(found)) in kinds
