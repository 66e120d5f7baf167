"""The widgets that play or watch a round."""

from __future__ import annotations

from typing import Any

import buckshot as bs
from buckshot.common.streams import Seed
from buckshot.common.usage import recorded
from buckshot.model.limits import SESSION_LIMITS, Limits
from buckshot.model.rules import read_rules
from buckshot.play.setup import Setup
from buckshot.views.rounds.base import OnReview, RoundOptions, RoundView
from buckshot.views.rounds.play import PlayView
from buckshot.views.rounds.watch import WatchView
from buckshot.widgets.host import ViewWidget


class _RoundWidget(ViewWidget[RoundView[Any]]):
    @property
    def position(self) -> bs.Position | None:
        """The table that is shown, or None while the form is."""
        return self.view.position

    @property
    @recorded
    def record(self) -> bs.Record | None:
        """The round with every seat's private events, once it is over."""
        return self.view.record

    def wait(self) -> None:
        """Return once the solver and the dealer have made their moves."""
        self.view.task.wait()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.view.setup.rules!r})"


class Play(_RoundWidget):
    """A round to play by clicks. It opens on a set-up form, or with a `seed` on the round itself.

    Args:
        opponent: "dealer" or "solver". By default the rules choose.
        seat: Your seat. Only p1 can face the dealer.
        tutor: Warn before a blunder.
        pace: Seconds before each move of another seat.
        reloads, node_limit: For the solver's moves, the hint and the tutor.
        on_review: Adds a Review button to a finished round, which calls this with its record.
    """

    @recorded
    def __init__(
        self,
        rules: bs.Rules | None = None,
        *,
        opponent: str | None = None,
        seats: int = 2,
        seat: bs.Seat | str = "p1",
        seed: Seed | None = None,
        tutor: bool = False,
        pace: float = 0.8,
        reloads: int | None = None,
        node_limit: int = SESSION_LIMITS.node_limit,
        on_review: OnReview | None = None,
    ) -> None:
        setup = Setup(read_rules(rules), opponent, seats, bs.Seat.parse(seat), seed)
        options = RoundOptions(Limits(node_limit), reloads, pace, on_review)
        super().__init__(PlayView, setup, options, tutor)


class Watch(_RoundWidget):
    """The solver's round, move by move. It opens on a set-up form, or with a `seed` on the round.

    Args:
        opponent: "dealer" or "solver". By default the dealer, wherever he can play.
        pace: Seconds between moves in auto-play.
        reloads, node_limit: For the solver's search.
        on_review: Adds a Review button to the last frame, which calls this with the record.
    """

    @recorded
    def __init__(
        self,
        rules: bs.Rules | None = None,
        *,
        opponent: str | None = None,
        seats: int = 2,
        seed: Seed | None = None,
        pace: float = 1.0,
        reloads: int | None = None,
        node_limit: int = SESSION_LIMITS.node_limit,
        on_review: OnReview | None = None,
    ) -> None:
        setup = Setup(read_rules(rules), opponent, seats, seed=seed)
        options = RoundOptions(Limits(node_limit), reloads, pace, on_review)
        super().__init__(WatchView, setup, options)
