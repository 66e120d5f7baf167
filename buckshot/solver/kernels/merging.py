"""Shortcuts by merging: drop what cannot change a state's value, so that more states are equal."""

from buckshot.compiling.jit import helper, routine
from buckshot.engine.bits import below
from buckshot.engine.hands import ADRENALINE, INVERTER, MEDICINE, filter_hand, holds, in_item_order
from buckshot.engine.state import (
    BLANK,
    CUFFED,
    DEALER,
    FLIPPED,
    HAND,
    LIST_CIGS,
    LIVE,
    MOVER,
    PINNED,
    PLAYER,
    RESTRAINT_USED,
    SEEN,
    SKIPPED,
    State,
    of_seat,
    shared,
    with_seat,
    with_shared,
)
from buckshot.engine.tube import (
    is_blind,
    is_one_type,
    keep_pinned,
    shell_count,
    with_deduced_shells,
)
from buckshot.solver.kernels.availability import may_hold, may_use
from buckshot.solver.kernels.context import RELOADS_LEFT, Context
from buckshot.solver.kernels.dominance import may_choose_blind, shells_at_dealers_turn
from buckshot.solver.kernels.named_shells import has_named, without_named
from buckshot.solver.kernels.shortcuts import REVEALING_ITEMS, items_where

_USELESS_ON_LAST_SHELL = items_where(lambda traits: traits.useless_on_last_shell)


@helper
def sort_hand(state: State, seat: int) -> State:
    return with_seat(state, seat, HAND, in_item_order(of_seat(state, seat, HAND)))


@routine
def with_hands_sorted(state: State, context: Context) -> State:
    """Sort every hand whose order cannot matter. Only the dealer's script reads an order.

    Without the script, hands are sorted even with shortcuts off: `ties` needs copies side by side.
    """
    for seat in range(context.rules.seats):
        if not context.work.scripted or (
            seat == PLAYER
            and context.work.shortcuts
            and not may_hold(state, DEALER, ADRENALINE, context)
        ):
            state = sort_hand(state, seat)
    return state


@helper
def _cannot_fire(state: State) -> bool:
    """Return whether none of the remaining shells can fire."""
    hands = of_seat(state, PLAYER, HAND), of_seat(state, DEALER, HAND)
    can_flip = shared(state, FLIPPED) or holds(hands[0], INVERTER) or holds(hands[1], INVERTER)
    return shared(state, LIVE) == 0 and not can_flip


@helper
def _simplify_last_shell(state: State) -> State:
    """Drop the items and restraints that cannot matter before the last shell is fired."""
    mover = shared(state, MOVER)
    steals = holds(of_seat(state, mover, HAND), ADRENALINE)
    for seat in range(2):
        hand = of_seat(state, seat, HAND) if seat == mover or steals else 0
        state = with_seat(state, seat, HAND, filter_hand(hand, ~_USELESS_ON_LAST_SHELL))
        state = with_seat(with_seat(state, seat, CUFFED, 0), seat, SKIPPED, 0)
    return with_shared(state, RESTRAINT_USED, 0)


@routine
def _simplify_last_load(state: State, context: Context) -> State:
    """Simplify a state with a tube of one type, after which only the two seats' charges count."""
    if not context.work.scripted and _cannot_fire(state):
        # The mover can keep the turn to the end, and gains nothing by passing it to a free rival.
        state = with_shared(state, BLANK, 1)
    if shell_count(state) == 1:
        return _simplify_last_shell(state)
    if not context.work.scripted:
        for seat in range(2):
            state = with_seat(
                state, seat, HAND, filter_hand(of_seat(state, seat, HAND), ~REVEALING_ITEMS)
            )
    return state


@helper
def _with_knowledge_merged(state: State, context: Context) -> State:
    """On p1's turn, forget what the dealer cannot use, and show p1 what it can work out."""
    if not (shared(state, PINNED) or has_named(state)):
        return state
    shells, left = shell_count(state), shells_at_dealers_turn(state)
    usable = below(shells) & ~below(shells - left)
    if left <= 1 or not context.rules.dealer_counts:
        state, usable = without_named(state), 0
    state = with_seat(state, DEALER, SEEN, of_seat(state, DEALER, SEEN) & usable)
    deduced = with_deduced_shells(state, PLAYER)
    if deduced.p1 == state.p1 or has_named(state) or is_blind(state, PLAYER):
        return state
    # Seeing a shell also shows whether the dealer has, which a later blind choice could use.
    return state if may_choose_blind(state, context) else deduced


@helper
def simplified(state: State, context: Context) -> State:
    """Return a state of equal value, with what cannot affect that value removed."""
    if is_one_type(state) and context.work.shortcuts:
        state = state if shared(state, FLIPPED) else keep_pinned(without_named(state), 0)
        is_last_load = shared(state, RELOADS_LEFT) == 0
        if is_last_load and not context.horizon.fitted and context.rules.seats == 2:
            state = _simplify_last_load(state, context)
    elif context.work.scripted and context.work.shortcuts and shared(state, MOVER) == PLAYER:
        state = _with_knowledge_merged(state, context)
    if (
        shared(state, LIST_CIGS)
        and context.work.shortcuts
        and not may_use(state, DEALER, MEDICINE, context)
    ):
        state = with_shared(state, LIST_CIGS, 0)
    return state
