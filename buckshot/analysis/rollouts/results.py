"""The result of a rollout."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from buckshot.common.estimates import Estimate, Interval, wilson
from buckshot.common.formatting import format_estimate
from buckshot.common.reports import TextReport
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure


@dataclass(frozen=True)
class RolledMove:
    """One move's results. A move that is clearly beaten stops early, so it has fewer rounds.

    Attributes:
        loss: How far it fell behind the best move, on the rounds that both played.
    """

    move: Move
    rounds: int
    wins: int
    loss: Estimate

    @property
    def value(self) -> float:
        return self.wins / self.rounds

    @property
    def interval(self) -> Interval:
        return wilson(self.wins, self.rounds)


@dataclass(frozen=True, repr=False, kw_only=True)
class Rollout(TextReport):
    """What `rollout` returns: the moves ranked by their results, best first.

    Attributes:
        clear: With 95% confidence, no move beats the first by more than `tolerance`.
    """

    position: Position
    rules: Rules
    seed: int
    players: tuple[str, ...]
    seat: Seat
    tolerance: float
    moves: tuple[RolledMove, ...]
    clear: bool

    @property
    def best(self) -> Move:
        return self.moves[0].move

    @property
    def value(self) -> float:
        return self.moves[0].value

    def to_frame(self) -> DataFrame:
        from pandas import DataFrame

        names = ["move", "value", "low", "high", "rounds", "wins", "loss", "loss_low", "loss_high"]
        rows = [
            (str(row.move), row.value, *row.interval, row.rounds, row.wins, *row.loss)
            for row in self.moves
        ]
        return DataFrame(rows, columns=names)

    def plot(self) -> Figure:
        from buckshot.draw.figures import estimates_figure

        rows = [(str(row.move), Estimate(row.value, *row.interval)) for row in self.moves]
        return estimates_figure(rows, str(self.position), f"Rounds won by {self.seat}")

    def to_dict(self) -> dict[str, Any]:
        moves = [
            {
                "move": str(row.move),
                "value": row.value,
                "interval": list(row.interval),
                "rounds": row.rounds,
                "wins": row.wins,
                "loss": row.loss.value,
                "loss_interval": list(row.loss.interval),
            }
            for row in self.moves
        ]
        return {
            "position": str(self.position),
            "value": self.value,
            "clear": self.clear,
            "moves": moves,
            "tolerance": self.tolerance,
            "players": list(self.players),
            "seat": str(self.seat),
            "rules": self.rules.to_dict(),
            "seed": self.seed,
        }

    def report(self) -> str:
        margin = f"{100 * self.tolerance:g} point{'' if self.tolerance == 0.01 else 's'}"
        verdict = (
            f"Best: {self.best}. With 95% confidence, no move beats it by more than {margin}."
            if self.clear
            else f"No move is clearly best after {self.moves[0].rounds:,} rounds."
        )
        return "\n".join(
            [
                f"{self.position}; {', '.join(self.players)}; {self.rules!r}; seed {self.seed}",
                "",
                "    Won     95% interval  Rounds  Points behind, paired  Move",
                *(_move_line(row, row is self.moves[0]) for row in self.moves),
                "",
                verdict,
            ]
        )


def _move_line(row: RolledMove, is_best: bool) -> str:
    interval = f"{row.interval.low:.1%} to {row.interval.high:.1%}"
    behind = "" if is_best else format_estimate(row.loss, "{value} ({low} to {high})")
    return f"{row.value:>7.1%} {interval:>16} {row.rounds:>7,} {behind:>22}  {row.move}"
