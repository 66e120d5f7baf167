"""What a move does at once, which orders moves of equal value."""

from typing import Any

from buckshot.compiling.jit import brief_kernel, helper, routine
from buckshot.engine.constants import Constants
from buckshot.engine.effects import pay_for
from buckshot.engine.state import CHARGES, FLIPPED, MAX_SEATS, MOVER, State, of_seat, shared
from buckshot.engine.step import branch_chance, branch_count
from buckshot.engine.tube import with_deduced_shells
from buckshot.solver.kernels.children import step_not_inlined
from buckshot.solver.kernels.dominance import uses_own_item
from buckshot.solver.kernels.shortcuts import items_where

_MAY_DO_NOTHING = items_where(lambda traits: traits.may_do_nothing)


@helper
def change_between(before: State, after: State) -> tuple[int, int, int, int]:
    """Return the mover's death and lost charges, and the change in its rivals and their charges."""
    mover, rivals, charges = shared(before, MOVER), 0, 0
    for seat in range(MAX_SEATS):
        had, has = of_seat(before, seat, CHARGES), of_seat(after, seat, CHARGES)
        if seat != mover:
            rivals, charges = rivals - int(has == 0 < had), charges + has - had
    had, has = of_seat(before, mover, CHARGES), of_seat(after, mover, CHARGES)
    return int(has == 0), max(had - has, 0), rivals, charges


@helper
def _with_deductions(state: State, rules: Constants) -> State:
    for seat in range(0 if shared(state, FLIPPED) else rules.seats):
        state = with_deduced_shells(state, seat)
    return state


@routine
def mean_change(state: State, move: int, rules: Constants) -> tuple[float, float, float, float]:
    """Return the mean of `change_between` over a move's outcomes."""
    death = lost = rivals = charges = 0.0
    for branch in range(branch_count(state, move, rules)):
        chance = branch_chance(state, move, branch, rules)
        if chance > 0.0:
            change = change_between(state, step_not_inlined(state, move, branch, rules))
            death, lost = death + chance * change[0], lost + chance * change[1]
            rivals, charges = rivals + chance * change[2], charges + chance * change[3]
    return death, lost, rivals, charges


@routine
def is_wasted(state: State, move: int, rules: Constants) -> bool:
    """Return whether every outcome of a move is the same state, less one of the mover's items."""
    if not uses_own_item(move, _MAY_DO_NOTHING, state):
        return False
    spent = _with_deductions(pay_for(state, move), rules)
    for branch in range(branch_count(state, move, rules)):
        if branch_chance(state, move, branch, rules) > 0.0:
            after = step_not_inlined(state, move, branch, rules)
            if _with_deductions(after, rules) != spent:
                return False
    return True


@brief_kernel
def move_effect(
    p1: int, p2: int, p3: int, p4: int, word: int, move: int, boxed: Any
) -> tuple[float, float, float, float, int]:
    """Return `mean_change` and `is_wasted`. The first five arguments are a `State`."""
    state = State(p1, p2, p3, p4, word)
    death, lost, rivals, charges = mean_change(state, move, boxed[()])
    return death, lost, rivals, charges, int(is_wasted(state, move, boxed[()]))
