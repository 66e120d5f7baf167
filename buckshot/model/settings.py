"""Readers that turn a setting, as typed in Python, JSON or a flag, into its one canonical value."""

from __future__ import annotations

import numbers
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from buckshot.model.errors import RulesError, quoted
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.position import MAX_CHARGES, MAX_SHELLS

T = TypeVar("T")
Span = tuple[int, int]
Caps = tuple[tuple[Item, int], ...]

MAX_LOADS = 64
MAX_POOL = 32

_YES = ("yes", "y", "true", "on")
_NO = ("no", "n", "false", "off")


class Load(NamedTuple):
    """One filling of the tube. `weight` is its relative chance when loads are drawn at random."""

    live: int
    blank: int
    weight: int = 1


class TableSize(NamedTuple):
    """The numbers that change when this many seats play."""

    seats: int
    charges: Span
    items_per_load: Span
    loads: tuple[Load, ...]


def switch(value: Any) -> bool:
    if _word(value) not in _YES + _NO:
        raise RulesError(f"expected yes or no, not {quoted(value)}")
    return _word(value) in _YES


def whole(low: int, high: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        word = _word(value).removesuffix(".0")
        if not re.fullmatch(r"\d{1,18}", word, re.ASCII) or not low <= int(word) <= high:
            raise RulesError(f"expected a whole number from {low} to {high:,}, not {quoted(value)}")
        return int(word)

    return read


def chance(value: Any) -> float:
    try:
        if not isinstance(value, bool) and 0 <= float(value) <= 1:
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise RulesError(f"expected a chance from 0 to 1, not {quoted(value)}")


def span(low: int, high: int) -> Callable[[Any], Span]:
    def read(value: Any) -> Span:
        single = isinstance(value, str | numbers.Number)
        ends = str(value).split("-") if single else _sequence(value)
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
    def read(value: Any) -> str:
        name = aliases.get(_word(value), _word(value))
        if name not in names:
            expected = f"{', '.join(names[:-1])} or {names[-1]}"
            raise RulesError(f"expected {expected}, not {quoted(value)}")
        return name

    return read


def optional(read: Callable[[Any], T]) -> Callable[[Any], T | None]:
    return lambda value: None if value is None else read(value)


def named(name: str, read: Callable[[Any], T], value: Any) -> T:
    """Apply a reader, putting the setting's name in front of its complaint."""
    try:
        return read(value)
    except ValueError as error:
        raise RulesError(f"{name}: {error}") from None


def item_pool(value: Any) -> tuple[Item, ...]:
    pool = _sequence(value)
    if len(pool) > MAX_POOL:
        raise RulesError(f"at most {MAX_POOL} entries, not {len(pool)}")
    return tuple(map(Item.parse, pool))


def caps(value: Any) -> Caps:
    try:
        by_name = dict(value)
    except (TypeError, ValueError):
        raise RulesError(f"expected a count for each item, not {quoted(value)}") from None
    return tuple(sorted({Item.parse(k): whole(0, 32)(cap) for k, cap in by_name.items()}.items()))


def loads(value: Any) -> tuple[Load, ...]:
    entries = _sequence(value)
    if not 1 <= len(entries) <= MAX_LOADS:
        raise RulesError(f"expected 1 to {MAX_LOADS} loads, not {len(entries)}")
    return tuple(map(_load, entries))


def table_sizes(value: Any) -> tuple[TableSize, ...]:
    readers = (whole(3, 4), charges, items_per_load, loads)
    rows = [_sequence(row) for row in _sequence(value)]
    if any(len(row) != len(readers) for row in rows):
        raise RulesError(f"expected rows of {', '.join(TableSize._fields)}")
    sizes = [readers[0](row[0]) for row in rows]
    if len(set(sizes)) < len(sizes):
        raise RulesError("expected at most one row for each size of table")
    return tuple(
        TableSize._make(read(cell) for read, cell in zip(readers, row, strict=True)) for row in rows
    )


charges = span(1, MAX_CHARGES)
items_per_load = span(0, HAND_SIZE)


def _load(value: Any) -> Load:
    written = re.fullmatch(r"(\d)l(\d)b", _word(value))
    parts = list(written.groups()) if written else _sequence(value)
    if len(parts) not in (2, 3):
        raise RulesError(
            f"a load is 2L3B, (live, blank) or (live, blank, weight), not {quoted(value)}"
        )
    load = Load(*map(whole(0, 10**9), parts))
    if load.live < 1 or load.live + load.blank > MAX_SHELLS or load.weight < 1:
        raise RulesError(
            f"a load needs a live shell, at most {MAX_SHELLS} shells and a weight above 0, "
            f"unlike {quoted(value)}"
        )
    return load


def _word(value: Any) -> str:
    return str(value).strip().lower()


def _sequence(value: Any) -> list[Any]:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        return list(value)
    raise RulesError(f"expected a list, not {quoted(value)}")
