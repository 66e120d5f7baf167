"""Checking the outline of stored JSON, so that a damaged file is refused by the key at fault.

A shape is a type, `[shape]` for a list, `{"key": shape}` for an object with at least those keys,
`{str: shape}` for one with any keys, or a tuple of alternatives. `None` is null.
"""

from __future__ import annotations

from typing import Any

from buckshot.common.errors import BuckshotError, quoted, shortened

ESTIMATE = {"value": float, "low": float, "high": float}

_DESCRIBED = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "an object",
    type(None): "null",
}


def check(value: Any, shape: Any, place: str = "") -> None:
    """Raise an error that names the first place where `value` lacks this shape."""
    choices = shape if isinstance(shape, tuple) else (shape,)
    fitting = [choice for choice in choices if _fits(value, _kind(choice))]
    if not fitting:
        expected = " or ".join(_DESCRIBED[_kind(choice)] for choice in choices)
        raise BuckshotError(f"{place or 'it'} must be {expected}, not {quoted(value)}")
    if isinstance(fitting[0], list):
        for at, entry in enumerate(value):
            check(entry, fitting[0][0], f"{place}[{at}]")
    elif isinstance(fitting[0], dict):
        _check_keys(value, fitting[0], place)


def _check_keys(value: dict[str, Any], shape: dict[Any, Any], place: str) -> None:
    for key, inner in (dict.fromkeys(value, shape[str]) if str in shape else shape).items():
        if key not in value:
            raise BuckshotError(f"{place or 'it'} has no {key!r}")
        check(value[key], inner, f"{place}.{shortened(key)}".removeprefix("."))


def _kind(shape: Any) -> type:
    return shape if isinstance(shape, type) else type(shape)


def _fits(value: Any, kind: type) -> bool:
    # Other programs write 1.0 as 1.
    return type(value) is kind or (kind is float and type(value) is int and abs(value) < 2**53)
