"""The search's entry points from Python."""

from typing import Any

from buckshot.compiling.intrinsics import data_pointer
from buckshot.compiling.jit import helper, inlined, kernel, routine
from buckshot.engine.calls import state_in_row
from buckshot.engine.dealer import NO_MOVE
from buckshot.engine.state import MOVER, State, shared
from buckshot.engine.tube import fire_chance, view_of
from buckshot.solver.kernels import table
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
def _push_root_children(start: State, move: int, context: Context) -> None:
    """Push a root move's outcomes, with sorted hands. It does not count against an item limit."""
    if move == NO_MOVE:
        push_state(start, 1.0, context)
        return
    for case in range(case_count(start, move, context.rules)):
        chance = case_chance(start, move, case, context)
        if chance > 0.0:
            after = step_not_inlined(in_case(start, case), move, case // 2, context)
            push_state(after, chance, context)


@inlined
def _move_value(starts: Any, chances: Any, move: int, floor: float, context: Context) -> float:
    """Return the mean value of a move, or an upper bound on it at or below `floor`."""
    work, upper, total = context.work, 1.0, 0.0
    for row in range(len(starts)):
        work.child_top = 0
        _push_root_children(state_in_row(starts, row), move, context)
        alpha = max(1.0 - (upper - floor) / chances[row], MIN_ALPHA)
        value = mean_value(0, work.child_top, alpha, MAX_BETA, context)
        upper -= chances[row] * (1.0 - value)
        total += chances[row] * value
        if value <= alpha:
            return max(min(upper, floor), 0.0)
    return min(total, 1.0)


@kernel
def evaluate_moves(
    starts: Any,
    chances: Any,
    moves: Any,
    margin: float,
    values: Any,
    rules: Any,
    horizon: Any,
    work: Any,
    words: Any,
) -> None:
    """Set `values[i]` to the mean value of `moves[i]` over `starts`, a row of words for each.

    NO_MOVE stands for the value of the starts themselves. A move that is `margin` or more below the
    best may get only an upper bound. The table in `words` is cleared if it has no buckets. The
    three records come in zero-dimensional arrays, as in `engine.calls`.
    """
    context = Context(rules[()], horizon[()], work[()], data_pointer(words))
    if context.work.buckets == 0:
        table.clear(context)
    floor, view = MIN_ALPHA, state_in_row(starts, 0)
    view = view_of(view, shared(view, MOVER))
    for index in range(len(moves)):
        priority = _priority_in(view, moves[index], context)
        values[index] = _UNTRIED - (TOP_PRIORITY - priority if context.work.is_helper else priority)
    for _ in range(len(moves)):
        index = _index_of_lowest(values)
        values[index] = _move_value(starts, chances, moves[index], floor, context)
        floor = max(floor, values[index] - margin)


@kernel
def grow_table(entries: int, rules: Any, horizon: Any, work: Any, words: Any) -> None:
    """Make room in the table for this many more entries."""
    table.make_room(entries, Context(rules[()], horizon[()], work[()], data_pointer(words)))


KERNELS = (evaluate_moves, grow_table)
