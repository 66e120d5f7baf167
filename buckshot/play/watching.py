"""A round played by the solver, for a spectator, as a sequence of frames."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from buckshot.common.errors import RulesError
from buckshot.engine.dealer_inference import why_dealer_cannot_play
from buckshot.knowledge.slices import Slices
from buckshot.model.events import Acted, Event
from buckshot.model.limits import Limits
from buckshot.model.opponents import MINIMISER, SCRIPTED_DEALER
from buckshot.model.position import Position
from buckshot.model.seats import Seat
from buckshot.play.round import MOST_LOADS
from buckshot.play.session import Session
from buckshot.play.setup import Setup
from buckshot.solver.advice import Advice, RankedMove
from buckshot.solver.search import run_search

TOP_MOVES = 3


@dataclass(frozen=True)
class Frame:
    """The round just before a move, or at its end.

    Attributes:
        position: The table as `viewer` sees it: the solver that is to move, or else p1.
        events: Everything that has happened, private parts included.
        fresh: How many of the events came since the previous frame.
        advice: The solver's ranked moves. None before the dealer's move, and at the end.
    """

    position: Position
    viewer: Seat
    events: tuple[Event, ...]
    fresh: int
    advice: Advice | None = None

    @property
    def top_moves(self) -> tuple[RankedMove, ...]:
        """The solver's best moves. It plays the first."""
        return self.advice.moves[:TOP_MOVES] if self.advice else ()

    @property
    def act(self) -> Acted | None:
        """The move made between the previous frame and this one."""
        return next((e for e in self.events[-self.fresh :] if isinstance(e, Acted)), None)

    @property
    def tie_note(self) -> str:
        tied = sum(row.is_best for row in self.advice.moves) if self.advice else 0
        return f"{tied} moves tie, and {self.viewer} plays the first listed." if tied > 1 else ""


class WatchSession(Session):
    """A round in which the solver plays every seat, except that p2 may be the dealer.

    By default he plays wherever he can, even under rules whose default opponent is the minimiser.
    """

    def __init__(self, setup: Setup, limits: Limits, reloads: int | None = None) -> None:
        no_dealer = why_dealer_cannot_play(setup.rules, setup.seats, Seat.P1)
        opponent = setup.opponent or (MINIMISER if no_dealer else SCRIPTED_DEALER)
        table = replace(setup, opponent=opponent).table()
        super().__init__(table, Seat.P1, "solver", limits, reloads)
        self.opening, self._events_shown = table.view(Seat.P1), 0

    def frame(self) -> Slices[Frame]:
        """Compute the current frame, without changing the session."""
        table = self._table
        if table.load > MOST_LOADS:
            raise RulesError(f"the round did not end in {MOST_LOADS} loads")
        advice = yield from self.search()
        viewer, events = table.mover if advice else Seat.P1, table.events()
        return Frame(table.view(viewer), viewer, events, len(events) - self._events_shown, advice)

    def advance(self, frame: Frame) -> None:
        """Make the move that follows the current frame."""
        self._events_shown = len(frame.events)
        self._play_best(frame.advice)

    def frames(self) -> Iterator[Frame]:
        """Play the round. Each move is made only when the frame after it is asked for."""
        while True:
            yield (frame := run_search(self.frame()))
            if frame.position.is_over:
                return
            self.advance(frame)
