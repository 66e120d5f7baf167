"""The value network's inputs. A state is a short list of features, which may repeat.

Seats are listed in turn order from the mover, so no feature depends on how they are numbered.
Changing this layout changes the meaning of stored weights, and needs a new version of their file.
"""

from typing import Any

from buckshot.compiling.intrinsics import bit_count, lowest_bit
from buckshot.compiling.jit import helper
from buckshot.engine.bits import contains, without_lowest
from buckshot.engine.constants import Constants
from buckshot.engine.hands import HANDCUFFS, ITEM_CODES, JAMMER, copies_of, hand_size, item_types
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
    SAWED,
    SEEN,
    SKIPPED,
    State,
    is_alive,
    of_seat,
    shared,
    with_shared,
)
from buckshot.engine.tube import CHAMBER, fire_chance, replace_chamber, shell_count
from buckshot.engine.turns import next_living
from buckshot.model.items import HAND_SIZE
from buckshot.model.position import MAX_SHELLS

MOST_CHARGES = 8  # a table with more is scaled down to this
MOST_FEATURES = 112  # of one state

_COPIES = 3  # a later copy of an item repeats the feature of the third
_WOUNDS = 4
_FIRE_LEVELS = 10
_LOADS = 8


class _Blocks:
    """An allocator of runs of features."""

    size = 0

    def take(self, count: int) -> int:
        self.size += count
        return self.size - count


_table = _Blocks()
TUBE_FEATURES = (MAX_SHELLS + 1) ** 2  # exactly one is set, so these are also the bias
_TUBE = _table.take(TUBE_FEATURES)
_FIRE_CHANCE = _table.take(_FIRE_LEVELS + 2)
_PINNED = _table.take(2 * MAX_SHELLS)
_FLIPPED = _table.take(1)
_SAWED = _table.take(1)
_RESTRAINT_USED = _table.take(1)
_TABLE_SIZE = _table.take(MAX_SEATS + 1)
_NEXT_LOAD = _table.take(_LOADS)
_ITEMS_OF_THE_ELIMINATED = _table.take(ITEM_CODES * _COPIES)
TABLE_FEATURES = _table.size

_seat = _Blocks()
_CHARGES = _seat.take(MOST_CHARGES)
_CHARGES_MISSING = _seat.take(_WOUNDS)
_CUFFED = _seat.take(1)
_SKIPPED = _seat.take(1)
_FIRST_AFTER_RELOAD = _seat.take(1)
_IS_MARKED = _seat.take(1)
_HAND_SIZE = _seat.take(HAND_SIZE + 1)
_ITEMS = _seat.take(ITEM_CODES * _COPIES)
_SEEN = _seat.take(2 * MAX_SHELLS)
SEAT_FEATURES = _seat.size


@helper
def _add(features: Any, count: int, feature: int, applies: bool) -> int:
    features[count] = feature
    return count + int(applies)


@helper
def _add_copies(features: Any, count: int, block: int, item: int, copies: int) -> int:
    for copy in range(copies):
        count = _add(features, count, block + item * _COPIES + min(copy, _COPIES - 1), True)
    return count


@helper
def _learnt_as(item: int, rules: Constants) -> int:
    """Return the item's code, except that whichever restraint works counts as the jammer."""
    if item == rules.restraint:
        return JAMMER
    return HANDCUFFS if item == JAMMER else item


@helper
def _add_shells(features: Any, count: int, block: int, offsets: int, state: State) -> int:
    while offsets:
        offset = lowest_bit(offsets)
        offsets = without_lowest(offsets)
        live = int(contains(shared(state, PINNED_LIVE), offset))
        count = _add(features, count, block + 2 * offset + live, True)
    return count


@helper
def _with_flip_applied(state: State) -> State:
    """Turn a pinned and inverted chamber into the shell that it acts as."""
    if not (shared(state, FLIPPED) and contains(shared(state, PINNED), CHAMBER)):
        return state
    live = int(contains(shared(state, PINNED_LIVE), CHAMBER))
    return with_shared(replace_chamber(state, live, 1 - live), FLIPPED, 0)


@helper
def _add_table(features: Any, state: State, rules: Constants) -> int:
    features[0] = _TUBE + shared(state, LIVE) * (MAX_SHELLS + 1) + shared(state, BLANK)
    count = _add(features, 1, _TABLE_SIZE + rules.seats, True)
    if shell_count(state):
        fires = fire_chance(state)
        level = int(fires * _FIRE_LEVELS) + int(fires > 0.0)
        count = _add(features, count, _FIRE_CHANCE + level, True)
    count = _add_shells(features, count, _PINNED, shared(state, PINNED), state)
    count = _add(features, count, _FLIPPED, shared(state, FLIPPED) == 1)
    count = _add(features, count, _SAWED, shared(state, SAWED) == 1)
    barred = shared(state, RESTRAINT_USED) & rules.one_restraint_a_turn
    count = _add(features, count, _RESTRAINT_USED, barred == 1)
    next_load = min(shared(state, NEXT_LOAD), _LOADS - 1)
    return _add(features, count, _NEXT_LOAD + next_load, rules.loads_in_sequence == 1)


@helper
def _add_items_of_the_eliminated(features: Any, count: int, state: State, rules: Constants) -> int:
    items = 0
    for seat in range(rules.seats):
        if not is_alive(state, seat):
            items |= item_types(of_seat(state, seat, HAND))
    while items:
        item, copies = lowest_bit(items), 0
        items = without_lowest(items)
        for seat in range(rules.seats):
            if not is_alive(state, seat):
                copies += bit_count(copies_of(of_seat(state, seat, HAND), item))
        block, code = _ITEMS_OF_THE_ELIMINATED, _learnt_as(item, rules)
        count = _add_copies(features, count, block, code, copies)
    return count


@helper
def _add_hand(features: Any, count: int, block: int, hand: int, rules: Constants) -> int:
    count = _add(features, count, block + _HAND_SIZE + hand_size(hand), True)
    items = item_types(hand)
    while items:
        item = lowest_bit(items)
        items = without_lowest(items)
        copies = bit_count(copies_of(hand, item))
        count = _add_copies(features, count, block + _ITEMS, _learnt_as(item, rules), copies)
    return count


@helper
def list_features(state: State, rules: Constants, marked: int, features: Any, order: Any) -> int:
    """Write a state's features to `features`, and return their number. The round must not be over.

    `order` receives the living seats, from the mover. `marked` is a seat to single out, or NOBODY.
    """
    state = _with_flip_applied(state)
    count = _add_table(features, state, rules)
    count = _add_items_of_the_eliminated(features, count, state, rules)
    top = MOST_CHARGES
    for seat in range(rules.seats):
        top = max(top, of_seat(state, seat, CHARGES))
    seat = shared(state, MOVER)
    for place in range(MAX_SEATS):
        order[place] = seat
        block, charges = TABLE_FEATURES + place * SEAT_FEATURES, of_seat(state, seat, CHARGES)
        count = _add(features, count, block + _CHARGES + (charges * MOST_CHARGES - 1) // top, True)
        missing = min(rules.maximum[seat] - charges, _WOUNDS - 1)
        count = _add(features, count, block + _CHARGES_MISSING + missing, True)
        count = _add(features, count, block + _CUFFED, of_seat(state, seat, CUFFED) == 1)
        count = _add(features, count, block + _SKIPPED, of_seat(state, seat, SKIPPED) == 1)
        count = _add(features, count, block + _FIRST_AFTER_RELOAD, seat == rules.first_after_reload)
        count = _add(features, count, block + _IS_MARKED, seat == marked)
        count = _add_hand(features, count, block, of_seat(state, seat, HAND), rules)
        count = _add_shells(features, count, block + _SEEN, of_seat(state, seat, SEEN), state)
        seat = next_living(state, seat)
        if seat == order[0]:
            break
    return count
