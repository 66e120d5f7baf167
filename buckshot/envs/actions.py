"""The fixed list of actions. `+2` names the seat whose number is two after the mover's."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

import numpy as np

from buckshot.common.errors import IllegalMoveError
from buckshot.compiling.jit import helper
from buckshot.engine.bits import contains, get
from buckshot.engine.hands import ITEM_CODES, NO_ITEM, RESTRAINTS
from buckshot.engine.moves import ITEM, OWNER, TARGET, is_shot
from buckshot.engine.state import MAX_SEATS
from buckshot.model.items import Item
from buckshot.model.moves import Move

# Trained policies depend on this order, so an item that is added later needs actions at the end.
ITEMS = tuple(
    map(
        Item.parse, ["mg", "beer", "cig", "cuff", "saw", "phone", "adr", "inv", "med", "jam", "rem"]
    )
)


class _Action(NamedTuple):
    item: int
    owner: int = 0
    target: int = 0

    def __str__(self) -> str:
        if self.item == NO_ITEM:
            return f"shoot +{self.target}" if self.target else "shoot self"
        token = Item(self.item).token
        use = f"steal {token} from +{self.owner}" if self.owner else f"use {token}"
        return f"{use} on +{self.target}" if self.target else use


_LISTED = [_Action(NO_ITEM, target=place) for place in range(MAX_SEATS)] + [
    _Action(item, owner, target)
    for owner in range(MAX_SEATS)
    for item in ITEMS
    for target in (range(1, MAX_SEATS) if contains(RESTRAINTS, item) else [0])
    if not (owner and item is Item.ADRENALINE)
]
ACTIONS = tuple(map(str, _LISTED))

_INDEX = np.zeros((ITEM_CODES, MAX_SEATS, MAX_SEATS), np.int64)
_INDEX[tuple(np.array(_LISTED).T)] = range(len(_LISTED))


@helper
def action_of_code(move: int, mover: int, seats: int) -> int:
    """Return the action that makes a packed move."""
    item = get(move, ITEM)
    owner = mover if is_shot(move) else get(move, OWNER)
    target = get(move, TARGET) if is_shot(move) or contains(RESTRAINTS, item) else mover
    return int(_INDEX[item, (owner - mover) % seats, (target - mover) % seats])


def action_of(move: Move, mover: int, seats: int) -> int:
    named = move.stolen_from, move.target
    owner, target = (0 if seat is None else (seat - mover) % seats for seat in named)
    return int(_INDEX[move.item or NO_ITEM, owner, target])


def read_action(action: Any) -> int:
    """Return an action as a Python integer, or raise an error if it is outside the action space."""
    try:
        if 0 <= (number := operator.index(action)) < len(ACTIONS):
            return number
    except TypeError:
        pass
    raise IllegalMoveError(f"an action is a number from 0 to {len(ACTIONS) - 1}, not {action!r}")
