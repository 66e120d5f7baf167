"""What a seat sees, as a vector of numbers, with the mask of its legal actions."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckshot.compiling.intrinsics import bit_count
from buckshot.compiling.jit import helper, kernel
from buckshot.engine.bits import contains
from buckshot.engine.calls import ALL_ITEMS, state_in_row
from buckshot.engine.constants import Constants
from buckshot.engine.hands import copies_of
from buckshot.engine.moves import MAX_MOVES, list_legal_moves
from buckshot.engine.state import (
    BLANK,
    CHARGES,
    CUFFED,
    FLIPPED,
    HAND,
    LIVE,
    MAX_SEATS,
    MOVER,
    NEXT_LOAD,
    PINNED,
    PINNED_LIVE,
    RESTRAINT_USED,
    REVERSED,
    SAWED,
    SKIPPED,
    State,
    living_count,
    of_seat,
    shared,
)
from buckshot.engine.tube import fire_chance, shell_count, view_of
from buckshot.envs.actions import ACTIONS, ITEMS, action_of_code
from buckshot.model.items import HAND_SIZE
from buckshot.model.position import MAX_CHARGES, MAX_SHELLS
from buckshot.model.rule_values import MAX_LOADS

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]

# Each feature's name and largest value, in the order in which the kernels write them.
_TABLE = {
    **dict.fromkeys(("live", "blank"), MAX_SHELLS),
    **dict.fromkeys(("fire_chance", "surely_fires", "surely_safe"), 1),
    **dict.fromkeys(("inverted", "sawed", "restraint_used", "reversed"), 1),
    "next_load": MAX_LOADS,
}
_SHELLS = {f"shell{at}_{kind}": 1 for at in range(MAX_SHELLS) for kind in ("live", "blank")}
_SEAT = {
    **dict.fromkeys(("charges", "maximum"), MAX_CHARGES),
    **dict.fromkeys(("to_move", "cuffed", "skipped"), 1),
}
_HAND = {item.token: HAND_SIZE for item in ITEMS}
_ALL = _TABLE | _SHELLS
_FIRST_SHELL, _FIRST_SEAT = len(_TABLE), len(_ALL)
_FIRST_ITEM, _SEAT_SIZE = len(_SEAT), len(_SEAT | _HAND)
_ALL |= {
    f"seat{place}_{name}": top
    for place in range(MAX_SEATS)
    for name, top in (_SEAT | _HAND).items()
}
_ITEM_CODES = np.array(ITEMS, np.int64)

FEATURES = tuple(_ALL)
LARGEST_VALUES = np.array(list(_ALL.values()), np.float32)


def observe(words: NDArray[np.int64], seat: int, rules: Any) -> tuple[Observation, Mask]:
    """Return a seat's view of the state in `words[0]`. `rules` is boxed, as in `engine.calls`."""
    observation, mask = np.zeros(len(FEATURES), np.float32), np.zeros(len(ACTIONS), np.int8)
    _observe(words, seat, rules, observation, mask, np.empty(MAX_MOVES, np.int64))
    return observation, mask


@helper
def _write_table(view: State, out: Any) -> None:
    out[0], out[1] = shared(view, LIVE), shared(view, BLANK)
    if shell_count(view):
        fires = fire_chance(view)
        out[2], out[3], out[4] = fires, int(fires == 1.0), int(fires == 0.0)
    out[5], out[6] = shared(view, FLIPPED), shared(view, SAWED)
    out[7], out[8] = shared(view, RESTRAINT_USED), shared(view, REVERSED)
    out[9] = shared(view, NEXT_LOAD)
    for offset in range(shell_count(view)):
        if contains(shared(view, PINNED), offset):
            is_blank = not contains(shared(view, PINNED_LIVE), offset)
            out[_FIRST_SHELL + 2 * offset + int(is_blank)] = 1


@helper
def _write_seat(view: State, seat: int, rules: Constants, out: Any, at: int) -> None:
    out[at], out[at + 1] = of_seat(view, seat, CHARGES), rules.maximum[seat]
    out[at + 2] = int(seat == shared(view, MOVER))
    out[at + 3], out[at + 4] = of_seat(view, seat, CUFFED), of_seat(view, seat, SKIPPED)
    for index in range(len(_ITEM_CODES)):
        copies = copies_of(of_seat(view, seat, HAND), _ITEM_CODES[index])
        out[at + _FIRST_ITEM + index] = bit_count(copies)


@kernel
def _observe(words: Any, seat: int, boxed: Any, out: Any, mask: Any, moves: Any) -> None:
    rules, view = boxed[()], view_of(state_in_row(words, 0), seat)
    _write_table(view, out)
    for place in range(rules.seats):
        _write_seat(
            view, (seat + place) % rules.seats, rules, out, _FIRST_SEAT + place * _SEAT_SIZE
        )
    if seat == shared(view, MOVER) and living_count(view) > 1:
        for index in range(list_legal_moves(view, ALL_ITEMS, rules, moves)):
            mask[action_of_code(moves[index], seat, rules.seats)] = 1
