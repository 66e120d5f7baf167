"""A move packed into one integer, and the list of legal ones."""

from typing import Any

from buckshot.compiling.intrinsics import lowest_bit
from buckshot.compiling.jit import helper
from buckshot.engine.bits import Layout, bit, get, put, without_lowest
from buckshot.engine.constants import Constants
from buckshot.engine.hands import (
    ADRENALINE,
    NO_ITEM,
    REMOTE,
    RESTRAINTS,
    SAW,
    SLOT_BITS,
    copies_of,
    first_slot,
    holds,
    item_types,
    runs_of,
)
from buckshot.engine.state import (
    HAND,
    MOVER,
    RESTRAINT_USED,
    SAWED,
    State,
    is_alive,
    is_restrained,
    living_count,
    of_seat,
    shared,
)

# Enough for four hands of eight separate items, half of them jammers with three targets each.
MAX_MOVES = 72

_move = Layout()
ITEM = _move.take(SLOT_BITS)  # NO_ITEM for a shot
OWNER = _move.take(2)  # whose hand the item leaves: another seat's, for a theft
SLOT = _move.take(3)
TARGET = _move.take(2)  # who is shot or restrained
CHOSEN_MOVE_BITS = _move.used
REASON = _move.take(4)  # for the scripted dealer, the rule behind the move; otherwise 0


@helper
def shot_at(target: int) -> int:
    return put(NO_ITEM, TARGET, target)


@helper
def use_of(item: int, owner: int, slot: int) -> int:
    return put(put(put(0, ITEM, item), OWNER, owner), SLOT, slot)


@helper
def is_shot(move: int) -> bool:
    return get(move, ITEM) == NO_ITEM


@helper
def option_of(move: int) -> int:
    """Return the move without its slot, so that uses of different copies of an item are equal."""
    return put(move, SLOT, 0)


@helper
def _banned_items(state: State, rules: Constants) -> int:
    banned: int = RESTRAINTS
    if not (rules.one_restraint_a_turn and shared(state, RESTRAINT_USED)):
        banned &= ~bit(rules.restraint)
    if shared(state, SAWED):
        banned |= bit(SAW)
    if not rules.multiplayer or living_count(state) < rules.remote_needs_alive:
        banned |= bit(REMOTE)
    return banned


@helper
def _add_uses(state: State, owner: int, items: int, rules: Constants, out: Any, end: int) -> int:
    """Write the uses of `owner`'s `items` to `out` from index `end`, and return the new end."""
    hand, mover = of_seat(state, owner, HAND), shared(state, MOVER)
    items &= item_types(hand)
    while items:
        item = lowest_bit(items)
        items = without_lowest(items)
        runs = runs_of(hand, item)
        while runs:
            move = use_of(item, owner, first_slot(runs))
            runs = without_lowest(runs)
            if item != rules.restraint:
                out[end] = move
                end += 1
                continue
            for victim in range(rules.seats):
                if victim != mover and is_alive(state, victim) and not is_restrained(state, victim):
                    out[end] = put(move, TARGET, victim)
                    end += 1
    return end


@helper
def list_legal_moves(state: State, items: int, rules: Constants, out: Any) -> int:
    """Write the mover's moves to `out`, and return their number.

    Only uses of the set `items` are listed. The order is shots, own items, then thefts.
    """
    mover = shared(state, MOVER)
    out[0] = shot_at(mover)
    end = 1
    for seat in range(rules.seats):
        if seat != mover and is_alive(state, seat):
            out[end] = shot_at(seat)
            end += 1

    hand = of_seat(state, mover, HAND)
    if item_types(hand) & items == 0:
        return end
    usable = items & ~_banned_items(state, rules) & ~bit(ADRENALINE)
    end = _add_uses(state, mover, usable, rules, out, end)
    if items & bit(ADRENALINE) and holds(hand, ADRENALINE):
        if rules.adrenaline_can_lapse:
            out[end] = use_of(ADRENALINE, mover, first_slot(copies_of(hand, ADRENALINE)))
            end += 1
        for seat in range(rules.seats):
            if seat != mover and (is_alive(state, seat) or rules.steal_from_eliminated):
                end = _add_uses(state, seat, usable, rules, out, end)
    return end
