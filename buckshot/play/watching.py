"""A round played by the solver, for a spectator, as a sequence of frames."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from buckshot.common.errors import RulesError
from buckshot.knowledge.slices import Slices
from buckshot.model.events import Acted, Event
from buckshot.model.limits import Limits
from buckshot.model.position import Position
from buckshot.model.seats import Seat
from buckshot.play.record import Record
from buckshot.play.round import MOST_LOADS
from buckshot.play.setup import Setup, usual_opponent_to_watch
from buckshot.solver.advice import Advice, RankedMove
from buckshot.solver.advise import advise_in_slices
from buckshot.solver.search import run_search

TOP_MOVES = 3


@dataclass(frozen=True)
class Frame:
    """The round just before an act, or at its end.

    Attributes:
        position: The table as `viewer` sees it: the solver that is to move, or else p1.
        events: All that has happened, private parts included.
        fresh: How many of the events came since the frame before.
        advice: The solver's ranked moves. None before the dealer's act, and at the end.
    """

    position: Position
    viewer: Seat
    events: tuple[Event, ...]
    fresh: int
    advice: Advice | None = None

    @property
    def top_moves(self) -> tuple[RankedMove, ...]:
        """The solver's best few. It plays the first."""
        return self.advice.moves[:TOP_MOVES] if self.advice else ()

    @property
    def act(self) -> Acted | None:
        """The act between the previous frame and this one."""
        return next((e for e in self.events[-self.fresh :] if isinstance(e, Acted)), None)

    @property
    def tie_note(self) -> str:
        tied = sum(row.is_best for row in self.advice.moves) if self.advice else 0
        return f"{tied} moves tie, and {self.viewer} plays the first listed." if tied > 1 else ""


class WatchSession:
    """A round with the solver in every seat but the dealer's, who by default plays where he can."""

    def __init__(self, setup: Setup, limits: Limits, reloads: int | None = None) -> None:
        opponent = setup.opponent or usual_opponent_to_watch(setup.rules, setup.seats)
        self._table = replace(setup, opponent=opponent).table()
        self._table.request(Seat.P1, reloads)  # Raises if the settings do not fit the rules.
        self._limits, self._reloads, self._events_shown = limits, reloads, 0
        self.rules, self.opening = setup.rules, self._table.view(Seat.P1)
        self.players = ("solver", *[self._table.opponent] * (setup.seats - 1))

    def frame(self) -> Slices[Frame]:
        """Compute the present frame, without changing the session."""
        table, viewer, advice = self._table, Seat.P1, None
        if table.load > MOST_LOADS:
            raise RulesError(f"the round did not end in {MOST_LOADS} loads")
        if not (table.is_over or table.dealer_to_move):
            viewer = table.mover
            advice = yield from advise_in_slices(table.request(viewer, self._reloads), self._limits)
        events = table.events()
        return Frame(table.view(viewer), viewer, events, len(events) - self._events_shown, advice)

    def advance(self, frame: Frame) -> None:
        """Make the act that follows the present frame."""
        self._events_shown = len(frame.events)
        if frame.advice is None:
            self._table.advance_dealer()
        else:
            self._table.play(frame.advice.moves[0].move)

    def frames(self) -> Iterator[Frame]:
        """Play the round. Each act is made only when the frame after it is asked for."""
        while True:
            yield (frame := run_search(self.frame()))
            if frame.position.is_over:
                return
            self.advance(frame)

    def record(self) -> Record:
        return self._table.record(self.players)
