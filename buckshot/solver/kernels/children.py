"""The stack of child states, each with its chance and what is known of its value.

Children are pushed well before they are searched, so that their table entries arrive together.
"""

from typing import Any

from buckshot.compiling.jit import helper, routine
from buckshot.engine.bits import get, put
from buckshot.engine.dealer import dealer_choice, is_scripted
from buckshot.engine.effects import play_move
from buckshot.engine.hands import PHONE
from buckshot.engine.moves import ITEM, OWNER, TARGET, is_shot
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
from buckshot.solver.kernels.merging import simplified, with_hands_in_order
from buckshot.solver.kernels.shortcuts import after_sure_smokes

_UNSURE = -1


@helper
def is_dealers_turn(state: State, context: Context) -> bool:
    return bool(context.work.scripted) and shared(state, MOVER) == DEALER


@helper
def state_of(child: Any) -> State:
    return State(child.p1, child.p2, child.p3, child.p4, child.shared)


@helper
def _is_worth_an_entry(state: State, context: Context) -> bool:
    """A closing run, or a dealer who is sure of the chamber, is quicker to search than look up.

    So is his last shell, unless only charges count after it, when very many lines share one state.
    """
    on_last_shell = shell_count(state) == 1 and is_dealers_turn(state, context)
    is_rare = on_last_shell and bool(context.horizon.fitted)
    return not (shared(state, PHASE) or shared(state, BELIEF) or is_rare)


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
def _push_sorted(state: State, chance: float, context: Context) -> None:
    """`_push_child`, as a call, for the paths too rare to deserve a copy of it."""
    _push_child(state, chance, context)


@routine
def push_state(state: State, chance: float, context: Context) -> None:
    """Push a state whose hands may be in any order."""
    _push_sorted(with_hands_in_order(state, context), chance, context)


@helper
def _two_seats_of(state: State) -> State:
    return State(state.p1, state.p2, 0, 0, state.shared)


@helper
def _step_of_two(state: State, move: int, branch: int, context: Context) -> State:
    """`step` at a table of two. Masking off the other seats lets the compiler drop their code."""
    state = with_shared(_two_seats_of(state), MOVER, shared(state, MOVER) % 2)
    move = put(put(move, OWNER, get(move, OWNER) % 2), TARGET, get(move, TARGET) % 2)
    return _two_seats_of(step(state, move, branch, context.rules))


@routine
def stepped(state: State, move: int, branch: int, context: Context) -> State:
    """`step`, as a call. Copied into a loop, it works out every item's effect before the loop."""
    if context.rules.seats == 2:
        return _step_of_two(state, move, branch, context)
    return play_move(state, move, branch, context.rules)


@helper
def _with_item_counted(before: State, move: int, after: State, context: Context) -> State:
    same_turn = shared(after, MOVER) == shared(before, MOVER) and shell_count(after) > 0
    used = min(shared(before, ITEMS_USED) + int(not is_shot(move)), context.work.items_a_turn)
    return with_shared(after, ITEMS_USED, used if same_turn else 0)


@helper
def _robs_player(move: int) -> bool:
    """After which the dealer may have no adrenaline left, and p1's hand no order that matters."""
    return is_scripted(move) and not is_shot(move) and get(move, OWNER) == PLAYER


@routine
def _push_rare_branch(
    state: State, move: int, branch: int, chance: float, context: Context
) -> None:
    after = stepped(state, move, branch, context)
    if is_scripted(move):
        after = with_hands_in_order(after, context) if _robs_player(move) else after
    elif context.work.items_a_turn != NO_ITEM_LIMIT:
        after = _with_item_counted(state, move, after, context)
    _push_sorted(after, chance, context)


@routine
def _push_branch(state: State, move: int, branch: int, chance: float, context: Context) -> None:
    if context.rules.seats > 2 or context.work.items_a_turn != NO_ITEM_LIMIT or _robs_player(move):
        _push_rare_branch(state, move, branch, chance, context)
    else:
        _push_child(_step_of_two(state, move, branch, context), chance, context)


@routine
def _push_calls(state: State, move: int, weight: float, context: Context) -> None:
    for branch in range(branch_count(state, move, context.rules)):
        chance = branch_chance(state, move, branch, context.rules)
        if chance > 0.0:
            _push_branch(state, move, branch, weight * chance, context)


@helper
def push_outcomes(state: State, move: int, weight: float, context: Context) -> None:
    """Push the outcomes of a move that is made with chance `weight`."""
    if get(move, ITEM) == PHONE:
        _push_calls(state, move, weight, context)
        return
    # Bad news ends a search sooner, so it goes first. That is a live shell, if it is coming at us.
    at_us = get(move, TARGET) == context.work.advised
    first = int(is_shot(move) and at_us == acts_live(state, 1))
    chance = branch_chance(state, move, first, context.rules)
    if chance > 0.0:
        _push_branch(state, move, first, weight * chance, context)
    if chance < 1.0:
        _push_branch(state, move, 1 - first, weight * (1.0 - chance), context)


@routine
def push_rare_outcomes(state: State, move: int, weight: float, context: Context) -> None:
    """`push_outcomes`, as a call, for the paths too rare to deserve a copy of it."""
    push_outcomes(state, move, weight, context)


@helper
def _sure_branch(state: State, move: int, context: Context) -> int:
    """The only way that a move can turn out, or _UNSURE."""
    if get(move, ITEM) == PHONE:
        return _UNSURE
    chance = branch_chance(state, move, 0, context.rules)
    return 0 if chance == 1.0 else 1 if chance == 0.0 else _UNSURE


@routine
def push_dealer_outcomes(state: State, context: Context) -> None:
    """Push where the dealer's script leads, running on through steps that involve no chance."""
    while True:
        move, chance, otherwise = dealer_choice(state, context.rules)
        if chance == 0.0:
            move, chance = otherwise, 1.0
        branch = _sure_branch(state, move, context) if chance == 1.0 else _UNSURE
        if branch == _UNSURE:
            break
        state = stepped(state, move, branch, context)
        if _robs_player(move):
            state = with_hands_in_order(state, context)
        if shell_count(state) == 0 or living_count(state) == 1 or shared(state, MOVER) == PLAYER:
            _push_sorted(state, 1.0, context)
            return
    push_outcomes(state, move, chance, context)
    if chance < 1.0:
        push_rare_outcomes(state, otherwise, 1.0 - chance, context)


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
