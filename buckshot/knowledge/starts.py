"""A written position as the states that it could be, given what the advised seat has seen."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from buckshot.engine.bits import contains, only
from buckshot.engine.constants import Constants
from buckshot.engine.dealer import learn
from buckshot.engine.effects import phone_chance, phone_is_silent
from buckshot.engine.hands import in_item_order
from buckshot.engine.packing import offsets_of, pack
from buckshot.engine.state import (
    DEALER,
    FLIPPED,
    HAND,
    PINNED_LIVE,
    SEEN,
    State,
    of_seat,
    shared,
    with_seat,
)
from buckshot.engine.tube import CHAMBER, draw_chance, has_seen, keep_pinned, pin
from buckshot.engine.turns import skip_cuffed_mover
from buckshot.knowledge.request import Request
from buckshot.knowledge.slices import Slices, run_slices
from buckshot.model.position import DealerPlan, Position

MAX_STARTS = 20_000
_STARTS_PER_SLICE = 500


class Starts(NamedTuple):
    """States that differ only in the shells. `calls_ignored` is above 0 if there were too many."""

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
    if position.dealer_plan is DealerPlan.SEEN and position.sawed:
        # He saws only a chamber that will fire, and everybody knows it.
        seen = [offsets | only(CHAMBER) for offsets in seen]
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
    ignored = 0
    while True:
        sights = [
            _sights(seat, seen[seat], sizes, len(position.tube), rules)
            for seat, sizes in enumerate(calls)
        ]
        if not any(calls) or _count_at_most(sights, seen[request.seat], most):
            starts = Starts([], [], ignored)
            for start, chance in _expand(view, sights, request):
                starts.states.append(start)
                starts.chances.append(chance)
                if len(starts.states) % _STARTS_PER_SLICE == 0:
                    yield
            return starts
        busiest = max(calls, key=len)
        busiest.remove(max(busiest))
        ignored += 1
        yield


def _sights(
    seat: int, seen: int, calls: list[int], left: int, rules: Constants
) -> dict[int, float]:
    """Each set of offsets that a seat may have seen after its calls, with its chance."""
    sights = {seen: 1.0}
    for size in calls:
        if phone_is_silent(seat, size, rules):
            continue
        after: defaultdict[int, float] = defaultdict(float)
        for (offsets, so_far), named in itertools.product(sights.items(), range(size)):
            if chance := phone_chance(seat, size, named, rules):
                now = named - (size - left)
                after[offsets | (only(now) if now >= 0 else 0)] += so_far * chance
        sights = dict(sorted(after.items()))
    return sights


def _foreign(seen: tuple[int, ...], own: int) -> list[int]:
    anyone = 0
    for offsets in seen:
        anyone |= offsets
    return [offset for offset in range(anyone.bit_length()) if contains(anyone & ~own, offset)]


def _count_at_most(sights: list[dict[int, float]], own: int, most: int) -> bool:
    if math.prod(map(len, sights)) > most:
        return False
    return sum(2 ** len(_foreign(seen, own)) for seen in itertools.product(*sights)) <= most


def _expand(
    view: State, sights: list[dict[int, float]], request: Request
) -> Iterator[tuple[State, float]]:
    for seen in itertools.product(*sights):
        state, chance = view, 1.0
        for seat, offsets in enumerate(seen):
            state = with_seat(state, seat, SEEN, offsets)
            chance *= sights[seat][offsets]
        for drawn, so_far in _draw(state, chance, _foreign(seen, seen[request.seat])):
            yield _with_true_belief(drawn, request.position), so_far


def _draw(state: State, chance: float, offsets: list[int]) -> Iterator[tuple[State, float]]:
    if not offsets:
        yield state, chance
        return
    for live in (1, 0):
        if drawn := draw_chance(state, offsets[0], live):
            yield from _draw(pin(state, offsets[0], live), chance * drawn, offsets[1:])


def _with_true_belief(state: State, position: Position) -> State:
    """A dealer who has a belief and has seen the chamber believes what is really there."""
    believes = position.dealer_plan in (DealerPlan.SEEN, DealerPlan.BELIEVES_BLANK)
    if believes and has_seen(state, DEALER, CHAMBER):
        return learn(state, int(contains(shared(state, PINNED_LIVE), CHAMBER)))
    return state
