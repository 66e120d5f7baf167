"""The state and history of a round. A table or a replay supplies the moves and their outcomes."""

from __future__ import annotations

import copy
import dataclasses
from typing import Self

from buckshot.common.errors import IllegalMoveError, PositionError
from buckshot.engine import calls
from buckshot.engine.bits import get, put
from buckshot.engine.deals import Hands
from buckshot.engine.hands import in_item_order, pack_hand
from buckshot.engine.packing import constants_of, pack, unpack_hand, unpack_move
from buckshot.engine.state import DEALER, HAND, MOVER, State, is_alive, living_count, shared
from buckshot.engine.tube import shell_count
from buckshot.engine.turns import skip_cuffed_mover
from buckshot.knowledge.request import Request, make_request
from buckshot.knowledge.sights import Sights
from buckshot.knowledge.steps import Step, event_of
from buckshot.model.events import Acted, Ended, Event, Loaded, Started
from buckshot.model.moves import Move
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.position import SEATS, Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat


class Ledger:
    """The state of a round, its history, and what each seat has seen of both.

    Attributes:
        state: The engine's state, with only the shells that somebody has seen pinned.
        mover: The seat whose turn it is.
        is_over: At most one seat is alive.
        dealer_to_move: The next move is the scripted dealer's.
        load: The number of the load in the tube.
        steps: Every move so far, and every thought of the dealer's, as engine steps.
    """

    def __init__(self, rules: Rules, opponent: str, started: Started) -> None:
        position = started.position
        self.rules, self.opponent, self.started = rules, opponent, started
        self.seats = len(position.seats)
        self.maxima = tuple(seat.maximum for seat in position.seats)
        self.constants = constants_of(position, rules)
        self._choices: dict[Move, int] | None = None
        state = self._with_deal(pack(started.truth or position, rules), ())
        self._set_state(state if position.is_over else skip_cuffed_mover(state))
        self.load = 0 if started.seat is None else position.load
        self.steps: list[Step] = []
        self._opening = self.state
        self._sights = Sights(position)
        self._history: list[Step | Loaded] = []

    @property
    def winner(self) -> Seat | None:
        """The last seat alive, or None while the round goes on."""
        living = [seat for seat in SEATS if is_alive(self.state, seat)]
        return living[0] if len(living) == 1 else None

    @property
    def first_out(self) -> Seat | None:
        """The first seat to be eliminated, if any has been."""
        eliminated = (
            seat
            for step in self.steps
            for seat in Seat
            if is_alive(step.before, seat) and not is_alive(step.after, seat)
        )
        return next(eliminated, None)

    @property
    def hands(self) -> Hands:
        return tuple(unpack_hand(get(word, HAND)) for word in self.state[: self.seats])

    def request(self, seat: Seat, reloads: int | None = None) -> Request:
        """Return a valid request for advice on the round as `seat` sees it now."""
        return make_request(self.view(seat), self.rules, self.opponent, seat, reloads)

    def view(self, seat: Seat | str) -> Position:
        """Return the position with only what `seat` has seen."""
        return self._view(self._sights, self.state, self._parse_seat(seat), self.load)

    def legal_moves(self) -> tuple[Move, ...]:
        """Return the mover's moves in the standard order, or none for the scripted dealer."""
        return () if self.dealer_to_move else tuple(self.choices())

    def events(self, seat: Seat | str | None = None) -> tuple[Event, ...]:
        """Return the events as `seat` saw them or, for None, with every private detail."""
        events = [self.started, *self._events_from(0)]
        if seat is None:
            return tuple(events)
        viewer, position = self._parse_seat(seat), self.started.position
        seen: list[Event] = [self.started]
        if self.started.seat is not None:
            view = self._view(Sights(position), self._opening, viewer, position.load)
            seen = [Started(view, viewer)]
        for event in events:
            if isinstance(event, Acted | Loaded | Ended):
                seen.append(event.seen_by(viewer) if isinstance(event, Acted) else event)
        return tuple(seen)

    def choices(self) -> dict[Move, int]:
        """Map each legal move to its engine code."""
        if self._choices is None:
            state = self.state
            stopped = self.is_over or not shell_count(state)
            moves = [] if stopped else calls.legal_moves(state, self.constants)
            self._choices = {unpack_move(move, state): move for move in moves}
        return self._choices

    def find_move(self, move: Move | str) -> int:
        """Return the engine code of a move or its label. No `#k` means the item's first copy."""
        choices = self.choices()
        if isinstance(move, Move) and (code := choices.get(move)) is not None:
            return code
        if self.is_over:
            raise IllegalMoveError(f"cannot {move}: the round is over")
        if not isinstance(move, Move | str):
            raise IllegalMoveError(f"a move is a Move or its label, not {move!r}")
        wanted = " ".join(str(move).lower().split())
        for choice, code in choices.items():
            spellings = (choice, dataclasses.replace(choice, copy=None if choice.copy else 1))
            if wanted in (str(spelling).lower() for spelling in spellings):
                return code
        options = ", ".join(map(str, choices)) or "none until the gun is loaded"
        raise IllegalMoveError(f"{self.mover} cannot {str(move)!r} now (its moves: {options})")

    def branch(self) -> Self:
        """Return a copy that can be continued without changing this ledger."""
        other = copy.copy(self)
        other.steps, other._history = list(self.steps), list(self._history)
        other._sights = copy.deepcopy(self._sights)
        return other

    def enter_step(self, move: int, branch: int, after: State) -> None:
        """Record a move that the caller has validated."""
        self._enter_steps([Step(self.state, move, branch, after, self.load)])

    def enter_load(self, live: int, blank: int, dealt: Hands) -> None:
        """Load the empty tube and deal the items."""
        state = calls.after_load(self.state, live, blank, self.load == 0, self.constants)
        self.load += 1
        self._set_state(self._with_deal(state, dealt))
        self._history.append(Loaded(self.load, live, blank, dealt))

    def _enter_steps(self, steps: list[Step]) -> None:
        self.steps += steps
        self._history += steps
        self._set_state(steps[-1].after)
        if shell_count(self.state):
            for step in steps:
                self._sights.watch(step, self.constants)
        else:  # Nothing seen in a load outlasts it, so its steps need no watching.
            self._sights.clear()

    def _set_state(self, state: State) -> None:
        self.state = state
        self.mover = SEATS[shared(state, MOVER)]
        self.is_over = living_count(state) <= 1
        scripted = self.opponent == SCRIPTED_DEALER and self.mover == DEALER
        self.dealer_to_move = scripted and not self.is_over
        self._choices = None

    def _with_deal(self, state: State, dealt: Hands) -> State:
        words = list(state)
        for seat in range(self.seats):
            hand = get(words[seat], HAND)
            if dealt:
                hand = pack_hand(unpack_hand(hand) + dealt[seat])
            # A hand's order matters only to the dealer. Otherwise sort it, as the search does.
            hand = hand if self.opponent == SCRIPTED_DEALER else in_item_order(hand)
            words[seat] = put(words[seat], HAND, hand)
        return State._make(words)

    def _events_from(self, first: int) -> list[Event]:
        events: list[Event] = [
            event_of(entry, self.maxima, self.rules) if isinstance(entry, Step) else entry
            for entry in self._history[first:]
        ]
        winner = self.winner
        return events if winner is None else [*events, Ended(winner)]

    def _view(self, sights: Sights, state: State, seat: Seat, load: int) -> Position:
        against_dealer = self.opponent == SCRIPTED_DEALER and seat is Seat.P1
        return sights.view(state, seat, self.maxima, self.rules, max(load, 1), against_dealer)

    def _parse_seat(self, seat: Seat | str) -> Seat:
        seat = Seat.parse(seat)
        if seat >= self.seats:
            raise PositionError(f"there is no {seat} at a table of {self.seats}")
        return seat
