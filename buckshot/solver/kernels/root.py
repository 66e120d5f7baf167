"""The search's one entry point from Python."""

from typing import Any

from buckshot.engine.calls import state_in_row
from buckshot.engine.constants import Constants
from buckshot.engine.dealer import NO_MOVE
from buckshot.engine.jit import helper, kernel
from buckshot.engine.step import branch_chance, branch_count, step
from buckshot.solver.kernels import table
from buckshot.solver.kernels.context import Context
from buckshot.solver.kernels.search import state_value
from buckshot.solver.kernels.shortcuts import with_hands_in_order
from buckshot.solver.kernels.windows import (
    NO_CEILING,
    NO_FLOOR,
    UNSETTLED,
    Sum,
    add_term,
    result_of,
    window_for,
)


@helper
def _mean_worth(starts: Any, chances: Any, move: int, floor: float, context: Context) -> float:
    total, rules = Sum(0.0, 1.0, UNSETTLED), context.rules
    for row in range(len(starts)):
        start = state_in_row(starts, row)
        for branch in range(1 if move == NO_MOVE else branch_count(start, move, rules)):
            chance = chances[row]
            if move != NO_MOVE:
                chance *= branch_chance(start, move, branch, rules)
            if chance > 0.0:
                state = start if move == NO_MOVE else step(start, move, branch, rules)
                low, high = window_for(total, chance, floor, NO_CEILING)
                value = state_value(with_hands_in_order(state, context), low, high, context)
                total = add_term(total, chance, value, floor, NO_CEILING)
                if total.cutoff != UNSETTLED:
                    return total.cutoff
    return result_of(total)


@kernel
def weigh_moves(
    starts: Any,
    chances: Any,
    moves: Any,
    margin: float,
    worths: Any,
    rules: Constants,
    horizon: Any,
    work: Any,
    words: Any,
) -> None:
    """Set `worths[i]` to the mean worth of `moves[i]` over `starts`, a row of words for each.

    NO_MOVE stands for the value of the starts themselves. A move that is `margin` or more below an
    earlier one gets only an upper bound. The table in `words` is cleared if it has no buckets.
    """
    context = Context(rules, horizon, work, words)
    if work.buckets == 0:
        table.clear(context)
    floor = NO_FLOOR
    for index in range(len(moves)):
        worths[index] = _mean_worth(starts, chances, moves[index], floor, context)
        floor = max(floor, worths[index] - margin)
