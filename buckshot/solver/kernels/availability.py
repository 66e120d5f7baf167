"""Which items a seat may hold or use before the search ends."""

from buckshot.compiling.jit import helper
from buckshot.engine.bits import contains
from buckshot.engine.hands import ADRENALINE, holds
from buckshot.engine.state import HAND, State, of_seat, shared
from buckshot.solver.kernels.context import RELOADS_LEFT, Context


@helper
def may_hold(state: State, seat: int, item: int, context: Context) -> bool:
    """Return whether a seat holds an item now, or will be dealt one."""
    dealt = shared(state, RELOADS_LEFT) > 0 and contains(context.work.dealt[seat], item)
    return dealt or holds(of_seat(state, seat, HAND), item)


@helper
def may_use(state: State, user: int, item: int, context: Context) -> bool:
    """Return whether a seat may hold an item, or may be able to steal one."""
    if may_hold(state, user, item, context):
        return True
    if may_hold(state, user, ADRENALINE, context):
        for seat in range(context.rules.seats):
            if may_hold(state, seat, item, context):
                return True
    return False


@helper
def may_use_any(state: State, user: int, items: tuple[int, ...], context: Context) -> bool:
    found = False
    for item in items:
        found = found or may_use(state, user, item, context)
    return found
