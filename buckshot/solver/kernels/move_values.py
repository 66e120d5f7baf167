"""The values of the moves at the root of a search."""

from typing import Any

from buckshot.compiling.jit import helper, routine
from buckshot.engine.calls import state_in_row
from buckshot.engine.dealer import NO_MOVE
from buckshot.engine.state import MOVER, State, shared
from buckshot.engine.tube import fire_chance, view_of
from buckshot.solver.kernels.children import push_state, step_not_inlined
from buckshot.solver.kernels.context import MAX_BETA, MIN_ALPHA, Context
from buckshot.solver.kernels.dominance import useless_items
from buckshot.solver.kernels.named_shells import case_chance, case_count, in_case
from buckshot.solver.kernels.ordering import TOP_PRIORITY, move_priority
from buckshot.solver.kernels.search import mean_value

# Until a move is searched, its value holds this less its priority, so the lowest is tried next.
_UNTRIED = -1.0


@helper
def _index_of_lowest(values: Any) -> int:
    lowest = 0
    for index in range(len(values)):
        lowest = index if values[index] < values[lowest] else lowest
    return lowest


@helper
def _priority_in(view: State, move: int, context: Context) -> int:
    if move == NO_MOVE:
        return 0
    fires = fire_chance(view)
    return move_priority(view, move, fires, useless_items(view, fires, context), context)


@routine
def move_value(start: State, move: int, alpha: float, beta: float, context: Context) -> float:
    """Search a move, or for NO_MOVE the state itself. It does not count against an item limit."""
    context.work.child_top = 0
    if move == NO_MOVE:
        push_state(start, 1.0, context)
    for case in range(0 if move == NO_MOVE else case_count(start, move, context.rules)):
        chance = case_chance(start, move, case, context)
        if chance > 0.0:
            after = step_not_inlined(in_case(start, case), move, case // 2, context.rules)
            push_state(after, chance, context)
    return mean_value(0, context.work.child_top, alpha, beta, context)


@helper
def _mean_over_starts(
    starts: Any, chances: Any, move: int, floor: float, context: Context
) -> float:
    """Return the mean value of a move, or an upper bound on it at or below `floor`."""
    upper, total = 1.0, 0.0
    for row in range(len(starts)):
        alpha = max(1.0 - (upper - floor) / chances[row], MIN_ALPHA)
        value = move_value(state_in_row(starts, row), move, alpha, MAX_BETA, context)
        upper -= chances[row] * (1.0 - value)
        total += chances[row] * value
        if value <= alpha:
            return max(min(upper, floor), 0.0)
    return min(total, 1.0)


@helper
def evaluate_moves(
    starts: Any, chances: Any, moves: Any, margin: float, values: Any, context: Context
) -> None:
    """Set `values[i]` to the mean value of `moves[i]` over `starts`, a row of words for each.

    A move that is `margin` or more below the best may get only an upper bound.
    """
    floor, view = MIN_ALPHA, state_in_row(starts, 0)
    view = view_of(view, shared(view, MOVER))
    for index in range(len(moves)):
        priority = _priority_in(view, moves[index], context)
        values[index] = _UNTRIED - (TOP_PRIORITY - priority if context.work.is_helper else priority)
    for _ in range(len(moves)):
        index = _index_of_lowest(values)
        values[index] = _mean_over_starts(starts, chances, moves[index], floor, context)
        floor = max(floor, values[index] - margin)
