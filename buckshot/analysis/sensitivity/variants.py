"""Lists and labels the variants of the rules. A variant is a dict of changed settings."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from buckshot.common.errors import RulesError
from buckshot.model.rules import SPANS, Rules


def list_variants(changes: Mapping[str, Any], rules: Rules, grid: bool) -> list[dict[str, Any]]:
    """Return a variant for each value in `changes`, or with `grid` for each combination."""
    if not isinstance(changes, Mapping) or not changes:
        raise RulesError(
            f'changes are settings with values to try, like {{"saw_damage": [1, 3]}}, '
            f"not {changes!r}"
        )
    axes = [_values_to_try(name, values, rules) for name, values in changes.items()]
    combinations = itertools.product(*axes) if grid else ([pair] for axis in axes for pair in axis)
    return list(map(dict, combinations))


def _values_to_try(name: str, values: Any, rules: Rules) -> Sequence[tuple[str, Any]]:
    """Return a (name, value) pair for each of a setting's distinct values."""
    Rules.about(str(name))
    values = values.tolist() if hasattr(values, "tolist") else values
    listed = values if isinstance(values, list | range) else [values]
    if not listed:
        raise RulesError(f"{name}: there are no values to try")
    distinct = dict.fromkeys(rules.replace(**{name: value}) for value in listed)
    return [(name, plain_value(getattr(varied, name))) for varied in distinct]


def plain_value(value: Any) -> Any:
    """Return a setting's value with its lists as tuples and its items as their tokens."""
    if isinstance(value, list | tuple):
        return tuple(map(plain_value, value))
    return getattr(value, "token", value)


def label_of(changes: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={format_setting(name, value)}" for name, value in changes.items())


def format_setting(name: str, value: Any) -> str:
    """Format a setting's value for a label, much as it is typed in a flag."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or value == ():
        return "none"
    if not isinstance(value, tuple):
        return f"{value:g}" if isinstance(value, float) else str(value)
    if name in SPANS:
        return "-".join(map(str, dict.fromkeys(value)))
    if name == "loads":
        return " ".join(f"{live}L{blank}B" + f"x{n}" * (n != 1) for live, blank, n in value)
    parts = (part if isinstance(part, tuple) else (part,) for part in value)
    return " ".join(":".join(map(str, part)) for part in parts)
