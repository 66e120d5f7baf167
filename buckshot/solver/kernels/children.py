"""The stack of child states, each with its probability and the bounds on its value.

Children are pushed well before they are searched, so that their table entries are prefetched
together. A `routine` that only wraps a `helper` keeps rare paths from inlining another copy of it.
"""

from typing import Any

from buckshot.compiling.jit import helper, routine
from buckshot.engine.bits import get, put
from buckshot.engine.constants import Constants
from buckshot.engine.dealer import is_scripted, steals_from_player
from buckshot.engine.effects import play_move
from buckshot.engine.hands import MEDICINE
from buckshot.engine.moves import ITEM, OWNER, TARGET, is_shot
from buckshot.engine.state import (
    BELIEF,
    DEALER,
    MOVER,
    State,
    is_alive,
    living_count,
    shared,
    with_shared,
)
from buckshot.engine.step import branch_chance, branch_count, step
from buckshot.engine.tube import acts_live, shell_count
from buckshot.engine.turns import deal_fixed, load_chance, reload, skip_cuffed_mover
from buckshot.knowledge.request import TO_THE_END
from buckshot.solver.kernels import table
from buckshot.solver.kernels.context import ITEMS_USED, NO_ITEM_LIMIT, PHASE, RELOADS_LEFT, Context
from buckshot.solver.kernels.dominance import with_cigarettes_used
from buckshot.solver.kernels.horizon import horizon_value
from buckshot.solver.kernels.merging import simplified, with_hands_sorted
from buckshot.solver.kernels.named_shells import case_chance, case_count, has_named, in_case


@helper
def is_dealers_turn(state: State, context: Context) -> bool:
    return bool(context.work.scripted) and shared(state, MOVER) == DEALER


@helper
def state_of(child: Any) -> State:
    return State(child.p1, child.p2, child.p3, child.p4, child.shared)


@helper
def _should_store(state: State) -> bool:
    """Return False in the later phases of a turn, and when the dealer has a belief.

    There a search is quicker than a lookup.
    """
    return not (shared(state, PHASE) or shared(state, BELIEF))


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
        state = with_cigarettes_used(simplified(state, context), context)
        child.p1, child.p2, child.p3, child.p4, child.shared = state
        child.low, child.high = 0.0, 1.0
        child.hashed = table.NOT_STORED
        if _should_store(state):
            child.hashed = table.hash_of(state)
            table.prefetch_bucket(child.hashed, context)


@routine
def push_child_not_inlined(state: State, chance: float, context: Context) -> None:
    _push_child(state, chance, context)


@routine
def push_state(state: State, chance: float, context: Context) -> None:
    """Push a state whose hands may be in any order."""
    push_child_not_inlined(with_hands_sorted(state, context), chance, context)


@helper
def _two_seats_of(state: State) -> State:
    return State(state.p1, state.p2, 0, 0, state.shared)


@helper
def _step_two_seats(state: State, move: int, branch: int, rules: Constants) -> State:
    """Apply `step` with two seats. Masking off the others lets the compiler drop their code."""
    state = with_shared(_two_seats_of(state), MOVER, shared(state, MOVER) % 2)
    move = put(put(move, OWNER, get(move, OWNER) % 2), TARGET, get(move, TARGET) % 2)
    return _two_seats_of(step(state, move, branch, rules))


@routine
def step_not_inlined(state: State, move: int, branch: int, rules: Constants) -> State:
    """Apply `step` without inlining it. Inlined in a loop, it computes every effect up front."""
    if rules.seats == 2:
        return _step_two_seats(state, move, branch, rules)
    return play_move(state, move, branch, rules)


@helper
def _with_item_counted(before: State, move: int, after: State, context: Context) -> State:
    """Update the count of items used in this turn."""
    same_turn = shared(after, MOVER) == shared(before, MOVER) and shell_count(after) > 0
    used = min(shared(before, ITEMS_USED) + int(not is_shot(move)), context.work.items_a_turn)
    return with_shared(after, ITEMS_USED, used if same_turn else 0)


@routine
def _push_branch_general(
    state: State, move: int, branch: int, chance: float, context: Context
) -> None:
    after = step_not_inlined(state, move, branch, context.rules)
    if is_scripted(move):
        # After a theft he may have no adrenaline left, and then p1's hand can be sorted.
        after = with_hands_sorted(after, context) if steals_from_player(move) else after
    elif context.work.items_a_turn != NO_ITEM_LIMIT:
        after = _with_item_counted(state, move, after, context)
    push_child_not_inlined(after, chance, context)


@routine
def _push_branch(state: State, move: int, branch: int, chance: float, context: Context) -> None:
    if (
        context.rules.seats > 2
        or context.work.items_a_turn != NO_ITEM_LIMIT
        or steals_from_player(move)
    ):
        _push_branch_general(state, move, branch, chance, context)
    else:
        _push_child(_step_two_seats(state, move, branch, context.rules), chance, context)


@routine
def _push_every_branch(state: State, move: int, weight: float, context: Context) -> None:
    for branch in range(branch_count(state, move, context.rules)):
        chance = branch_chance(state, move, branch, context.rules)
        if chance > 0.0:
            _push_branch(state, move, branch, weight * chance, context)


@helper
def _worse_branch(state: State, move: int, advised: int) -> int:
    """Guess which of a move's two branches is worse for the advised seat."""
    if is_shot(move):
        return int((get(move, TARGET) == advised) == acts_live(state, 1))
    return int(get(move, ITEM) == MEDICINE and shared(state, MOVER) != advised)


@helper
def push_outcomes(state: State, move: int, weight: float, context: Context) -> None:
    """Push the outcomes of a move that is made with probability `weight`."""
    if branch_count(state, move, context.rules) > 2:
        _push_every_branch(state, move, weight, context)
        return
    first = _worse_branch(state, move, context.work.advised)  # It cuts off sooner.
    chance = branch_chance(state, move, first, context.rules)
    if chance > 0.0:
        _push_branch(state, move, first, weight * chance, context)
    if chance < 1.0:
        _push_branch(state, move, 1 - first, weight * (1.0 - chance), context)


@routine
def push_outcomes_not_inlined(state: State, move: int, weight: float, context: Context) -> None:
    push_outcomes(state, move, weight, context)


@routine
def push_cases(state: State, move: int, weight: float, context: Context) -> None:
    """Do what `push_outcomes` does, in a state that may have named shells."""
    if not has_named(state):
        push_outcomes_not_inlined(state, move, weight, context)
        return
    for case in range(case_count(state, move, context.rules)):
        chance = case_chance(state, move, case, context)
        if chance > 0.0:
            _push_branch(in_case(state, case), move, case // 2, weight * chance, context)


@routine
def push_reloads(state: State, context: Context) -> None:
    """Push the state after each load that can come next."""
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
    """Set the bounds of a child whose value is open to what the table knows."""
    if child.low < child.high:
        child.low, child.high = table.bounds_of(table.find(state_of(child), child.hashed, context))
