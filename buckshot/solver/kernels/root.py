"""The search's entry points from Python."""

from typing import Any

from buckshot.compiling.intrinsics import data_pointer
from buckshot.compiling.jit import kernel
from buckshot.solver.kernels import table
from buckshot.solver.kernels.context import Context
from buckshot.solver.kernels.move_values import evaluate_moves
from buckshot.solver.kernels.play_on import play_on


@kernel
def enter_search(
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
    """Run `evaluate_moves` or, if there are no moves, `play_on` with `chances` as its coins.

    One kernel does both, since a second would compile the whole search again. The table in `words`
    is cleared if it has no buckets. The records come in arrays, as in `engine.calls`.
    """
    context = Context(rules[()], horizon[()], work[()], data_pointer(words))
    if context.work.buckets == 0:
        table.clear(context)
    if len(moves) == 0:
        play_on(starts, chances, margin, context)
    else:
        evaluate_moves(starts, chances, moves, margin, values, context)


@kernel
def grow_table(entries: int, rules: Any, horizon: Any, work: Any, words: Any) -> None:
    """Double the table, up to its limit, until it has this many entries."""
    table.grow_to(entries, Context(rules[()], horizon[()], work[()], data_pointer(words)))


KERNELS = (enter_search, grow_table)
