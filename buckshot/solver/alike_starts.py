"""Merges the possible states that differ only in where the dealer's phone calls landed."""

from __future__ import annotations

import math
from collections import defaultdict

from buckshot.engine.state import DEALER, MOVER, PINNED_LIVE, PLAYER, SEEN, State, of_seat, shared
from buckshot.engine.tube import is_one_type, keep_pinned
from buckshot.knowledge.starts import Starts
from buckshot.solver.kernels.context import NAMED_BLANK, NAMED_LIVE
from buckshot.solver.kernels.named_shells import add_named, unpinned_offsets


def with_places_open(starts: Starts) -> Starts:
    """Replace every even spread of the dealer's shells with one state of `kernels.named_shells`.

    On his own turn they stay as they are, since his script reads the chamber's place. So do those
    of a tube of one type, whose eight named shells would not fit the count.
    """
    if shared(starts.states[0], MOVER) == DEALER or is_one_type(starts.states[0]):
        return starts
    spreads: defaultdict[State, dict[State, float]] = defaultdict(dict)
    for state, chance in zip(starts.states, starts.chances, strict=True):
        spread = spreads[_named_form(state)]
        spread[state] = spread.get(state, 0.0) + chance
    merged: dict[State, float] = {}
    for named, spread in spreads.items():
        chances = spread.values()
        is_even = len(spread) == _placements(named) and math.isclose(min(chances), max(chances))
        merged |= {named: sum(chances)} if is_even else spread
    return starts._replace(states=list(merged), chances=list(merged.values()))


def _named_form(state: State) -> State:
    hidden = of_seat(state, DEALER, SEEN) & ~of_seat(state, PLAYER, SEEN)
    live = (shared(state, PINNED_LIVE) & hidden).bit_count()
    return add_named(add_named(keep_pinned(state, ~hidden), 1, live), 0, hidden.bit_count() - live)


def _placements(state: State) -> int:
    places, live = unpinned_offsets(state).bit_count(), shared(state, NAMED_LIVE)
    return math.comb(places, live) * math.comb(places - live, shared(state, NAMED_BLANK))
