"""The packed state of a round: a word for each seat, and one for the gun and the turn."""

from typing import NamedTuple

from buckshot.compiling.jit import helper
from buckshot.engine.bits import Field, Layout, get, put
from buckshot.engine.hands import HAND_BITS
from buckshot.model.position import MAX_SHELLS

MAX_SEATS = 4
PLAYER = 0
DEALER = 1
NOBODY = -1


class State(NamedTuple):
    """An empty chair is a word of zero: no charges, so it is simply never alive."""

    p1: int
    p2: int
    p3: int
    p4: int
    shared: int


STATE_WORDS = len(State._fields)

_seat = Layout()
HAND = _seat.take(HAND_BITS)
SEEN = _seat.take(MAX_SHELLS)  # the offsets that this seat has seen
CHARGES = _seat.take(7)
CUFFED = _seat.take(1)
SKIPPED = _seat.take(1)
SEAT_BITS = _seat.used

_shared = Layout()
LIVE = _shared.take(4)  # counts and types describe the shells before any flip
BLANK = _shared.take(4)
PINNED = _shared.take(MAX_SHELLS)  # the offsets whose type is settled; the rest are open
PINNED_LIVE = _shared.take(MAX_SHELLS)
FLIPPED = _shared.take(1)
SAWED = _shared.take(1)
MOVER = _shared.take(2)
REVERSED = _shared.take(1)
RESTRAINT_USED = _shared.take(1)
LIST_CIGS = _shared.take(1)
BELIEF = _shared.take(2)
AIM = _shared.take(2)
DOSED = _shared.take(1)
NEXT_LOAD = _shared.take(6)  # its index in the rules' loads, when they follow in sequence
SHARED_BITS = _shared.used  # the search keeps its own counters above these

NO_BELIEF, BELIEVES_LIVE, BELIEVES_BLANK = range(3)
NO_AIM, AIM_SELF, AIM_PLAYER = range(3)


@helper
def shared(state: State, field: Field) -> int:
    return get(state.shared, field)


@helper
def with_shared(state: State, field: Field, value: int) -> State:
    return State(state.p1, state.p2, state.p3, state.p4, put(state.shared, field, value))


@helper
def _seat_word(state: State, seat: int) -> int:
    first_pair = state.p1 if seat == 0 else state.p2
    second_pair = state.p3 if seat == 2 else state.p4
    return first_pair if seat < 2 else second_pair


@helper
def of_seat(state: State, seat: int, field: Field) -> int:
    return get(_seat_word(state, seat), field)


@helper
def with_seat(state: State, seat: int, field: Field, value: int) -> State:
    word = put(_seat_word(state, seat), field, value)
    return State(
        word if seat == 0 else state.p1,
        word if seat == 1 else state.p2,
        word if seat == 2 else state.p3,
        word if seat == 3 else state.p4,
        state.shared,
    )


@helper
def is_alive(state: State, seat: int) -> bool:
    return of_seat(state, seat, CHARGES) > 0


@helper
def living_count(state: State) -> int:
    count = 0
    for seat in range(MAX_SEATS):
        count += int(is_alive(state, seat))
    return count


@helper
def is_restrained(state: State, seat: int) -> bool:
    return of_seat(state, seat, CUFFED) + of_seat(state, seat, SKIPPED) > 0
