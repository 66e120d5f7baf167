"""The search's one entry point from Python."""

from typing import Any

from buckshot.engine.calls import state_in_row
from buckshot.engine.constants import Constants
from buckshot.engine.dealer import NO_MOVE
from buckshot.engine.jit import kernel, routine
from buckshot.engine.step import branch_chance, branch_count, step
from buckshot.solver.kernels import table
from buckshot.solver.kernels.children import push_child
from buckshot.solver.kernels.context import NO_CEILING, NO_FLOOR, Context
from buckshot.solver.kernels.search import mean_value
from buckshot.solver.kernels.shortcuts import with_hands_in_order


@routine
def _mean_worth(starts: Any, chances: Any, move: int, floor: float, context: Context) -> float:
    """The mean worth of a move, or an upper bound on it at or below `floor`."""
    work, most, total = context.work, 1.0, 0.0
    for row in range(len(starts)):
        work.child_top = 0
        start = state_in_row(starts, row)
        for branch in range(1 if move == NO_MOVE else branch_count(start, move, context.rules)):
            chance = 1.0 if move == NO_MOVE else branch_chance(start, move, branch, context.rules)
            if chance > 0.0:
                state = start if move == NO_MOVE else step(start, move, branch, context.rules)
                push_child(with_hands_in_order(state, context), chance, context)
        alpha = max(1.0 - (most - floor) / chances[row], NO_FLOOR)
        worth = mean_value(0, work.child_top, alpha, NO_CEILING, context)
        most -= chances[row] * (1.0 - worth)
        total += chances[row] * worth
        if worth <= alpha:
            return min(most, floor)
    return min(total, 1.0)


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
