"""A round played by the solver, for a spectator, as a sequence of frames."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from buckshot.common.autosave import Autosave
from buckshot.common.errors import RulesError
from buckshot.common.slices import Slices
from buckshot.engine.dealer_inference import why_dealer_cannot_play
from buckshot.knowledge.request import Request
from buckshot.model.events import Acted, Event
from buckshot.model.limits import Limits
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.position import Position
from buckshot.model.seats import Seat
from buckshot.play.record import Record
from buckshot.play.round import MOST_LOADS
from buckshot.play.saves import SavedRound, autosave
from buckshot.play.session import Session
from buckshot.play.setup import Setup
from buckshot.play.table import Table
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
        request: What the solver asks. None before the dealer's move, and at the end.
        advice: The answer, which is None also in a resumed round's earlier frames.
    """

    position: Position
    viewer: Seat
    events: tuple[Event, ...]
    fresh: int
    request: Request | None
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

    def __init__(
        self, table: Table, file: Autosave[Record], limits: Limits, reloads: int | None
    ) -> None:
        super().__init__(table, Seat.P1, "solver", file, limits, reloads)
        self.opening, self._events_shown = table.view(Seat.P1), 0

    @classmethod
    def start(cls, setup: Setup, limits: Limits, reloads: int | None = None) -> WatchSession:
        no_dealer = why_dealer_cannot_play(setup.rules, setup.seats, Seat.P1)
        opponent = setup.opponent or (None if no_dealer else SCRIPTED_DEALER)
        return cls(replace(setup, opponent=opponent).table(), autosave("watched"), limits, reloads)

    @classmethod
    def resume(
        cls, saved: SavedRound, limits: Limits, reloads: int | None = None
    ) -> tuple[WatchSession, list[Frame]]:
        """Continue a saved round. Also return its frames so far, for which nothing is searched."""
        record, frames = saved.record, []
        record.resume()  # Raises if the events do not follow from the seed.
        table = replace(record, events=record.events[:1]).resume()
        session = cls(table, autosave("watched", saved), limits, reloads)
        for act in (event for event in record.events if isinstance(event, Acted)):
            frames.append(frame := session._bare_frame())
            session._events_shown = len(frame.events)
            if table.dealer_to_move:
                table.advance_dealer()
            else:
                table.play(act.move)
        session.keep()
        return session, [*frames, session._bare_frame()] if table.is_over else frames

    def frame(self) -> Slices[Frame]:
        """Compute the current frame, without changing the session."""
        if self._table.load > MOST_LOADS:
            raise RulesError(f"the round did not end in {MOST_LOADS} loads")
        advice = yield from self.search()
        return replace(self._bare_frame(), advice=advice)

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

    def _bare_frame(self) -> Frame:
        """Return the current frame without its advice."""
        table, events = self._table, self._table.events()
        request = None if table.is_over or table.dealer_to_move else self.request()
        viewer = table.mover if request else Seat.P1
        return Frame(table.view(viewer), viewer, events, len(events) - self._events_shown, request)
