"""The tube as an information state: counts, and the offsets that somebody has pinned down.

A shell's `live` argument is 1 or 0, and always means its type before any flip.
"""

from buckshot.compiling.intrinsics import bit_count
from buckshot.compiling.jit import helper
from buckshot.engine.bits import advanced, contains, only
from buckshot.engine.state import (
    BLANK,
    FLIPPED,
    LIVE,
    MAX_SEATS,
    PINNED,
    PINNED_LIVE,
    SEEN,
    State,
    of_seat,
    shared,
    with_seat,
    with_shared,
)

CHAMBER = 0


@helper
def shell_count(state: State) -> int:
    return shared(state, LIVE) + shared(state, BLANK)


@helper
def is_one_type(state: State) -> bool:
    return shared(state, LIVE) == 0 or shared(state, BLANK) == 0


@helper
def draw_chance(state: State, offset: int, live: int) -> float:
    """The chance that the shell at `offset` is of this type."""
    pinned, pinned_live = shared(state, PINNED), shared(state, PINNED_LIVE)
    if contains(pinned, offset):
        return 1.0 if contains(pinned_live, offset) == (live == 1) else 0.0
    open_shells = shell_count(state) - bit_count(pinned)
    open_live = shared(state, LIVE) - bit_count(pinned_live)
    return (open_live if live else open_shells - open_live) / open_shells


@helper
def acts_live(state: State, live: int) -> bool:
    """Whether a chamber of this type fires, given the flip."""
    return live != shared(state, FLIPPED)


@helper
def fire_chance(state: State) -> float:
    return draw_chance(state, CHAMBER, 1 - shared(state, FLIPPED))


@helper
def pin(state: State, offset: int, live: int) -> State:
    pinned_live = shared(state, PINNED_LIVE) & ~only(offset)
    state = with_shared(state, PINNED_LIVE, pinned_live | (only(offset) if live else 0))
    return with_shared(state, PINNED, shared(state, PINNED) | only(offset))


@helper
def show(state: State, seat: int, offset: int, live: int) -> State:
    """Pin a shell, with `seat` watching."""
    seen = of_seat(state, seat, SEEN) | only(offset)
    return with_seat(pin(state, offset, live), seat, SEEN, seen)


@helper
def has_seen(state: State, seat: int, offset: int) -> bool:
    return contains(of_seat(state, seat, SEEN), offset)


@helper
def _recount(state: State, live: int, change: int) -> State:
    if live:
        return with_shared(state, LIVE, shared(state, LIVE) + change)
    return with_shared(state, BLANK, shared(state, BLANK) + change)


@helper
def eject(state: State, live: int) -> State:
    """The chamber leaves, and everything known moves up one place."""
    state = with_shared(_recount(state, live, -1), FLIPPED, 0)
    state = with_shared(state, PINNED, advanced(shared(state, PINNED)))
    state = with_shared(state, PINNED_LIVE, advanced(shared(state, PINNED_LIVE)))
    for seat in range(MAX_SEATS):
        state = with_seat(state, seat, SEEN, advanced(of_seat(state, seat, SEEN)))
    return state


@helper
def replace_chamber(state: State, was_live: int, now_live: int) -> State:
    """Change the chamber's own type, counts and all. Whoever had seen it still has."""
    return pin(_recount(_recount(state, was_live, -1), now_live, 1), CHAMBER, now_live)


@helper
def keep_pinned(state: State, offsets: int) -> State:
    """Every offset outside the set becomes open, and seen by nobody."""
    state = with_shared(state, PINNED, shared(state, PINNED) & offsets)
    state = with_shared(state, PINNED_LIVE, shared(state, PINNED_LIVE) & offsets)
    for seat in range(MAX_SEATS):
        state = with_seat(state, seat, SEEN, of_seat(state, seat, SEEN) & offsets)
    return state


@helper
def view_of(state: State, seat: int) -> State:
    """The state as far as `seat` has seen it."""
    return keep_pinned(state, of_seat(state, seat, SEEN))


@helper
def is_blind(state: State, seat: int) -> bool:
    """Whether some shell is pinned that `seat` has not seen."""
    return shared(state, PINNED) != of_seat(state, seat, SEEN)


@helper
def unseen_counts(state: State, seat: int) -> tuple[int, int]:
    """The live and blank shells that `seat` cannot place."""
    seen = of_seat(state, seat, SEEN)
    seen_live = bit_count(seen & shared(state, PINNED_LIVE))
    return shared(state, LIVE) - seen_live, shared(state, BLANK) - (bit_count(seen) - seen_live)
