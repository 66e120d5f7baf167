"""Shortcut for the dealer's phone: a call gives the type of its shell at once, and the place later.

p1 does not hear the call, so the places that nobody has seen are all alike to it. Searching each
apart would repeat the same work up to seven times. So a state only counts the *named* shells of
each type that are not pinned, and whether a shell is one of them is drawn when its type is.

That splits each branch of a move into two *cases*: `2 * branch`, and `2 * branch + 1` if the shell
that it draws is a named one.
"""

from buckshot.compiling.intrinsics import bit_count, lowest_bit
from buckshot.compiling.jit import helper, routine
from buckshot.engine.bits import below, contains
from buckshot.engine.constants import Constants
from buckshot.engine.effects import draws_shell, phone_reading
from buckshot.engine.state import (
    BLANK,
    DEALER,
    LIVE,
    PINNED,
    PINNED_LIVE,
    State,
    shared,
    with_shared,
)
from buckshot.engine.step import branch_chance, branch_count
from buckshot.engine.tube import reveal, shell_count
from buckshot.solver.kernels.context import NAMED_BLANK, NAMED_LIVE, Context


@helper
def has_named(state: State) -> bool:
    return shared(state, NAMED_LIVE) | shared(state, NAMED_BLANK) != 0


@helper
def without_named(state: State) -> State:
    return with_shared(with_shared(state, NAMED_LIVE, 0), NAMED_BLANK, 0)


@helper
def add_named(state: State, live: int, change: int) -> State:
    if live:
        return with_shared(state, NAMED_LIVE, shared(state, NAMED_LIVE) + change)
    return with_shared(state, NAMED_BLANK, shared(state, NAMED_BLANK) + change)


@helper
def unpinned_offsets(state: State) -> int:
    return below(shell_count(state)) & ~shared(state, PINNED)


@helper
def named_share(state: State, live: int) -> float:
    """Return the share of this type's shells that are named, among those that are not pinned."""
    pinned, pinned_live = shared(state, PINNED), shared(state, PINNED_LIVE)
    if live:
        return shared(state, NAMED_LIVE) / (shared(state, LIVE) - bit_count(pinned_live))
    return shared(state, NAMED_BLANK) / (shared(state, BLANK) - bit_count(pinned ^ pinned_live))


@helper
def case_count(state: State, move: int, rules: Constants) -> int:
    return 2 * branch_count(state, move, rules)


@routine
def case_chance(state: State, move: int, case: int, context: Context) -> float:
    chance, named = branch_chance(state, move, case // 2, context.rules), 0.0
    if chance > 0.0 and has_named(state) and draws_shell(state, move, context.rules):
        offset, live = phone_reading(case // 2)
        named = named_share(state, live) if contains(unpinned_offsets(state), offset) else 0.0
    return chance * (named if case % 2 else 1.0 - named)


@helper
def place_named(state: State, offset: int, live: int) -> State:
    """Pin the shell at `offset` as one of the named ones."""
    return reveal(add_named(state, live, -1), DEALER, offset, live)


@helper
def in_case(state: State, case: int) -> State:
    """Return the state in which to take the branch `case // 2`."""
    offset, live = phone_reading(case // 2)
    return place_named(state, offset, live) if case % 2 else state


@helper
def with_named_placed(state: State) -> State:
    """Put every named shell somewhere, so that the dealer's script can count them."""
    while has_named(state):
        live = int(shared(state, NAMED_LIVE) > 0)
        state = place_named(state, lowest_bit(unpinned_offsets(state)), live)
    return state
