"""Parses JSON strictly, with messages for the mistakes that people make when they type it."""

from __future__ import annotations

import json
import math
import re
from collections import Counter
from typing import Any

from buckshot.common.errors import FileFormatError, quoted, shortened
from buckshot.common.storage.paths import PathLike

MAX_JSON_DEPTH = 32


def parse_object(text: str, path: PathLike) -> dict[str, Any]:
    """Parse a JSON object, refusing repeated keys, NaN, infinity and deep nesting."""
    if not text.strip():
        raise FileFormatError(f"{path} is empty")
    too_deep = f"{path} is nested too deeply: the limit is {MAX_JSON_DEPTH} levels"
    try:
        value = json.loads(
            text, object_pairs_hook=_without_repeats, parse_float=_finite, parse_constant=_finite
        )
    except json.JSONDecodeError as error:
        raise FileFormatError(f"{path} {_describe_error(text, error)}") from None
    except RecursionError:
        raise FileFormatError(too_deep) from None
    except FileFormatError as error:
        raise FileFormatError(f"{path}: {error}") from None
    except ValueError:
        raise FileFormatError(f"{path} has a number of more than 4,300 digits") from None
    if not isinstance(value, dict):
        raise FileFormatError(f"{path} must hold a JSON object, in braces")
    if _is_too_deep(value):
        raise FileFormatError(too_deep)
    return value


def _describe_error(text: str, error: json.JSONDecodeError) -> str:
    here, before = text[error.pos : error.pos + 3], text[: error.pos].rstrip()
    if here.startswith(("//", "/*", "#")):
        cause = "JSON has no comments"
    elif here == "```":
        cause = "remove the code fence"
    elif re.match(r",\s*[]}]", before[-1:] + here) or "trailing comma" in error.msg:
        cause = "remove the comma after the last entry"
    elif here.startswith(("'", "\u2018", "\u201c", "\u201e")):
        cause = 'JSON needs straight double quotes (")'
    elif text.lstrip().startswith("{") and text.count("{") > text.count("}"):
        return "is cut off: it ends before its closing }"
    else:
        cause = error.msg.removesuffix(" at")
    return f"is not valid JSON at line {error.lineno}, column {error.colno}: {cause}"


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [part for parts in inside for part in parts if isinstance(part, dict | list)]
    return bool(level)


def _finite(written: str) -> float:
    if not math.isfinite(number := float(written)):
        raise FileFormatError(f"{shortened(written)} is not a number that a file can hold")
    return number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise FileFormatError(f"{quoted(name)} is given twice")
    return fields
