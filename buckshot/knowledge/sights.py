"""Who is known to have looked at what, and the position that this leaves each seat seeing."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from buckshot.engine import state as fields
from buckshot.engine.bits import advanced, contains, get, only
from buckshot.engine.constants import Constants
from buckshot.engine.dealer import Reason, is_thought
from buckshot.engine.effects import phone_is_silent
from buckshot.engine.hands import BEER, GLASS, INVERTER, NO_ITEM, PHONE, SAW
from buckshot.engine.moves import ITEM, REASON
from buckshot.engine.packing import offsets_of, shown_charges, unpack_hand
from buckshot.engine.state import State, of_seat, shared, with_shared
from buckshot.engine.tube import CHAMBER, fire_chance, replace_chamber, shell_count, show, view_of
from buckshot.knowledge.steps import Step
from buckshot.model.position import (
    MAX_PHONE_READS,
    SEATS,
    DealerPlan,
    Position,
    SeatState,
    Shell,
    Tube,
)
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

_Known = tuple[tuple[int, Shell], ...]

_TWO_SHELLS = 2


class Sights:
    """What the whole table knows about the looks taken at this load."""

    def __init__(self, position: Position) -> None:
        self._looked = [offsets_of(offset for offset, _ in seat.known) for seat in position.seats]
        self._calls = [seat.phoned if len(position.tube) else () for seat in position.seats]
        self._flip_settled = False
        self._made_live = False
        self._plan = position.dealer_plan

    def watch(self, step: Step, rules: Constants) -> None:
        mover, item = shared(step.before, fields.MOVER), get(step.move, ITEM)
        shells, left = shell_count(step.before), shell_count(step.after)
        if mover == fields.DEALER and not is_thought(step.move):
            self._plan = _plan_after(self._plan, step, rules)
        if left < shells:
            self._looked = list(map(advanced, self._looked))
            self._calls = [calls if left else () for calls in self._calls]
            self._flip_settled = self._made_live = False
        elif item == GLASS:
            self._looked[mover] |= only(CHAMBER)
        elif item == PHONE and not phone_is_silent(mover, shells, rules):
            self._calls[mover] = (*self._calls[mover], shells)[-MAX_PHONE_READS:]
        elif item == INVERTER and not _is_flipped(step.before) and not _is_flipped(step.after):
            # Only the dealer's leaves the flip alone: it makes the chamber live, as all know.
            self._flip_settled, self._made_live = False, True
            self._looked[mover] |= only(CHAMBER)
        elif get(step.move, REASON) == Reason.FLIP_SETTLES:
            self._flip_settled = True

    def view(
        self,
        state: State,
        viewer: Seat,
        maxima: Sequence[int],
        rules: Rules,
        load: int,
        against_dealer: bool,
    ) -> Position:
        if self._flip_settled:
            # The dealer's script folds a flip into the counts, which would give the chamber away.
            live = int(contains(shared(state, fields.PINNED_LIVE), CHAMBER))
            state = with_shared(replace_chamber(state, live, 1 - live), fields.FLIPPED, 1)
        if self._made_live:
            state = show(state, viewer, CHAMBER, 1)
        looked, calls = list(self._looked), list(self._calls)
        if against_dealer and _TWO_SHELLS in calls[fields.DEALER]:
            # The script makes no such call, but a real dealer's can only name the last shell.
            looked[fields.DEALER] |= only(shell_count(state) - 1)
            calls[fields.DEALER] = tuple(n for n in calls[fields.DEALER] if n != _TWO_SHELLS)
        seats = tuple(
            _seat_state(
                state[seat],
                shown_charges(get(state[seat], fields.CHARGES), maximum, rules),
                maximum,
                _own_sights(state, seat) if seat == viewer else _untold(looked[seat]),
                () if seat == viewer else calls[seat],
            )
            for seat, maximum in enumerate(maxima)
        )
        tube = Tube(
            shared(state, fields.LIVE),
            shared(state, fields.BLANK),
            bool(shared(state, fields.FLIPPED)),
        )
        mover = SEATS[shared(state, fields.MOVER)]
        mid_turn = against_dealer and mover == fields.DEALER and len(tube) > 0
        return Position(
            seats=seats,
            tube=tube,
            turn=mover,
            clockwise=not shared(state, fields.REVERSED),
            sawed=bool(shared(state, fields.SAWED)),
            restraint_used=bool(shared(state, fields.RESTRAINT_USED)),
            list_cigs=bool(shared(state, fields.LIST_CIGS)),
            dealer_plan=self._credible_plan(state) if mid_turn else None,
            dealer_dosed=mid_turn and bool(shared(state, fields.DOSED)),
            load=load,
        )

    def _credible_plan(self, state: State) -> DealerPlan | None:
        """A real dealer who saws what p1 knows to be blank has no plan that the script could."""
        wasted = shared(state, fields.SAWED) and not fire_chance(view_of(state, fields.PLAYER))
        return None if wasted and self._plan is DealerPlan.SEEN else self._plan


def _plan_after(plan: DealerPlan | None, step: Step, rules: Constants) -> DealerPlan | None:
    """What the dealer's acts alone show of his belief and aim. His deductions show nothing."""
    item, sawed = get(step.move, ITEM), shared(step.before, fields.SAWED)
    if item == NO_ITEM or not shell_count(step.after):
        return None
    if item in (GLASS, INVERTER):
        looks = item == GLASS or not _is_flipped(step.before)
        return DealerPlan.SEEN if looks and not sawed else None
    if item == SAW:
        return plan if plan is DealerPlan.SEEN else DealerPlan.AIM_P1
    if item == BEER and plan is DealerPlan.SEEN:
        stale = DealerPlan.AIM_SELF if rules.endless_dealer else DealerPlan.BELIEVES_BLANK
        return None if sawed else stale
    return plan


@functools.lru_cache(maxsize=1024)
def _seat_state(
    word: int, charges: int, maximum: int, known: _Known, phoned: tuple[int, ...]
) -> SeatState:
    """Most moves leave most seats as they were."""
    cuffed, skipped = bool(get(word, fields.CUFFED)), bool(get(word, fields.SKIPPED))
    hand = unpack_hand(get(word, fields.HAND))
    return SeatState(charges, maximum, hand, cuffed, skipped, known, phoned)


def _is_flipped(state: State) -> bool:
    return bool(shared(state, fields.FLIPPED))


def _members(offsets: int) -> list[int]:
    return [offset for offset in range(offsets.bit_length()) if contains(offsets, offset)]


def _own_sights(state: State, seat: int) -> _Known:
    seen = of_seat(state, seat, fields.SEEN)
    return _told(seen, seen & shared(state, fields.PINNED_LIVE))


@functools.cache
def _told(offsets: int, live: int) -> _Known:
    return tuple(
        (at, Shell.LIVE if contains(live, at) else Shell.BLANK) for at in _members(offsets)
    )


@functools.cache
def _untold(offsets: int) -> _Known:
    return tuple((offset, Shell.UNTOLD) for offset in _members(offsets))
