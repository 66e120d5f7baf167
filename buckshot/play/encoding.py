"""Events and carries as JSON values. docs/formats.md describes them."""

from __future__ import annotations

import dataclasses
import functools
import itertools
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from buckshot.common import settings
from buckshot.common.errors import FileFormatError
from buckshot.model import rule_values
from buckshot.model.events import Acted, Ended, Event, Loaded, Started, Thought
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.moves import Move
from buckshot.model.position import Position, Shell
from buckshot.model.seats import Seat
from buckshot.play.runs import Carry

T = TypeVar("T")
Reader = Callable[[Any], Any]

_KINDS: dict[str, type[Event]] = {
    kind.__name__.lower(): kind for kind in (Started, Loaded, Acted, Thought, Ended)
}


def write_event(event: Event) -> dict[str, Any]:
    return {"event": type(event).__name__.lower(), **write_fields(event)}


def write_fields(value: Any) -> dict[str, Any]:
    """A dataclass's fields that differ from their defaults."""
    fields = ((field, getattr(value, field.name)) for field in dataclasses.fields(value))
    return {field.name: _plain(held) for field, held in fields if held != field.default}


def read_event(stored: Any) -> Event:
    fields = dict(exactly(dict, "an object")(stored))
    kind = settings.named("event", settings.choice(*_KINDS), fields.pop("event", None))
    return read_fields(_KINDS[kind], fields, _READERS)


def read_carry(stored: Any) -> Carry:
    return read_fields(Carry, exactly(dict, "an object")(stored), _READERS)


def read_fields(kind: type[T], stored: Mapping[str, Any], readers: Mapping[str, Reader]) -> T:
    """A dataclass from its stored fields. A field that is left out has its default."""
    fields = {field.name: field for field in dataclasses.fields(kind)}  # type: ignore[arg-type]
    needed = (name for name, field in fields.items() if field.default is dataclasses.MISSING)
    faults = [f"{name!r} is missing" for name in needed if name not in stored]
    unknown = (name for name in stored if name not in fields)
    faults += [f"{name!r:.60} is not one of its keys" for name in itertools.islice(unknown, 5)]
    if faults:
        raise FileFormatError(*faults)
    return kind(
        **{
            name: settings.named(name, readers[name], value)
            for name, value in stored.items()
            if value is not None or fields[name].default is not None
        }
    )


def exactly(kind: type[T], described: str) -> Callable[[Any], T]:
    def read(value: Any) -> T:
        if type(value) is not kind:
            raise FileFormatError(f"expected {described}, not {value!r:.60}")
        return value

    return read


def each(read: Callable[[Any], T]) -> Callable[[Any], tuple[T, ...]]:
    return lambda values: tuple(map(read, exactly(list, "a list")(values)))


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return str(value) if isinstance(value, Position | Move | Seat | Item | Shell) else value


@functools.cache
def _moves_by_label() -> dict[str, Move]:
    seats, copies = [None, *Seat], [None, *range(1, HAND_SIZE + 1)]
    uses = itertools.starmap(Move, itertools.product(Item, seats, seats, copies))
    return {str(move): move for move in (*(Move(target=seat) for seat in seats), *uses)}


def _read_move(label: Any) -> Move:
    if read_text(label) not in _moves_by_label():
        raise FileFormatError(f"{label!r:.60} is not a move")
    return _moves_by_label()[label]


def _read_drift(entry: Any) -> tuple[Seat, Item, int]:
    if not isinstance(entry, list) or len(entry) != 3:
        raise FileFormatError(f"expected a seat, an item and a number, not {entry!r:.60}")
    return Seat.parse(entry[0]), Item.parse(entry[1]), read_number(entry[2])


read_text = exactly(str, "text")
read_number = exactly(int, "a whole number")

_READERS: dict[str, Reader] = {
    **dict.fromkeys(("position", "truth"), Position.parse),
    **dict.fromkeys(("seat", "winner", "first"), Seat.parse),
    **dict.fromkeys(("number", "live", "blank", "offset", "change"), read_number),
    **dict.fromkeys(("dealt", "hands"), each(each(Item.parse))),
    **dict.fromkeys(("healed", "list_cigs"), exactly(bool, "true or false")),
    "move": _read_move,
    "shell": lambda name: Shell[settings.choice("live", "blank")(name).upper()],
    "skipped": each(Seat.parse),
    "reason": read_text,
    "drift": each(_read_drift),
    "deck": lambda loads: () if loads == [] else rule_values.loads(loads),
}
