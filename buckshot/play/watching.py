"""A round that the solver plays while somebody looks on, as a sequence of frames."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from dataclasses import dataclass

from buckshot.common.errors import RulesError
from buckshot.model.events import Acted, Event
from buckshot.model.limits import Limits
from buckshot.model.position import Position
from buckshot.model.seats import Seat
from buckshot.play.record import Record
from buckshot.play.round import MOST_LOADS
from buckshot.play.setup import Setup
from buckshot.solver.advice import Advice, RankedMove
from buckshot.solver.advise import answer

TOP_MOVES = 3


@dataclass(frozen=True)
class Frame:
    """The round just before an act, or at its end.

    Attributes:
        position: The table as `viewer` sees it: the solver that is to move, or else p1.
        events: All that has happened, private parts included.
        fresh: How many of the events came since the frame before.
        advice: What the solver weighs here. None before the dealer's act, and at the end.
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
        """What led here from the frame before."""
        return next((e for e in self.events[-self.fresh :] if isinstance(e, Acted)), None)

    @property
    def tie_note(self) -> str:
        tied = sum(row.is_best for row in self.advice.moves) if self.advice else 0
        return f"{tied} moves tie, and {self.viewer} plays the first listed." if tied > 1 else ""


class WatchSession:
    """The solver in every seat but the dealer's."""

    def __init__(self, setup: Setup, limits: Limits, reloads: int | None = None) -> None:
        self._table, self._limits, self._reloads = setup.table(), limits, reloads
        self._table.request(Seat.P1, reloads)  # Raises if the settings do not fit the rules.
        self.rules, self.opening = setup.rules, self._table.view(Seat.P1)
        self.players = ("solver", *[self._table.opponent] * (setup.seats - 1))

    def frames(self, cancel: threading.Event | None = None) -> Iterator[Frame]:
        """Play the round. Each act is made only when the frame after it is asked for."""
        table, shown = self._table, 0
        while True:
            if table.load > MOST_LOADS:
                raise RulesError(f"the round did not end in {MOST_LOADS} loads")
            chooses = not (table.is_over or table.dealer_to_move)
            viewer, events = table.mover if chooses else Seat.P1, table.events()
            advice = None
            if chooses:
                advice = answer(table.request(viewer, self._reloads), self._limits, cancel=cancel)
            yield Frame(table.view(viewer), viewer, events, len(events) - shown, advice)
            shown = len(events)
            if table.is_over:
                return
            if advice is None:
                table.advance_dealer()
            else:
                table.play(advice.moves[0].move)

    def record(self) -> Record:
        return self._table.record(self.players)
