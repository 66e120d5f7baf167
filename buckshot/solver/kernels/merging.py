"""Dropping what can no longer change a state's value, so that more lines meet in the table."""

from buckshot.compiling.jit import helper, routine
from buckshot.engine.hands import (
    ADRENALINE,
    CIGARETTES,
    GLASS,
    INVERTER,
    MEDICINE,
    PHONE,
    SAW,
    holds,
    in_item_order,
    keeping,
)
from buckshot.engine.state import (
    BLANK,
    CUFFED,
    DEALER,
    FLIPPED,
    HAND,
    LIST_CIGS,
    LIVE,
    MOVER,
    PLAYER,
    RESTRAINT_USED,
    SKIPPED,
    State,
    of_seat,
    shared,
    with_seat,
    with_shared,
)
from buckshot.engine.tube import is_one_type, keep_pinned, shell_count
from buckshot.solver.kernels.context import RELOADS_LEFT, Context
from buckshot.solver.kernels.reach import may_hold, may_use

_REVEALING = 2**GLASS | 2**PHONE
# No beer: racking the last shell is never better than firing it at the rival.
_FOR_THE_LAST_SHELL = 2**CIGARETTES | 2**SAW | 2**ADRENALINE | 2**INVERTER | 2**MEDICINE


@helper
def sort_hand(state: State, seat: int) -> State:
    return with_seat(state, seat, HAND, in_item_order(of_seat(state, seat, HAND)))


@routine
def with_hands_in_order(state: State, context: Context) -> State:
    """Sort every hand whose order cannot matter. Only the dealer's script reads an order."""
    for seat in range(context.rules.seats):
        if not context.work.scripted or (
            seat == PLAYER and not may_hold(state, DEALER, ADRENALINE, context)
        ):
            state = sort_hand(state, seat)
    return state


@helper
def _is_harmless(state: State) -> bool:
    """Whether no shell that is left can ever fire."""
    hands = of_seat(state, PLAYER, HAND), of_seat(state, DEALER, HAND)
    can_flip = shared(state, FLIPPED) or holds(hands[0], INVERTER) or holds(hands[1], INVERTER)
    return shared(state, LIVE) == 0 and not can_flip


@helper
def _for_the_last_shell(state: State) -> State:
    mover = shared(state, MOVER)
    steals = holds(of_seat(state, mover, HAND), ADRENALINE)
    for seat in range(2):
        hand = of_seat(state, seat, HAND) if seat == mover or steals else 0
        state = with_seat(state, seat, HAND, keeping(hand, _FOR_THE_LAST_SHELL))
        state = with_seat(with_seat(state, seat, CUFFED, 0), seat, SKIPPED, 0)
    return with_shared(state, RESTRAINT_USED, 0)


@routine
def _for_the_last_stretch(state: State, context: Context) -> State:
    """For a tube of one type, after which only the two seats' charges count."""
    if not context.work.scripted and _is_harmless(state):
        # The mover can keep the turn to the end, and gains nothing by handing it to a chooser.
        state = with_shared(state, BLANK, 1)
    if shell_count(state) == 1:
        return _for_the_last_shell(state)
    if not context.work.scripted:
        for seat in range(2):
            state = with_seat(state, seat, HAND, keeping(of_seat(state, seat, HAND), ~_REVEALING))
    return state


@helper
def simplified(state: State, context: Context) -> State:
    if is_one_type(state):
        state = state if shared(state, FLIPPED) else keep_pinned(state, 0)
        is_last_load = shared(state, RELOADS_LEFT) == 0
        if is_last_load and not context.horizon.fitted and context.rules.seats == 2:
            state = _for_the_last_stretch(state, context)
    if shared(state, LIST_CIGS) and not may_use(state, DEALER, MEDICINE, context):
        state = with_shared(state, LIST_CIGS, 0)
    return state
