"""What a move does at once, which orders moves of equal value."""

from typing import Any

from buckshot.compiling.jit import brief_kernel, helper
from buckshot.engine.constants import Constants
from buckshot.engine.effects import pay_for
from buckshot.engine.moves import is_shot
from buckshot.engine.state import CHARGES, FLIPPED, MAX_SEATS, MOVER, State, of_seat, shared
from buckshot.engine.step import branch_chance, branch_count, step
from buckshot.engine.tube import with_deduced_shells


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


@brief_kernel
def move_effect(
    p1: int, p2: int, p3: int, p4: int, word: int, move: int, boxed: Any
) -> tuple[float, float, float, float, int]:
    """Return the mean of `change_between`, and how many outcomes do more than spend the item.

    It takes its arguments as the kernels of `engine.calls` do.
    """
    state, rules = State(p1, p2, p3, p4, word), boxed[()]
    death = lost = rivals = charges = 0.0
    spent, useful = _with_deductions(state if is_shot(move) else pay_for(state, move), rules), 0
    for branch in range(branch_count(state, move, rules)):
        chance = branch_chance(state, move, branch, rules)
        if chance > 0.0:
            after = step(state, move, branch, rules)
            change = change_between(state, after)
            death, lost = death + chance * change[0], lost + chance * change[1]
            rivals, charges = rivals + chance * change[2], charges + chance * change[3]
            useful += int(_with_deductions(after, rules) != spent)
    return death, lost, rivals, charges, useful
