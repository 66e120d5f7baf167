"""The results of a match: its games, scores and forfeits."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from buckshot.common.errors import BuckshotError
from buckshot.common.estimates import Estimate, wilson
from buckshot.common.formatting import format_estimate
from buckshot.common.reports import TextReport
from buckshot.common.streams import Seed
from buckshot.risk.logs import scores_of
from buckshot.risk.rules import Rules
from buckshot.risk.state import State
from buckshot.risk.toolkit.bridge import Bridge

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure


@dataclass(frozen=True)
class Forfeit:
    """A game lost because the agent to move in `state` failed. `replay` reproduces the game."""

    game: int
    seats: tuple[str, ...]
    reason: str
    traceback: str
    state: State
    replay: str

    @property
    def name(self) -> str:
        return self.seats[self.state.mover]

    @property
    def headline(self) -> str:
        return f"Game {self.game}: {self.name} forfeits: {self.reason}"

    def __str__(self) -> str:
        bridge = Bridge(self.state.rules, self.state.cards, self.seats)
        state = f"State: {bridge.toolkit_state(self.state)}"
        parts = (self.headline, self.traceback, state, f"Replay: {self.replay}")
        return "\n".join(part for part in parts if part)

    def to_dict(self) -> dict[str, Any]:
        """Serialise for JSON, with the state as a log line."""
        bridge = Bridge(self.state.rules, self.state.cards, self.seats)
        plain = ("game", "name", "reason", "traceback", "replay")
        state = bridge.toolkit_state(self.state).to_string()
        return {key: getattr(self, key) for key in plain} | {"state": state}


class MatchGame(NamedTuple):
    """One game's result. `seats` has the names in seat order, and `winner` is a seat or None."""

    number: int
    seed: int
    seats: tuple[str, ...]
    winner: int | None
    actions: int
    forfeit: Forfeit | None = None
    log: Path | None = None

    @property
    def scores(self) -> tuple[float, ...]:
        offender = self.forfeit.state.mover if self.forfeit else None
        return scores_of(len(self.seats), self.winner, offender)

    @property
    def ending(self) -> str:
        return "forfeit" if self.forfeit else "action limit" if self.winner is None else "conquest"


@dataclass(frozen=True, repr=False)
class Match(TextReport):
    """The results of a match. Each game awards one point, which is shared if nobody wins."""

    names: tuple[str, ...]
    games: tuple[MatchGame, ...]
    rules: Rules
    seed: Seed

    @property
    def scores(self) -> dict[str, float]:
        return {name: math.fsum(self._points(name, None)) for name in self.names}

    @property
    def by_seat(self) -> dict[str, tuple[float, ...]]:
        """The points that each player took from each seat. Seat 0 moves first."""
        seats = range(len(self.names))
        return {n: tuple(math.fsum(self._points(n, seat)) for seat in seats) for n in self.names}

    @property
    def at_action_limit(self) -> int:
        return sum(game.ending == "action limit" for game in self.games)

    @property
    def forfeits(self) -> tuple[Forfeit, ...]:
        return tuple(game.forfeit for game in self.games if game.forfeit)

    def share(self, name: str | None = None, seat: int | None = None) -> Estimate:
        """Return the mean points per game of a player, a seat, or a player in a seat.

        The interval is Wilson's, at 95%. It is conservative when points are shared, since they vary
        less than wins.
        """
        if name not in (None, *self.names) or seat not in (None, *range(len(self.names))):
            known = f"the players are {list(self.names)}, and seats count from 0"
            raise BuckshotError(f"no result for name={name!r}, seat={seat!r}: {known}")
        points = self._points(name, seat)
        total = math.fsum(points)
        value = total / len(points) if points else math.nan
        return Estimate(value, *wilson(cast(int, total), len(points)))

    def report(self) -> str:
        return "\n".join([self.table(), *map(str, self.forfeits[:1])])

    def table(self) -> str:
        """Return a text table of the scores, with a summary of how the games ended."""
        scores, by_seat = self.scores, self.by_seat
        seats = [f"seat {seat}" for seat in range(len(self.names))]
        rows = [["Player", "Points", "Share", "95% interval", *seats]]
        for name in sorted(self.names, key=lambda name: -scores[name]):
            shown = name if name.isprintable() else repr(name)
            estimate, points = self.share(name), map(_format_points, by_seat[name])
            shares = (format_estimate(estimate, form) for form in ("{value}%", "{low}% to {high}%"))
            rows.append([shown, _format_points(scores[name]), *shares, *points])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in rows
        ]
        summary = (
            f"Games: {len(self.games):,}. At the action limit: {self.at_action_limit:,}. "
            f"Forfeited: {len(self.forfeits):,}. Seed: {self.seed}."
        )
        return "\n".join([*table, summary])

    def to_dict(self) -> dict[str, Any]:
        return {
            "games": len(self.games),
            "scores": self.scores,
            "intervals": {name: list(self.share(name).interval) for name in self.names},
            "by_seat": {name: list(points) for name, points in self.by_seat.items()},
            "at_action_limit": self.at_action_limit,
            "actions": sum(game.actions for game in self.games),
            "forfeits": [forfeit.to_dict() for forfeit in self.forfeits],
            "logs": [str(game.log) for game in self.games if game.log],
            "seed": self.seed,
        }

    def to_frame(self) -> DataFrame:
        """Return a row for each seat of each game."""
        from pandas import DataFrame

        rows = [
            (game.number, seat, name, game.scores[seat], game.ending, game.actions)
            for game in self.games
            for seat, name in enumerate(game.seats)
        ]
        return DataFrame(rows, columns=["game", "seat", "name", "points", "ending", "actions"])

    def plot(self) -> Figure:
        """Plot each player's share of the points, with its interval."""
        from buckshot.draw.figures import estimates_figure

        rows = sorted(((n, self.share(n)) for n in self.names), key=lambda row: -row[1].value)
        title = f"{len(self.games):,} games of RISK"
        return estimates_figure(rows, title, "Share of the points, with its 95% interval")

    def _points(self, name: str | None, seat: int | None) -> list[float]:
        return [
            game.scores[position]
            for game in self.games
            for position, player in enumerate(game.seats)
            if name in (None, player) and seat in (None, position)
        ]


def _format_points(points: float) -> str:
    return f"{points:,.2f}".rstrip("0").rstrip(".")
