"""The stored form of a `Sensitivity`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from buckshot.analysis.sensitivity.variants import plain_value
from buckshot.common import settings, shapes
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

FILE_VERSION = 2

_MOVED_BY_MARK = {"1": True, "0": False, "-": None}


def pack_values(values: Iterable[float], played: bool) -> str | list[float]:
    """Store played rounds as a digit each, and searched values as a list."""
    return "".join(f"{won:.0f}" for won in values) if played else list(values)


def pack_moved(moved: Iterable[bool | None]) -> str:
    marks = {meaning: mark for mark, meaning in _MOVED_BY_MARK.items()}
    return "".join(marks[each] for each in moved)


def parse_fields(body: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields of a stored `Sensitivity`, with each effect as a dict of its own fields."""
    effect_shape = {
        "changes": _changes,
        "own_horizon": bool,
        "values": _values,
        "moved": _moved,
    }
    shape = {
        **dict.fromkeys(("seed", "seats", "node_limit", "limited"), int),
        **dict.fromkeys(("method", "opponent"), str),
        "rules": Rules.from_dict,
        "refitted": bool,
        "positions": [Position.parse],
        "seat": Seat.parse,
        "reloads": (int, None),
        "effects": [shapes.Object(effect_shape, {"luck": [float]})],
    }
    # Version 1 has no luck.
    body = {"base_luck": []} | shapes.parse(body, dict)
    parsed = shapes.parse(body, shape | {"base_values": _values, "base_luck": [float]})
    effects = parsed["effects"]
    base_values, base_luck = parsed["base_values"], parsed["base_luck"]
    if not effects or not base_values:
        raise ValueError("it has no effects, or no base_values")
    for effect in effects:
        if len(effect["values"]) != len(base_values):
            raise ValueError("an effect's values do not pair up with the base_values")
        if {len(effect.get("luck", ())), len(base_luck)} not in ({0}, {len(base_values)}):
            raise ValueError("its luck does not pair up with its values")
        effect.update(
            played=parsed["method"] == "play", base_values=base_values, base_luck=base_luck
        )
    return {name: parsed[name] for name in shape}


def _changes(stored: Any) -> dict[str, Any]:
    rules = Rules.from_dict(shapes.parse(stored, dict))
    changes = {name: plain_value(value) for name, value in stored.items()}
    if isinstance(changes.get("loads"), tuple):
        changes["loads"] = plain_value(rules.loads)  # A label needs each load as three numbers.
    return changes


def _values(stored: Any) -> tuple[float, ...]:
    if isinstance(shapes.parse(stored, (str, [float])), str):
        return tuple(map(settings.chance, stored))
    for value in stored:
        settings.chance(round(value, 9))  # A searched chance can pass 1 by a rounding error.
    return tuple(map(float, stored))


def _moved(stored: Any) -> tuple[bool | None, ...]:
    if not set(shapes.parse(stored, str)) <= set(_MOVED_BY_MARK):
        raise ValueError(f"expected only the marks {' '.join(_MOVED_BY_MARK)}")
    return tuple(_MOVED_BY_MARK[mark] for mark in stored)
