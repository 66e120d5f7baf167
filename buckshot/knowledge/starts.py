"""The states that a position could be, given what the advised seat has seen."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from buckshot.common.slices import Slices, run_slices
from buckshot.engine.bits import bit, contains
from buckshot.engine.constants import Constants
from buckshot.engine.dealer_plans import chamber_must_fire, with_true_belief
from buckshot.engine.effects import phone_chance, phone_is_silent
from buckshot.engine.hands import in_item_order
from buckshot.engine.packing import offsets_of, pack
from buckshot.engine.state import FLIPPED, HAND, SEEN, State, of_seat, shared, with_seat
from buckshot.engine.tube import CHAMBER, draw_chance, keep_pinned, pin
from buckshot.engine.turns import skip_cuffed_mover, turn_order
from buckshot.knowledge.request import Request

MAX_STARTS = 20_000
_STARTS_PER_SLICE = 500


class Starts(NamedTuple):
    """Possible states that differ only in their shells, with their probabilities.

    `calls_ignored` counts the unheard phone calls that were left out to keep the list short.
    """

    states: list[State]
    chances: list[float]
    calls_ignored: int = 0


def starts_of(request: Request, most: int = MAX_STARTS) -> Starts:
    """Return the states that the request's position could be, with their probabilities.

    Past `most` states, the oldest unheard phone calls are ignored until the rest fit.
    """
    return run_slices(starts_in_slices(request, most))


def starts_in_slices(request: Request, most: int = MAX_STARTS) -> Slices[Starts]:
    """Compute `starts_of` in slices, since listing the cases of many calls can take seconds."""
    position, rules = request.position, request.constants
    state = pack(position, request.rules)
    seen = [offsets_of(offset for offset, _ in seat.known) for seat in position.seats]
    if chamber_must_fire(position.dealer_plan, position.sawed):
        seen = [offsets | bit(CHAMBER) for offsets in seen]
        fires = 1 - shared(state, FLIPPED)
        state = pin(state, CHAMBER, fires if draw_chance(state, CHAMBER, fires) else 1 - fires)
    view = keep_pinned(state, seen[request.seat]) if any(seen) else state
    if not request.scripted:
        for seat in range(len(seen)):
            view = with_seat(view, seat, HAND, in_item_order(of_seat(view, seat, HAND)))
    if not position.is_over:
        view = skip_cuffed_mover(view)

    calls = [list(seat.phoned) for seat in position.seats]
    if not any(calls) and not any(seen[: request.seat] + seen[request.seat + 1 :]):
        # No other seat has seen anything, as in most positions.
        return Starts([view], [1.0])
    ignored, candidates = 0, calls
    if request.has_rivals:
        # Of two seats with as many calls, the one that moves later loses one first.
        candidates = [calls[seat] for seat in reversed(turn_order(view)) if seat < len(calls)]
    while True:
        seen_chances = [
            _seen_offsets(seat, seen[seat], sizes, len(position.tube), rules)
            for seat, sizes in enumerate(calls)
        ]
        if not any(calls) or _expands_to_at_most(seen_chances, seen[request.seat], most):
            starts = Starts([], [], ignored)
            for start, chance in _expand(view, seen_chances, request):
                starts.states.append(start)
                starts.chances.append(chance)
                if len(starts.states) % _STARTS_PER_SLICE == 0:
                    yield
            return starts
        busiest = max(candidates, key=len)
        busiest.remove(max(busiest))
        ignored += 1
        yield


def _seen_offsets(
    seat: int, seen: int, calls: list[int], left: int, rules: Constants
) -> dict[int, float]:
    """Map each set of offsets that a seat may have seen after its calls to its probability."""
    seen_chances = {seen: 1.0}
    for size in calls:
        if phone_is_silent(seat, size, rules):
            continue
        after: defaultdict[int, float] = defaultdict(float)
        for (offsets, so_far), named in itertools.product(seen_chances.items(), range(size)):
            if chance := phone_chance(seat, size, named, rules):
                now = named - (size - left)
                after[offsets | (bit(now) if now >= 0 else 0)] += so_far * chance
        seen_chances = dict(sorted(after.items()))
    return seen_chances


def _seen_only_by_others(seen: tuple[int, ...], own: int) -> list[int]:
    """List the offsets that some seat has seen and the advised seat has not."""
    anyone = 0
    for offsets in seen:
        anyone |= offsets
    return [offset for offset in range(anyone.bit_length()) if contains(anyone & ~own, offset)]


def _expands_to_at_most(seen_chances: list[dict[int, float]], own: int, most: int) -> bool:
    """Return whether `_expand` would yield at most this many states."""
    if math.prod(map(len, seen_chances)) > most:
        return False
    return (
        sum(2 ** len(_seen_only_by_others(seen, own)) for seen in itertools.product(*seen_chances))
        <= most
    )


def _expand(
    view: State, seen_chances: list[dict[int, float]], request: Request
) -> Iterator[tuple[State, float]]:
    """Yield each combination of what the seats have seen, with its probability."""
    for seen in itertools.product(*seen_chances):
        state, chance = view, 1.0
        for seat, offsets in enumerate(seen):
            state = with_seat(state, seat, SEEN, offsets)
            chance *= seen_chances[seat][offsets]
        for drawn, so_far in _draw(state, chance, _seen_only_by_others(seen, seen[request.seat])):
            yield with_true_belief(drawn, request.position.dealer_plan), so_far


def _draw(state: State, chance: float, offsets: list[int]) -> Iterator[tuple[State, float]]:
    """Yield each way to pin these offsets, with its probability times `chance`."""
    if not offsets:
        yield state, chance
        return
    for live in (1, 0):
        if drawn := draw_chance(state, offsets[0], live):
            yield from _draw(pin(state, offsets[0], live), chance * drawn, offsets[1:])
