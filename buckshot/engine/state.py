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
    """A round's state. An absent seat is a word of zero: it has no charges, so it is not alive."""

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
CUFFED = _seat.take(1)  # it will lose its next turn
SKIPPED = _seat.take(1)  # it lost its last turn
SEAT_BITS = _seat.used

_shared = Layout()
LIVE = _shared.take(4)  # counts and types describe the shells before any flip
BLANK = _shared.take(4)
PINNED = _shared.take(MAX_SHELLS)  # the offsets whose type has been drawn; see `tube`
PINNED_LIVE = _shared.take(MAX_SHELLS)  # those of them that are live
FLIPPED = _shared.take(1)  # the chamber is inverted
SAWED = _shared.take(1)
MOVER = _shared.take(2)
REVERSED = _shared.take(1)
RESTRAINT_USED = _shared.take(1)  # in this turn
LIST_CIGS = _shared.take(1)  # the dealer's list of items still has p1's cigarettes
BELIEF = _shared.take(2)  # the dealer's, about the chamber
AIM = _shared.take(2)  # the target that the dealer has chosen
DOSED = _shared.take(1)  # the dealer has taken medicine since his last shot
NEXT_LOAD = _shared.take(6)  # its index in the rules' loads, when they follow in sequence
SHARED_BITS = _shared.used  # the search keeps its own counters above these

NO_BELIEF, BELIEVES_LIVE, BELIEVES_BLANK = range(3)
NO_AIM, AIM_SELF, AIM_PLAYER = range(3)


@helper
def shared(state: State, field: Field) -> int:
    """Return a field of the shared word."""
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
    """Return a field of a seat's word."""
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
    first_pair = int(get(state.p1, CHARGES) > 0) + int(get(state.p2, CHARGES) > 0)
    return first_pair + int(get(state.p3, CHARGES) > 0) + int(get(state.p4, CHARGES) > 0)


@helper
def is_restrained(state: State, seat: int) -> bool:
    """Return whether a seat is cuffed, or has just lost a turn to being cuffed."""
    return of_seat(state, seat, CUFFED) + of_seat(state, seat, SKIPPED) > 0
