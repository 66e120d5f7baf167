"""Passing the turn, and reloading."""

from buckshot.compiling.jit import helper
from buckshot.engine.constants import Constants
from buckshot.engine.hands import hand_size, with_item
from buckshot.engine.state import (
    BLANK,
    CUFFED,
    HAND,
    LIVE,
    MAX_SEATS,
    MOVER,
    NEXT_LOAD,
    NOBODY,
    RESTRAINT_USED,
    REVERSED,
    SAWED,
    SKIPPED,
    State,
    is_alive,
    of_seat,
    shared,
    with_seat,
    with_shared,
)


@helper
def next_living(state: State, seat: int) -> int:
    """Return the next living seat in turn order, which is `seat` itself if no other lives."""
    stride = MAX_SEATS - 1 if shared(state, REVERSED) else 1
    for _ in range(MAX_SEATS):
        seat = (seat + stride) % MAX_SEATS
        if is_alive(state, seat):
            break
    return seat


def turn_order(state: State) -> list[int]:
    """List all four seats, alive or not, from the mover in the direction of play."""
    stride = -1 if shared(state, REVERSED) else 1
    return [(shared(state, MOVER) + stride * place) % MAX_SEATS for place in range(MAX_SEATS)]


@helper
def _give_turn(state: State, seat: int) -> State:
    state = with_shared(with_shared(state, MOVER, seat), RESTRAINT_USED, 0)
    return with_seat(state, seat, SKIPPED, 0)


@helper
def _lose_turn(state: State, seat: int) -> State:
    return with_seat(with_seat(state, seat, CUFFED, 0), seat, SKIPPED, 1)


@helper
def pass_turn(state: State) -> State:
    seat = next_living(state, shared(state, MOVER))
    while of_seat(state, seat, CUFFED):
        state = _lose_turn(state, seat)
        seat = next_living(state, seat)
    return _give_turn(state, seat)


@helper
def skip_cuffed_mover(state: State) -> State:
    """Pass the turn if the mover is cuffed, as it can be after a reload or in a typed position."""
    mover = shared(state, MOVER)
    return pass_turn(_lose_turn(state, mover)) if of_seat(state, mover, CUFFED) else state


@helper
def load_chance(state: State, index: int, rules: Constants) -> float:
    """Return the probability that the rules' load number `index` comes next."""
    if rules.loads_in_sequence:
        return 1.0 if index == shared(state, NEXT_LOAD) else 0.0
    return float(rules.load_chance[index])


@helper
def reload(state: State, live: int, blank: int, rules: Constants) -> State:
    """Fill an empty tube and assign the turn. It deals no items, and may leave a cuffed mover."""
    state = with_shared(with_shared(state, LIVE, live), BLANK, blank)
    if rules.loads_in_sequence:
        following = min(shared(state, NEXT_LOAD) + 1, rules.load_count - 1)
        state = with_shared(state, NEXT_LOAD, following)
    if not rules.saw_survives:
        state = with_shared(state, SAWED, 0)
    if rules.clear_cuffs:
        for seat in range(MAX_SEATS):
            state = with_seat(with_seat(state, seat, CUFFED, 0), seat, SKIPPED, 0)
    first = shared(state, MOVER) if rules.first_after_reload == NOBODY else rules.first_after_reload
    return _give_turn(state, first if is_alive(state, first) else next_living(state, first))


@helper
def begin_load(state: State, live: int, blank: int, is_first: bool, rules: Constants) -> State:
    """Fill an empty tube, and give the turn to a seat that can move."""
    loaded = reload(state, live, blank, rules)
    if is_first:
        # It is no reload: keep the load counter, and a randomly chosen first seat.
        if rules.random_first_turn:
            loaded = with_shared(loaded, MOVER, shared(state, MOVER))
        loaded = with_shared(loaded, NEXT_LOAD, shared(state, NEXT_LOAD))
    return skip_cuffed_mover(loaded)


@helper
def deal_fixed(state: State, rules: Constants) -> State:
    """Give every living seat its items of the classic deal, as far as they fit."""
    for seat in range(rules.seats):
        if is_alive(state, seat):
            hand = of_seat(state, seat, HAND)
            room = rules.item_limit - hand_size(hand)
            for number in range(min(rules.fixed_deal_size[seat], room)):
                hand = with_item(hand, rules.fixed_deal[seat, number])
            state = with_seat(state, seat, HAND, hand)
    return state
