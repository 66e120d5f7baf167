"""The value of an empty tube that the search does not look through.

A fitted horizon is logistic: the sum of the weights of a state's features gives the log-odds. The
features describe two sides, the advised seat and all of its rivals together.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from buckshot.compiling.intrinsics import bit_count
from buckshot.compiling.jit import helper, routine
from buckshot.engine.constants import Constants
from buckshot.engine.hands import ADRENALINE, ITEM_CODES, after_front, copies_of, front_item, holds
from buckshot.engine.state import (
    CHARGES,
    CUFFED,
    HAND,
    MAX_SEATS,
    MOVER,
    NEXT_LOAD,
    SAWED,
    State,
    is_alive,
    living_count,
    of_seat,
    shared,
)
from buckshot.engine.turns import reload, skip_cuffed_mover
from buckshot.solver.kernels.context import Context

OURS, THEIRS = 0, 1
SIDES = 2
LEVELS = 16  # of charges, from 0
STAGES = 5  # positions in a sequence of loads; later ones count as the last
COPIES = 3  # later copies of an item count as the third
WOUNDS = 4  # missing charges, from 0


class Block(NamedTuple):
    """A table of weights with three axes, stored flat from `start` on."""

    start: int
    layers: int
    rows: int
    columns: int


BLOCKS: dict[str, Block] = {}


def _features_so_far() -> int:
    return sum(block.layers * block.rows * block.columns for block in BLOCKS.values())


def _block(name: str, layers: int, rows: int, columns: int) -> Block:
    BLOCKS[name] = Block(_features_so_far(), layers, rows, columns)
    return BLOCKS[name]


# A situation is the next load's stage together with the side that moves first in it.
_SITUATIONS = STAGES * SIDES
STANDING = _block("standing", _SITUATIONS, LEVELS, LEVELS)
RIVALS = _block("rivals", STAGES, SIDES, MAX_SEATS)
WOUNDED = _block("wounded", SIDES, LEVELS, WOUNDS)
SAWED_OFF = _block("sawed", 1, SIDES, LEVELS)
STILL_CUFFED = _block("cuffed", 1, SIDES, SIDES)
# Every held item has one weight from each of these, by side and item.
ITEM_COPY = _block("item_copy", SIDES, ITEM_CODES, COPIES)
ITEM_OUR_CHARGES = _block("item_our_charges", SIDES, ITEM_CODES, LEVELS)
ITEM_THEIR_CHARGES = _block("item_their_charges", SIDES, ITEM_CODES, LEVELS)
ITEM_SITUATION = _block("item_situation", SIDES, ITEM_CODES, _SITUATIONS)
ITEM_EXPOSED = _block("item_exposed", SIDES, ITEM_CODES, 2)
FEATURE_COUNT = _features_so_far()

HORIZON_FIELDS: list[Any] = [
    ("fitted", np.int64),  # else each seat's share of the charges
    ("most_charges", np.int64, SIDES),  # in the samples that it was fitted to
    ("worth_keeping", np.int64, SIDES),  # the items that never lower their holder's value
    ("weights", np.float64, FEATURE_COUNT),
]


@helper
def _feature(block: Block, layer: int, row: int, column: int) -> int:
    return block.start + (layer * block.rows + row) * block.columns + column


@helper
def _charges_by_side(state: State, advised: int) -> tuple[int, int]:
    total = 0
    for seat in range(MAX_SEATS):
        total += of_seat(state, seat, CHARGES)
    ours = of_seat(state, advised, CHARGES)
    return ours, total - ours


@helper
def _levels(state: State, advised: int, horizon: Any) -> tuple[int, int]:
    """Return both sides' charges, scaled down together if either is beyond the fitted range."""
    ours, theirs = _charges_by_side(state, advised)
    most_ours, most_theirs = horizon.most_charges[OURS], horizon.most_charges[THEIRS]
    if ours <= most_ours and theirs <= most_theirs:
        return ours, theirs
    scale = min(most_ours / ours, most_theirs / theirs)
    return max(1, int(ours * scale + 0.5)), max(1, int(theirs * scale + 0.5))


@helper
def _other_seat_can_steal(state: State, owner: int, rules: Constants) -> bool:
    for seat in range(rules.seats):
        if (
            seat != owner
            and is_alive(state, seat)
            and holds(of_seat(state, seat, HAND), ADRENALINE)
        ):
            return True
    return False


@helper
def list_features(state: State, advised: int, rules: Constants, horizon: Any, out: Any) -> int:
    """Write the features of an unfinished round with an empty tube to `out`, and count them."""
    ours, theirs = _levels(state, advised, horizon)
    stage = min(shared(state, NEXT_LOAD), STAGES - 1)
    state = skip_cuffed_mover(reload(state, 0, 0, rules))
    first = OURS if shared(state, MOVER) == advised else THEIRS
    situation = stage * SIDES + first

    out[0] = _feature(STANDING, situation, ours, theirs)
    out[1] = _feature(RIVALS, stage, first, living_count(state) - 1)
    count = 2
    if shared(state, SAWED):
        out[count] = _feature(SAWED_OFF, 0, first, theirs if first == OURS else ours)
        count += 1
    for seat in range(rules.seats):
        if not is_alive(state, seat):
            continue
        side = OURS if seat == advised else THEIRS
        wounds = min(rules.maximum[seat] - of_seat(state, seat, CHARGES), WOUNDS - 1)
        out[count] = _feature(WOUNDED, side, ours if side == OURS else theirs, wounds)
        count += 1
        if of_seat(state, seat, CUFFED):
            out[count] = _feature(STILL_CUFFED, 0, first, side)
            count += 1
        exposed = int(_other_seat_can_steal(state, seat, rules))
        hand = of_seat(state, seat, HAND)
        while hand:
            item, hand = front_item(hand), after_front(hand)
            copy = min(bit_count(copies_of(hand, item)), COPIES - 1)
            out[count] = _feature(ITEM_COPY, side, item, copy)
            out[count + 1] = _feature(ITEM_OUR_CHARGES, side, item, ours)
            out[count + 2] = _feature(ITEM_THEIR_CHARGES, side, item, theirs)
            out[count + 3] = _feature(ITEM_SITUATION, side, item, situation)
            out[count + 4] = _feature(ITEM_EXPOSED, side, item, exposed)
            count += 5
    return count


@routine
def horizon_value(state: State, context: Context) -> float:
    """Return the advised seat's estimated chance in a state with an empty tube."""
    work, horizon = context.work, context.horizon
    work.met_horizon = 1
    if not horizon.fitted:
        ours, theirs = _charges_by_side(state, work.advised)
        return ours / (ours + theirs)
    log_odds = 0.0
    for index in range(list_features(state, work.advised, context.rules, horizon, work.features)):
        log_odds += horizon.weights[work.features[index]]
    return 1.0 / (1.0 + math.exp(-log_odds))
