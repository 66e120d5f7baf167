"""Converts events and carries to and from JSON. docs/reference/formats.md describes them."""

from __future__ import annotations

import dataclasses
import functools
import itertools
from typing import Any

from buckshot.common import settings, shapes
from buckshot.common.errors import FileFormatError, quoted
from buckshot.model import rule_values
from buckshot.model.events import Acted, Ended, Event, Loaded, Started, Thought
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.moves import Move
from buckshot.model.position import Position, Shell
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.runs import Carry

_KINDS: dict[str, type[Event]] = {
    kind.__name__.lower(): kind for kind in (Started, Loaded, Acted, Thought, Ended)
}


def write_event(event: Event) -> dict[str, Any]:
    return {"event": type(event).__name__.lower(), **write_fields(event)}


def write_fields(value: Any) -> dict[str, Any]:
    """Return the fields of a dataclass that differ from their defaults."""
    fields = ((field, getattr(value, field.name)) for field in dataclasses.fields(value))
    return {field.name: _to_json(held) for field, held in fields if held != field.default}


def read_event(stored: Any) -> Event:
    fields = shapes.parse(stored, {"event": settings.choice(*_KINDS)})
    event: Event = shapes.parse(fields, shapes.fields_of(_KINDS[fields.pop("event")], _FIELDS))
    return event


def _to_json(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_to_json, value))
    if isinstance(value, Rules):
        return value.to_dict()
    if isinstance(value, Carry):
        return write_fields(value)
    return str(value) if isinstance(value, Position | Move | Seat | Item | Shell) else value


@functools.cache
def _moves_by_label() -> dict[str, Move]:
    seats, copies = [None, *Seat], [None, *range(1, HAND_SIZE + 1)]
    uses = itertools.starmap(Move, itertools.product(Item, seats, seats, copies))
    return {str(move): move for move in (*(Move(target=seat) for seat in seats), *uses)}


def _read_move(label: Any) -> Move:
    if shapes.parse(label, str) not in _moves_by_label():
        raise FileFormatError(f"{quoted(label)} is not a move")
    return _moves_by_label()[label]


def _read_drift(entry: Any) -> tuple[Seat, Item, int]:
    if not isinstance(entry, list) or len(entry) != 3:
        raise FileFormatError(f"expected a seat, an item and a number, not {quoted(entry)}")
    return Seat.parse(entry[0]), Item.parse(entry[1]), shapes.parse(entry[2], int)


_FIELDS: dict[str, Any] = {
    **dict.fromkeys(("position", "truth"), Position.parse),
    **dict.fromkeys(("seat", "winner", "first"), Seat.parse),
    **dict.fromkeys(("number", "live", "blank", "offset", "change"), int),
    **dict.fromkeys(("healed", "list_cigs"), bool),
    "dealt": [[Item.parse]],
    "hands": [[Item.parse]],
    "move": _read_move,
    "shell": lambda name: Shell[settings.choice("live", "blank")(name).upper()],
    "skipped": [Seat.parse],
    "reason": str,
    "drift": [_read_drift],
    "deck": lambda loads: () if loads == [] else rule_values.loads(loads),
}
CARRY = shapes.fields_of(Carry, _FIELDS)
