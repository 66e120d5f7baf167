"""The search's one entry point from Python."""

from typing import Any

from buckshot.compiling.intrinsics import data_pointer
from buckshot.compiling.jit import helper, inlined, kernel, routine
from buckshot.engine.calls import state_in_row
from buckshot.engine.dealer import NO_MOVE
from buckshot.engine.state import MOVER, State, shared
from buckshot.engine.step import branch_chance, branch_count
from buckshot.engine.tube import fire_chance, view_of
from buckshot.solver.kernels import table
from buckshot.solver.kernels.children import push_state, stepped
from buckshot.solver.kernels.context import NO_CEILING, NO_FLOOR, Context
from buckshot.solver.kernels.ordering import promise
from buckshot.solver.kernels.search import mean_value
from buckshot.solver.kernels.shortcuts import idle_items

# Until it is weighed, a move's worth holds its promise below this, so the lowest is tried next.
_UNTRIED = -1.0


@helper
def _lowest(worths: Any) -> int:
    lowest = 0
    for index in range(len(worths)):
        lowest = index if worths[index] < worths[lowest] else lowest
    return lowest


@helper
def _promise_in(view: State, move: int, context: Context) -> int:
    if move == NO_MOVE:
        return 0
    fires = fire_chance(view)
    return promise(view, move, fires, idle_items(view, fires, context), context)


@routine
def _push_root_children(start: State, move: int, context: Context) -> None:
    """A root move does not count against a limit on items, and leaves its hand to be sorted."""
    if move == NO_MOVE:
        push_state(start, 1.0, context)
        return
    for branch in range(branch_count(start, move, context.rules)):
        chance = branch_chance(start, move, branch, context.rules)
        if chance > 0.0:
            push_state(stepped(start, move, branch, context), chance, context)


@inlined
def _mean_worth(starts: Any, chances: Any, move: int, floor: float, context: Context) -> float:
    """The mean worth of a move, or an upper bound on it at or below `floor`."""
    work, most, total = context.work, 1.0, 0.0
    for row in range(len(starts)):
        work.child_top = 0
        _push_root_children(state_in_row(starts, row), move, context)
        alpha = max(1.0 - (most - floor) / chances[row], NO_FLOOR)
        worth = mean_value(0, work.child_top, alpha, NO_CEILING, context)
        most -= chances[row] * (1.0 - worth)
        total += chances[row] * worth
        if worth <= alpha:
            return max(min(most, floor), 0.0)
    return min(total, 1.0)


@kernel
def weigh_moves(
    starts: Any,
    chances: Any,
    moves: Any,
    margin: float,
    worths: Any,
    rules: Any,
    horizon: Any,
    work: Any,
    words: Any,
) -> None:
    """Set `worths[i]` to the mean worth of `moves[i]` over `starts`, a row of words for each.

    NO_MOVE stands for the value of the starts themselves. A move that is `margin` or more below the
    best may get only an upper bound. The table in `words` is cleared if it has no buckets. The
    three records come boxed, as in `engine.calls`.
    """
    context = Context(rules[()], horizon[()], work[()], data_pointer(words))
    if context.work.buckets == 0:
        table.clear(context)
    floor, view = NO_FLOOR, state_in_row(starts, 0)
    view = view_of(view, shared(view, MOVER))
    for index in range(len(moves)):
        worths[index] = _UNTRIED - _promise_in(view, moves[index], context)
    for _ in range(len(moves)):
        index = _lowest(worths)
        worths[index] = _mean_worth(starts, chances, moves[index], floor, context)
        floor = max(floor, worths[index] - margin)
