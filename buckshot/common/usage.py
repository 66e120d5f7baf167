"""Records the rules and seeds that calls use, for the footer of a published notebook.

Only outermost calls count: a batch's seed is reported, and those of its rounds are not.
"""

from __future__ import annotations

import dataclasses
import functools
import inspect
import numbers
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar

_P = ParamSpec("_P")
_R = TypeVar("_R")

_active: ContextVar[Usage | None] = ContextVar("usage", default=None)


class Usage:
    """The seeds and the instances of `rules_type` recorded so far, in order of first use."""

    def __init__(self, rules_type: type) -> None:
        self.rules_type = rules_type
        self.rules: dict[Any, None] = {}
        self.seeds: dict[str, None] = {}
        self.in_call = False


def record_into(usage: Usage | None) -> None:
    """Record the current context's calls in `usage` from now on. None stops recording."""
    _active.set(usage)


def record(*, rules: object = None, seed: object = None) -> None:
    """Record rules or a seed, even from within another call."""
    if (usage := _active.get()) is None:
        return
    if isinstance(rules, usage.rules_type):
        usage.rules[rules] = None
    if isinstance(seed, numbers.Integral | tuple):
        usage.seeds[str(seed)] = None


def recorded(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Make an entry point record the rules and seeds of its arguments and result.

    An `__init__` records its object's rules. A call within another such call records nothing.
    """

    @functools.wraps(function)
    def wrapper(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        usage = _active.get()
        if usage is None or usage.in_call:
            return function(*args, **kwargs)
        usage.in_call = True
        try:
            result = function(*args, **kwargs)
        finally:
            usage.in_call = False
        call = inspect.signature(function).bind(*args, **kwargs)
        call.apply_defaults()
        record(rules=call.arguments.get("rules"), seed=call.arguments.get("seed"))
        if function.__name__ == "__init__":
            record(rules=getattr(args[0], "rules", None))
        _record_result(result)
        return result

    return wrapper


def _record_result(result: object, depth: int = 3) -> None:
    """Record a dataclass's `rules`, `variant_rules` and `seed`, or those of the results in it."""
    parts: Any = ()
    if dataclasses.is_dataclass(result):
        rules = getattr(result, "rules", None)
        record(rules=rules, seed=getattr(result, "seed", None))
        for variant in getattr(result, "variant_rules", ()):
            record(rules=variant)
        if rules is None:
            parts = (getattr(result, field.name, None) for field in dataclasses.fields(result))
    elif isinstance(result, Mapping):
        parts = result.values()
    elif isinstance(result, list | tuple):
        parts = result
    for part in parts if depth else ():
        _record_result(part, depth - 1)
