"""The tube: its counts, the shells whose type has been drawn, and who has seen which.

Shells are not shuffled in advance. A shell's type is drawn when somebody first sees it, and from
then on its offset is *pinned*. An offset counts from the chamber, which is 0.

A shell's `live` argument is 1 or 0, and always means its type before any inversion.
"""

from buckshot.compiling.intrinsics import bit_count
from buckshot.compiling.jit import helper
from buckshot.engine.bits import below, bit, contains, get, shifted_down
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
    return get(state.shared, LIVE) + get(state.shared, BLANK)


@helper
def is_one_type(state: State) -> bool:
    return shared(state, LIVE) == 0 or shared(state, BLANK) == 0


@helper
def draw_chance(state: State, offset: int, live: int) -> float:
    """Return the probability that the shell at `offset` is of this type."""
    pinned, pinned_live = shared(state, PINNED), shared(state, PINNED_LIVE)
    if contains(pinned, offset):
        return 1.0 if contains(pinned_live, offset) == (live == 1) else 0.0
    unpinned = shell_count(state) - bit_count(pinned)
    unpinned_live = shared(state, LIVE) - bit_count(pinned_live)
    return (unpinned_live if live else unpinned - unpinned_live) / unpinned


@helper
def acts_live(state: State, live: int) -> bool:
    """Return whether a chamber of this type fires, given any inversion."""
    return live != shared(state, FLIPPED)


@helper
def fire_chance(state: State) -> float:
    return draw_chance(state, CHAMBER, 1 - shared(state, FLIPPED))


@helper
def pin(state: State, offset: int, live: int) -> State:
    """Fix the type of a shell, without showing it to any seat."""
    pinned_live = shared(state, PINNED_LIVE) & ~bit(offset)
    state = with_shared(state, PINNED_LIVE, pinned_live | (bit(offset) if live else 0))
    return with_shared(state, PINNED, shared(state, PINNED) | bit(offset))


@helper
def reveal(state: State, seat: int, offset: int, live: int) -> State:
    """Pin a shell, and record that `seat` has seen it."""
    seen = of_seat(state, seat, SEEN) | bit(offset)
    return with_seat(pin(state, offset, live), seat, SEEN, seen)


@helper
def has_seen(state: State, seat: int, offset: int) -> bool:
    return contains(of_seat(state, seat, SEEN), offset)


@helper
def _add_to_count(state: State, live: int, change: int) -> State:
    if live:
        return with_shared(state, LIVE, shared(state, LIVE) + change)
    return with_shared(state, BLANK, shared(state, BLANK) + change)


@helper
def eject(state: State, live: int) -> State:
    """Remove the chamber's shell, and move the others up one place."""
    state = with_shared(_add_to_count(state, live, -1), FLIPPED, 0)
    state = with_shared(state, PINNED, shifted_down(shared(state, PINNED)))
    state = with_shared(state, PINNED_LIVE, shifted_down(shared(state, PINNED_LIVE)))
    for seat in range(MAX_SEATS):
        state = with_seat(state, seat, SEEN, shifted_down(of_seat(state, seat, SEEN)))
    return state


@helper
def replace_chamber(state: State, was_live: int, now_live: int) -> State:
    """Change the chamber's type, and the counts with it. Seats that had seen it still have."""
    return pin(_add_to_count(_add_to_count(state, was_live, -1), now_live, 1), CHAMBER, now_live)


@helper
def keep_pinned(state: State, offsets: int) -> State:
    """Unpin every offset outside the set, and forget who had seen it."""
    state = with_shared(state, PINNED, shared(state, PINNED) & offsets)
    state = with_shared(state, PINNED_LIVE, shared(state, PINNED_LIVE) & offsets)
    for seat in range(MAX_SEATS):
        state = with_seat(state, seat, SEEN, of_seat(state, seat, SEEN) & offsets)
    return state


@helper
def view_of(state: State, seat: int) -> State:
    """Return the state with only the shells that `seat` has seen pinned."""
    return keep_pinned(state, of_seat(state, seat, SEEN))


@helper
def is_blind(state: State, seat: int) -> bool:
    """Return whether some shell is pinned that `seat` has not seen."""
    return shared(state, PINNED) != of_seat(state, seat, SEEN)


@helper
def unseen_counts(state: State, seat: int) -> tuple[int, int]:
    """Return how many live and blank shells `seat` has not seen."""
    seen = of_seat(state, seat, SEEN)
    seen_live = bit_count(seen & shared(state, PINNED_LIVE))
    return shared(state, LIVE) - seen_live, shared(state, BLANK) - (bit_count(seen) - seen_live)


@helper
def with_deduced_shells(state: State, seat: int) -> State:
    """Show `seat` every shell, if those that it has not seen are all of one type."""
    live, blank = unseen_counts(state, seat)
    if live and blank:
        return state
    every = below(shell_count(state))
    unseen_live = every & ~of_seat(state, seat, SEEN) if live else 0
    state = with_shared(state, PINNED_LIVE, shared(state, PINNED_LIVE) | unseen_live)
    return with_seat(with_shared(state, PINNED, every), seat, SEEN, every)
