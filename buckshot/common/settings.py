"""Parsers for settings given in Python, JSON or a flag. Each returns one canonical value."""

from __future__ import annotations

import numbers
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from buckshot.common.errors import RulesError, quoted

T = TypeVar("T")
Span = tuple[int, int]

_YES = ("yes", "y", "true", "on")
_NO = ("no", "n", "false", "off")


def switch(value: Any) -> bool:
    """Parse a boolean, or a word such as "yes" or "off"."""
    if _word(value) not in _YES + _NO:
        raise RulesError(f"expected yes or no, not {quoted(value)}")
    return _word(value) in _YES


def whole(low: int, high: int) -> Callable[[Any], int]:
    """Return a parser for a whole number from `low` to `high`."""

    def read(value: Any) -> int:
        word = _word(value).removesuffix(".0")
        if not re.fullmatch(r"\d{1,18}", word, re.ASCII) or not low <= int(word) <= high:
            raise RulesError(f"expected a whole number from {low} to {high:,}, not {quoted(value)}")
        return int(word)

    return read


def chance(value: Any) -> float:
    """Parse a probability."""
    try:
        if not isinstance(value, bool) and 0 <= float(value) <= 1:
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise RulesError(f"expected a chance from 0 to 1, not {quoted(value)}")


def span(low: int, high: int) -> Callable[[Any], Span]:
    """Return a parser for a range within `low` to `high`: `3`, `"2-5"` or `(2, 5)`."""

    def read(value: Any) -> Span:
        single = isinstance(value, str | numbers.Number)
        ends = str(value).split("-") if single else sequence(value)
        try:
            first, last = map(whole(low, high), ends * 2 if len(ends) == 1 else ends)
            if first <= last:
                return first, last
        except ValueError:
            pass
        raise RulesError(
            f"expected {low} to {high}, or a rising range such as 2-5, not {quoted(value)}"
        )

    return read


def choice(*names: str, **aliases: str) -> Callable[[Any], str]:
    """Return a parser for one of `names`, in any case. `aliases` map other spellings to them."""

    def read(value: Any) -> str:
        name = aliases.get(_word(value), _word(value))
        if name not in names:
            expected = f"{', '.join(names[:-1])} or {names[-1]}"
            raise RulesError(f"expected {expected}, not {quoted(value)}")
        return name

    return read


def optional(read: Callable[[Any], T]) -> Callable[[Any], T | None]:
    """Return a parser that also accepts None."""
    return lambda value: None if value is None else read(value)


def named(name: str, read: Callable[[Any], T], value: Any) -> T:
    """Parse `value`, and start any error message with the setting's name."""
    try:
        return read(value)
    except ValueError as error:
        raise RulesError(f"{name}: {error}") from None


def sequence(value: Any) -> list[Any]:
    """Parse an iterable, or text separated by commas."""
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        return list(value)
    raise RulesError(f"expected a list, not {quoted(value)}")


def _word(value: Any) -> str:
    return str(value).strip().lower()
