"""The types and parsers of the rules that are more than a number or a word: loads, items, caps."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from buckshot.common.errors import RulesError, quoted
from buckshot.common.settings import Span, sequence, span, whole
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.position import MAX_CHARGES, MAX_SHELLS

T = TypeVar("T")
Caps = tuple[tuple[Item, int], ...]

MAX_LOADS = 64
MAX_POOL = 32


class Load(NamedTuple):
    """One filling of the tube. `weight` is its relative chance when loads are drawn at random."""

    live: int
    blank: int
    weight: int = 1


class TableSize(NamedTuple):
    """The settings that replace the usual ones at a table of `seats`."""

    seats: int
    charges: Span
    items_per_load: Span
    loads: tuple[Load, ...]


def item_pool(value: Any) -> tuple[Item, ...]:
    pool = sequence(value)
    if len(pool) > MAX_POOL:
        raise RulesError(f"at most {MAX_POOL} entries, not {len(pool)}")
    return tuple(map(Item.parse, pool))


def any_items(value: Any) -> tuple[Item, ...]:
    """Parse a list of items that may be left empty."""
    return or_none(item_pool)(value) or ()


def distinct_items(value: Any) -> tuple[Item, ...]:
    return tuple(dict.fromkeys(any_items(value)))


def item_set(value: Any) -> tuple[Item, ...]:
    return tuple(sorted(distinct_items(value)))


def or_none(read: Callable[[Any], T]) -> Callable[[Any], T | None]:
    """Return a parser that reads None, an empty box and the word "none" as None."""
    return lambda value: None if str(value).strip().lower() in ("", "none") else read(value)


def caps(value: Any) -> Caps:
    try:
        by_name = dict(value)
    except (TypeError, ValueError):
        raise RulesError(f"expected a count for each item, not {quoted(value)}") from None
    return tuple(sorted({Item.parse(k): whole(0, 32)(cap) for k, cap in by_name.items()}.items()))


def loads(value: Any) -> tuple[Load, ...]:
    entries = sequence(value)
    if not 1 <= len(entries) <= MAX_LOADS:
        raise RulesError(f"expected 1 to {MAX_LOADS} loads, not {len(entries)}")
    return tuple(map(_load, entries))


def table_sizes(value: Any) -> tuple[TableSize, ...]:
    rows = [sequence(row) for row in sequence(value)]
    if any(len(row) != len(TableSize._fields) for row in rows):
        raise RulesError(f"expected rows of {', '.join(TableSize._fields)}")
    if len({whole(3, 4)(row[0]) for row in rows}) < len(rows):
        raise RulesError("expected at most one row for each size of table")
    return tuple(
        TableSize(whole(3, 4)(seats), charges(start), items_per_load(dealt), loads(tubes))
        for seats, start, dealt, tubes in rows
    )


charges = span(1, MAX_CHARGES)
items_per_load = span(0, HAND_SIZE)


def _load(value: Any) -> Load:
    written = re.fullmatch(r"(\d)l(\d)b", str(value).strip().lower())
    parts = list(written.groups()) if written else sequence(value)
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
