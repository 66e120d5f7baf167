"""The stack of child states, each with its chance and what is known of its value.

Children are pushed well before they are searched, so that their table entries arrive together.
"""

from typing import Any

from buckshot.engine.bits import get
from buckshot.engine.dealer import NO_MOVE, dealer_choice
from buckshot.engine.jit import helper, routine
from buckshot.engine.moves import OWNER, TARGET, is_shot
from buckshot.engine.state import (
    BELIEF,
    DEALER,
    MOVER,
    PLAYER,
    State,
    is_alive,
    living_count,
    shared,
    with_shared,
)
from buckshot.engine.step import branch_chance, branch_count, step
from buckshot.engine.tube import acts_live, shell_count
from buckshot.engine.turns import deal_fixed, load_chance, reload, skip_cuffed_mover
from buckshot.solver.kernels import table
from buckshot.solver.kernels.context import (
    ITEMS_USED,
    NO_ITEM_LIMIT,
    PHASE,
    RELOADS_LEFT,
    TO_THE_END,
    Context,
)
from buckshot.solver.kernels.horizon import horizon_value
from buckshot.solver.kernels.shortcuts import after_sure_smokes, simplified, with_hands_in_order


@helper
def is_dealers_turn(state: State, context: Context) -> bool:
    return bool(context.work.scripted) and shared(state, MOVER) == DEALER


@helper
def state_of(child: Any) -> State:
    return State(child.p1, child.p2, child.p3, child.p4, child.shared)


@helper
def _is_worth_an_entry(state: State, context: Context) -> bool:
    """A closing run, or a dealer who is sure of the chamber, is quicker to search than look up."""
    on_last_shell = shell_count(state) == 1 and is_dealers_turn(state, context)
    return not (shared(state, PHASE) or shared(state, BELIEF) or on_last_shell)


@helper
def _push_child(state: State, chance: float, context: Context) -> None:
    work = context.work
    child = work.children[work.child_top]
    work.child_top += 1
    child.chance = chance
    if not is_alive(state, work.advised):
        child.low = child.high = 0.0
    elif living_count(state) == 1:
        child.low = child.high = 1.0
    elif shell_count(state) == 0 and shared(state, RELOADS_LEFT) == 0:
        child.low = child.high = horizon_value(state, context)
    else:
        state = after_sure_smokes(simplified(state, context), context)
        child.p1, child.p2, child.p3, child.p4, child.shared = state
        child.low, child.high = 0.0, 1.0
        child.hashed = table.UNLISTED
        if _is_worth_an_entry(state, context):
            child.hashed = table.hash_of(state)
            table.fetch_early(child.hashed, context)


@routine
def push_state(state: State, chance: float, context: Context) -> None:
    """Push a state whose hands may be in any order."""
    _push_child(with_hands_in_order(state, context), chance, context)


@helper
def _with_item_counted(before: State, move: int, after: State, context: Context) -> State:
    same_turn = shared(after, MOVER) == shared(before, MOVER) and shell_count(after) > 0
    used = min(shared(before, ITEMS_USED) + int(not is_shot(move)), context.work.items_a_turn)
    return with_shared(after, ITEMS_USED, used if same_turn else 0)


@routine
def push_outcomes(state: State, move: int, weight: float, context: Context) -> None:
    """Push the outcomes of a move that is made with chance `weight`."""
    rules = context.rules
    count = branch_count(state, move, rules)
    # Bad news ends a search sooner, so it goes first. That is a live shell, if it is coming at us.
    at_us = get(move, TARGET) == context.work.advised
    live_first = is_shot(move) and at_us == acts_live(state, 1)
    for place in range(count):
        branch = count - 1 - place if live_first else place
        chance = branch_chance(state, move, branch, rules)
        if chance > 0.0:
            after = step(state, move, branch, rules)
            if not is_dealers_turn(state, context):
                if context.work.items_a_turn != NO_ITEM_LIMIT:
                    after = _with_item_counted(state, move, after, context)
            elif not is_shot(move) and get(move, OWNER) == PLAYER:
                after = with_hands_in_order(after, context)
            _push_child(after, weight * chance, context)


@routine
def push_dealer_outcomes(state: State, context: Context) -> None:
    """Push where the dealer's script leads, running on through steps that involve no chance."""
    work = context.work
    first = work.child_top
    while True:
        move, chance, otherwise = dealer_choice(state, context.rules)
        if chance > 0.0:
            push_outcomes(state, move, chance, context)
        if chance < 1.0 and otherwise != NO_MOVE:
            push_outcomes(state, otherwise, 1.0 - chance, context)
        child = work.children[first]
        if work.child_top > first + 1 or child.low == child.high:
            return
        state = state_of(child)
        if shell_count(state) == 0 or not is_dealers_turn(state, context):
            return
        work.child_top = first


@routine
def push_reloads(state: State, context: Context) -> None:
    rules = context.rules
    context.work.met_reload = 1
    if shared(state, RELOADS_LEFT) != TO_THE_END:
        state = with_shared(state, RELOADS_LEFT, shared(state, RELOADS_LEFT) - 1)
    for index in range(rules.load_count):
        chance = load_chance(state, index, rules)
        if chance > 0.0:
            loaded = reload(state, rules.load_live[index], rules.load_blank[index], rules)
            push_state(skip_cuffed_mover(deal_fixed(loaded, rules)), chance, context)


@helper
def look_up(child: Any, context: Context) -> None:
    """Narrow a child's bounds with what the table knows."""
    if child.low < child.high:
        entry = table.find(state_of(child), child.hashed, context)
        if entry != table.ABSENT:
            low, high = table.bounds_at(entry, context)
            child.low, child.high = max(child.low, low), min(child.high, high)


@helper
def mean_bounds(first: int, last: int, context: Context) -> tuple[float, float]:
    low = high = 0.0
    for index in range(first, last):
        child = context.work.children[index]
        low += child.chance * child.low
        high += child.chance * child.high
    return low, high
