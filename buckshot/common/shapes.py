"""Validates and converts stored JSON. An error names the place, such as `events[2].seat`.

A shape is one of:

    bool, int, float, str, list, dict   a value of that JSON type (`float` allows whole numbers)
    None, object                        null; any value
    [shape]                             a list, returned as a tuple
    {"key": shape}                      an object with at least these keys; others are kept
    {str: shape}                        an object with any keys
    Object(...), fields_of(...)         an object with only the given keys, some of them optional
    a function                          a parser, such as `Seat.parse`, that may raise `ValueError`
    (shape, shape)                      alternatives: the first whose JSON type matches is used

For example, `parse(body, {"seat": Seat.parse, "seed": (None, int), "hands": [[Item.parse]]})`.
`storage.loading` reads a file, applies a shape and adds the path to any error.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

from buckshot.common.errors import BuckshotError, quoted, shortened

_TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "an object",
    type(None): "null",
}
_MOST_ERRORS = 8


@dataclasses.dataclass(frozen=True)
class Object:
    """The shape of an object with no keys but these. Its values go to `build` as keywords."""

    required: Mapping[str, Any]
    optional: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    build: Callable[..., Any] = dict


def fields_of(cls: Any, shapes: Mapping[str, Any]) -> Object:
    """Return the shape that builds the dataclass `cls`, taking each field's shape from `shapes`.

    A field with a default may be left out, and one whose default is None may be null.
    """
    required, optional = {}, {}
    for field in dataclasses.fields(cls):
        shape = shapes[field.name]
        if field.default is field.default_factory is dataclasses.MISSING:
            required[field.name] = shape
        else:
            optional[field.name] = (None, *_choices(shape)) if field.default is None else shape
    return Object(required, optional, cls)


def parse(value: Any, shape: Any, place: str = "") -> Any:
    """Return `value` converted by `shape`, or raise `BuckshotError`. `place` names the value."""
    matching = [choice for choice in _choices(shape) if _is_a(value, _json_type(choice))]
    if not matching:
        expected = " or ".join(_TYPE_NAMES[_json_type(choice)] for choice in _choices(shape))
        raise BuckshotError(f"{place or 'it'} must be {expected}, not {quoted(value)}")
    shape = matching[0]
    if isinstance(shape, list):
        return tuple(parse(entry, shape[0], f"{place}[{at}]") for at, entry in enumerate(value))
    if isinstance(shape, dict):
        keys = dict.fromkeys(value, shape[str]) if str in shape else shape
        return _parse_object(value, Object(keys, dict.fromkeys(value, object)), place)
    if isinstance(shape, Object):
        return _parse_object(value, shape, place)
    if shape is None or isinstance(shape, type):
        return value
    try:
        return shape(value)
    except ValueError as error:
        raise BuckshotError(f"{place}: {error}" if place else str(error)) from None


def _parse_object(value: Mapping[str, Any], shape: Object, place: str) -> Any:
    known = {**shape.optional, **shape.required}
    problems = [f"has no {key!r}" for key in shape.required if key not in value]
    problems += [f"has an unknown key {quoted(key)}" for key in value if key not in known]
    if problems:
        raise BuckshotError(*(f"{place or 'it'} {problem}" for problem in problems[:_MOST_ERRORS]))
    prefix = f"{place}." if place else ""
    fields = {key: parse(value[key], known[key], prefix + shortened(str(key))) for key in value}
    return fields if shape.build is dict else shape.build(**fields)


def _choices(shape: Any) -> tuple[Any, ...]:
    return shape if isinstance(shape, tuple) else (shape,)


def _json_type(shape: Any) -> type:
    if isinstance(shape, type):
        return shape
    return dict if isinstance(shape, Object) else object if callable(shape) else type(shape)


def _is_a(value: Any, kind: type) -> bool:
    if kind is float and type(value) is int:  # Other programs write 1.0 as 1.
        return abs(value) < 2**53
    if kind is int:  # Not `isinstance`, which accepts True.
        return type(value) is int
    # A `from_dict` may also be given Python's other containers.
    if kind is list:
        return isinstance(value, list | tuple | range)
    return isinstance(value, Mapping if kind is dict else kind)
