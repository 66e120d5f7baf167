"""What every seat knows about who has seen which shell, and each seat's view of a state."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from buckshot.engine import state as fields
from buckshot.engine.bits import bit, contains, get, shifted_down
from buckshot.engine.constants import Constants
from buckshot.engine.dealer import is_thought
from buckshot.engine.dealer_inference import (
    made_chamber_live,
    settles_flip,
    split_calls,
    with_flip_unsettled,
)
from buckshot.engine.dealer_plans import credible_plan, plan_after
from buckshot.engine.effects import phone_is_silent
from buckshot.engine.hands import GLASS, PHONE
from buckshot.engine.moves import ITEM
from buckshot.engine.packing import offsets_of, shown_charges, unpack_hand
from buckshot.engine.state import State, of_seat, shared
from buckshot.engine.tube import CHAMBER, reveal, shell_count
from buckshot.knowledge.steps import Step
from buckshot.model.position import MAX_PHONE_READS, SEATS, Position, SeatState, Shell, Tube
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

_Known = tuple[tuple[int, Shell], ...]


class Sights:
    """The public record of this load's glasses and phone calls, and of the dealer's plan."""

    def __init__(self, position: Position) -> None:
        self._looked = [offsets_of(offset for offset, _ in seat.known) for seat in position.seats]
        self._calls = [seat.phoned if len(position.tube) else () for seat in position.seats]
        self._flip_settled = False
        self._made_live = False
        self._plan = position.dealer_plan

    def watch(self, step: Step, rules: Constants) -> None:
        """Update the record with one step."""
        mover, item = shared(step.before, fields.MOVER), get(step.move, ITEM)
        shells, left = shell_count(step.before), shell_count(step.after)
        if mover == fields.DEALER and not is_thought(step.move):
            self._plan = plan_after(self._plan, step.before, step.move, step.after, rules)
        if not left:
            self.clear()
        elif left < shells:
            self._looked = list(map(shifted_down, self._looked))
            self._flip_settled = self._made_live = False
        elif item == GLASS:
            self._looked[mover] |= bit(CHAMBER)
        elif item == PHONE and not phone_is_silent(mover, shells, rules):
            self._calls[mover] = (*self._calls[mover], shells)[-MAX_PHONE_READS:]
        elif made_chamber_live(step.before, step.move, step.after):
            self._flip_settled, self._made_live = False, True
            self._looked[mover] |= bit(CHAMBER)
        elif shared(step.before, fields.FLIPPED) and settles_flip(step.move):
            self._flip_settled = True

    def clear(self) -> None:
        """Empty the record, as the last shell of a load does."""
        self._looked, self._calls = [0] * len(self._looked), [()] * len(self._calls)
        self._flip_settled = self._made_live = False
        self._plan = None

    def view(
        self,
        state: State,
        viewer: Seat,
        maxima: Sequence[int],
        rules: Rules,
        load: int,
        against_dealer: bool,
    ) -> Position:
        """Return the position as `viewer` sees it."""
        if self._flip_settled:
            state = with_flip_unsettled(state)
        if self._made_live:
            state = reveal(state, viewer, CHAMBER, 1)
        looked, calls = list(self._looked), list(self._calls)
        if against_dealer and calls[fields.DEALER]:
            calls[fields.DEALER], named = split_calls(calls[fields.DEALER], shell_count(state))
            looked[fields.DEALER] |= named
        seats = tuple(
            _seat_state(
                state[seat],
                shown_charges(get(state[seat], fields.CHARGES), maximum, rules),
                maximum,
                _own_known(state, seat) if seat == viewer else _known_without_types(looked[seat]),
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
            dealer_plan=credible_plan(self._plan, state) if mid_turn else None,
            dealer_dosed=mid_turn and bool(shared(state, fields.DOSED)),
            load=load,
        )


@functools.lru_cache(maxsize=1024)
def _seat_state(
    word: int, charges: int, maximum: int, known: _Known, phoned: tuple[int, ...]
) -> SeatState:
    """Build a seat's state. It is cached, since most moves leave most seats unchanged."""
    cuffed, skipped = bool(get(word, fields.CUFFED)), bool(get(word, fields.SKIPPED))
    hand = unpack_hand(get(word, fields.HAND))
    return SeatState(charges, maximum, hand, cuffed, skipped, known, phoned)


def _members(offsets: int) -> list[int]:
    return [offset for offset in range(offsets.bit_length()) if contains(offsets, offset)]


def _own_known(state: State, seat: int) -> _Known:
    seen = of_seat(state, seat, fields.SEEN)
    return _known_with_types(seen, seen & shared(state, fields.PINNED_LIVE))


@functools.cache
def _known_with_types(offsets: int, live: int) -> _Known:
    return tuple(
        (at, Shell.LIVE if contains(live, at) else Shell.BLANK) for at in _members(offsets)
    )


@functools.cache
def _known_without_types(offsets: int) -> _Known:
    return tuple((offset, Shell.UNTOLD) for offset in _members(offsets))
