"""The result of a batch, and the paired comparison of two batches."""

from __future__ import annotations

import functools
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from buckshot.analysis.batches.calibration import Tenth, calibration_table
from buckshot.analysis.batches.files import FILE_VERSION, parse_batch
from buckshot.analysis.batches.replay import Replay
from buckshot.common import storage
from buckshot.common.errors import BuckshotError
from buckshot.common.estimates import Estimate, Interval, paired_difference, proportion
from buckshot.common.formatting import format_difference, format_rate
from buckshot.common.reports import TextReport
from buckshot.common.usage import recorded
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.record import Record

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

_BY_ROUND = ("winners", "moves")


@dataclass(frozen=True, repr=False, kw_only=True)
class Batch(TextReport):
    """Seeded rounds and how they ended. Wins and quotes are those of `seat`.

    Among rivals, `searches` and `calibration` also count other seats that have the same solver.

    Attributes:
        players: The name of each seat's player.
        horizon: The identity of the solver's horizon.
        command: The command line that made this, if one did.
        winners: One digit for each round: the number of the seat that won it.
        mean_quoted: The mean chance quoted at the first move. None if the player quotes none.
        searches: How many chances were quoted. `limited_searches` of them met the node limit.
        calibration: Every quote against its round's result, by tenth of the range.
        luck_adjusted: The win rate with the luck of shells and coins taken out, if asked for.
        moves: For each round, the moves that its players chose. None unless they were kept.
    """

    rules: Rules
    seed: int
    players: tuple[str, ...]
    seat: Seat
    reloads: int | None
    node_limit: int
    horizon: str | None
    start: Position | None
    command: str | None
    winners: str
    mean_quoted: float | None
    searches: int
    limited_searches: int
    calibration: tuple[Tenth, ...]
    luck_adjusted: Estimate | None
    moves: tuple[str, ...] | None = None

    @property
    def rounds(self) -> int:
        return len(self.winners)

    @property
    def wins(self) -> int:
        return self.winners.count(self._digit)

    @property
    def win_rate(self) -> float:
        return self.wins / self.rounds

    @property
    def interval(self) -> Interval:
        """Wilson's 95% interval for the win rate."""
        return self.estimate.interval

    @property
    def estimate(self) -> Estimate:
        return proportion(self.wins, self.rounds)

    @property
    def mean_gap(self) -> float | None:
        """The expected calibration error: the tenths' gaps, weighted by their decisions."""
        gaps = sum(abs(tenth.gap) * tenth.decisions for tenth in self.calibration)
        return gaps / self.searches if self.searches else None

    @property
    def _digit(self) -> str:
        return str(self.seat + 1)

    @recorded
    def compare(self, other: Batch) -> Comparison:
        """Compare with another batch of the same seed and length, round by round."""
        return Comparison(self, other)

    def record(self, number: int) -> Record:
        """Return one of the kept rounds, counting from 0."""
        replay = Replay(self, number)
        for _ in replay:
            pass
        return replay.table.record(self.players)

    def to_frame(self) -> DataFrame:
        """Return a row for each round: its number, its winner, and whether that was `seat`."""
        from pandas import DataFrame

        winners = [f"p{digit}" for digit in self.winners]
        won = [digit == self._digit for digit in self.winners]
        return DataFrame({"round": range(self.rounds), "winner": winners, "won": won})

    def calibration_frame(self) -> DataFrame:
        from pandas import DataFrame

        return DataFrame(self.calibration, columns=Tenth._fields)

    def plot(self) -> Figure:
        """Plot the calibration, or the win rate for a player that quotes no chances."""
        from buckshot.draw.figures import estimates_figure
        from buckshot.draw.rounds import calibration_figure

        title = f"{self._matchup}, {self.rounds:,} rounds"
        if self.calibration:
            return calibration_figure(self.calibration, title)
        return estimates_figure([(str(self.seat), self.estimate)], title, "Rounds won")

    def to_dict(self) -> dict[str, Any]:
        """Return everything but `winners` and `moves` as plain JSON values."""
        return {
            "rounds": self.rounds,
            "wins": self.wins,
            "interval": list(self.interval),
            **{name: value for name, value in vars(self).items() if name not in _BY_ROUND},
            "rules": self.rules.to_dict(),
            "seat": str(self.seat),
            "start": self.start and str(self.start),
            "calibration": [tenth._asdict() for tenth in self.calibration],
            "luck_adjusted": self.luck_adjusted and self.luck_adjusted._asdict(),
        }

    def save(self, path: storage.PathLike) -> None:
        storage.write_document(path, "batch", FILE_VERSION, stored_form(self))

    @classmethod
    @recorded
    def load(cls, path: storage.PathLike) -> Batch:
        with storage.loading(path, "batch", FILE_VERSION) as body:
            return cls(**parse_batch(body))

    @property
    def _matchup(self) -> str:
        others = [name for seat, name in enumerate(self.players) if seat != self.seat]
        return f"{self.players[self.seat]} against {', '.join(others)}"

    def report(self, *, calibration: bool = True) -> str:
        rate = format_rate(self.estimate)
        lines = [
            f"{self._matchup}; {self.rules!r}; seed {self.seed}",
            *([f"From {self.start}"] if self.start else []),
            f"{self.seat} won {self.wins:,} of {self.rounds:,} rounds: {rate}",
        ]
        if self.luck_adjusted:
            lines.append(f"Adjusted for luck: {format_rate(self.luck_adjusted)}")
        if self.mean_quoted is not None:
            lines += [
                f"Mean chance quoted at the first move: {self.mean_quoted:.2%}",
                f"{self.limited_searches:,} of {self.searches:,} searches met the limit of "
                f"{self.node_limit:,} states",
            ]
        if calibration and self.mean_gap is not None:
            gap = f"Mean gap between quoted and won: {100 * self.mean_gap:.2f} points"
            lines += [gap, "", calibration_table(self.calibration)]
        return "\n".join(lines)


def stored_form(batch: Batch) -> dict[str, Any]:
    """Return the body of a batch's file."""
    return batch.to_dict() | {name: getattr(batch, name) for name in _BY_ROUND}


@dataclass(frozen=True, repr=False)
class Comparison(TextReport):
    """Two batches on the same seeds. Luck that they share cancels, which narrows the interval."""

    first: Batch
    second: Batch

    def __post_init__(self) -> None:
        if not isinstance(self.second, Batch):
            raise BuckshotError(f"a batch is compared with a batch, unlike {self.second!r}")
        first, second = self.first, self.second
        if (first.rounds, first.seed) != (second.rounds, second.seed):
            raise BuckshotError(
                f"paired batches need the same seed and length, but one has {first.rounds:,} "
                f"rounds of seed {first.seed} and the other {second.rounds:,} of seed {second.seed}"
            )

    @functools.cached_property
    def _pairs(self) -> Counter[tuple[bool, bool]]:
        first, second = self.first._digit, self.second._digit
        winners = zip(self.first.winners, self.second.winners, strict=True)
        return Counter((one == first, other == second) for one, other in winners)

    @property
    def only_first(self) -> int:
        """Rounds that the first won and the second lost."""
        return self._pairs[True, False]

    @property
    def only_second(self) -> int:
        return self._pairs[False, True]

    @property
    def difference(self) -> Estimate:
        """The first win rate minus the second, with its paired 95% interval."""
        return paired_difference(self.only_first, self.only_second, self.first.rounds)

    def to_frame(self) -> DataFrame:
        from pandas import DataFrame

        rows = [self.first.estimate, self.second.estimate, self.difference]
        return DataFrame(rows, index=["first", "second", "difference"])

    def plot(self) -> Figure:
        from buckshot.draw.figures import estimates_figure

        sides = {"First": self.first, "Second": self.second}
        rows = [(f"{name}: {side._matchup}", side.estimate) for name, side in sides.items()]
        return estimates_figure(
            rows, f"Difference: {format_difference(self.difference)}", "Rounds won"
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the first batch's keys, with the second under `versus`."""
        return self.first.to_dict() | {
            "versus": self.second.to_dict(),
            "difference": self.difference.value,
            "difference_interval": list(self.difference.interval),
            "only_first": self.only_first,
            "only_second": self.only_second,
        }

    def report(self) -> str:
        return (
            f"First: {self.first.report(calibration=False)}\n\n"
            f"Second: {self.second.report(calibration=False)}\n\n"
            f"First less second: {format_difference(self.difference)}\n"
            f"Only the first won {self.only_first:,} rounds, and only the second "
            f"{self.only_second:,}"
        )
