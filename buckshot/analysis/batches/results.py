"""What a batch found, its file, and the comparison of two."""

from __future__ import annotations

import dataclasses
import functools
import re
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from buckshot.analysis.batches.calibration import Tenth
from buckshot.common import shapes, storage
from buckshot.common.errors import BuckshotError, FileFormatError
from buckshot.common.estimates import Estimate, Interval, paired_difference, wilson
from buckshot.common.reports import Report, points, share
from buckshot.common.usage import recorded
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

_FILE_VERSION = 1
_TENTH_SHAPE = {
    **dict.fromkeys(("low", "high", "quoted", "won"), float),
    **dict.fromkeys(("decisions", "rounds"), int),
    "error": (float, None),
}
_SHAPE = {
    **dict.fromkeys(("rounds", "wins", "seed", "node_limit", "searches", "limited_searches"), int),
    **dict.fromkeys(("horizon", "start", "command"), (str, None)),
    "rules": dict,
    "players": [str],
    "seat": str,
    "reloads": (int, None),
    "winners": str,
    "mean_quoted": (float, None),
    "calibration": [_TENTH_SHAPE],
    "luck_adjusted": (shapes.ESTIMATE, None),
}


@dataclass(frozen=True, repr=False, kw_only=True)
class Batch(Report):
    """Seeded rounds and how they ended. Wins and quotes are those of `seat`.

    Attributes:
        players: Who sat in each seat.
        horizon: The identity of the solver's horizon.
        command: The command line that made this, if one did.
        winners: A digit a round: the number of the seat that won it.
        mean_quoted: The mean chance quoted at the first move. None if the player quotes none.
        searches: How many chances were quoted. `limited_searches` of them met the node limit.
        calibration: Every quote against its round's result, by tenth of the range.
        luck_adjusted: The win rate with the luck of shells and coins taken out, if asked for.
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
        return wilson(self.wins, self.rounds)

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.win_rate, *self.interval)

    @property
    def _digit(self) -> str:
        return str(self.seat + 1)

    @recorded
    def compare(self, other: Batch) -> Comparison:
        """This batch less another of the same seed and length, round by round."""
        return Comparison(self, other)

    def to_frame(self) -> DataFrame:
        """One row a round: its number, the seat that won it, and whether that was `seat`."""
        from pandas import DataFrame

        winners = [f"p{digit}" for digit in self.winners]
        won = [digit == self._digit for digit in self.winners]
        return DataFrame({"round": range(self.rounds), "winner": winners, "won": won})

    def calibration_frame(self) -> DataFrame:
        from pandas import DataFrame

        return DataFrame(self.calibration, columns=Tenth._fields)

    def plot(self) -> Figure:
        """The calibration chart, or the win rate for a player that quotes no chances."""
        from buckshot.draw.figures import estimates_figure
        from buckshot.draw.rounds import calibration_figure

        title = f"{self._lineup}, {self.rounds:,} rounds"
        if self.calibration:
            return calibration_figure(self.calibration, title)
        return estimates_figure([(str(self.seat), self.estimate)], title, "Rounds won")

    def to_dict(self) -> dict[str, Any]:
        """Everything but `winners`, in forms that JSON can hold."""
        plain = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        del plain["winners"]
        return {
            "rounds": self.rounds,
            "wins": self.wins,
            "interval": list(self.interval),
            **plain,
            "rules": self.rules.to_dict(),
            "seat": str(self.seat),
            "start": self.start and str(self.start),
            "calibration": [tenth._asdict() for tenth in self.calibration],
            "luck_adjusted": self.luck_adjusted and self.luck_adjusted._asdict(),
        }

    def save(self, path: storage.PathLike) -> None:
        body = self.to_dict() | {"winners": self.winners}
        storage.write_document(path, "batch", _FILE_VERSION, body)

    @classmethod
    @recorded
    def load(cls, path: storage.PathLike) -> Batch:
        body = storage.read_document(path, "batch", _FILE_VERSION).body
        try:
            return cls._from_dict(body)
        except ValueError as error:
            raise FileFormatError(f"{path} is damaged: {error}") from None

    @classmethod
    def _from_dict(cls, body: dict[str, Any]) -> Batch:
        shapes.check(body, _SHAPE)
        adjusted, tenths = body["luck_adjusted"], body["calibration"]
        values = {field.name: body[field.name] for field in dataclasses.fields(cls)}
        values |= {
            "rules": Rules.from_dict(body["rules"]),
            "players": tuple(body["players"]),
            "seat": Seat.parse(body["seat"]),
            "start": body["start"] and Position.parse(body["start"]),
            "calibration": tuple(Tenth(*map(tenth.get, Tenth._fields)) for tenth in tenths),
            "luck_adjusted": adjusted and Estimate(*map(adjusted.get, Estimate._fields)),
        }
        result = cls(**values)
        counts_agree = (result.rounds, result.wins) == (body["rounds"], body["wins"])
        if not (re.fullmatch("[1-4]+", result.winners) and counts_agree):
            raise ValueError("its winners do not agree with its rounds and wins")
        if result.seat >= len(result.players):
            raise ValueError(f"its players do not include {result.seat}")
        return result

    @property
    def _lineup(self) -> str:
        others = [name for seat, name in enumerate(self.players) if seat != self.seat]
        return f"{self.players[self.seat]} against {', '.join(others)}"

    def report(self, *, calibration: bool = True) -> str:
        lines = [
            f"{self._lineup}; {self.rules!r}; seed {self.seed}",
            *([f"From {self.start}"] if self.start else []),
            f"{self.seat} won {self.wins:,} of {self.rounds:,} rounds: {share(self.estimate)}",
        ]
        if self.luck_adjusted:
            lines.append(f"Adjusted for luck: {share(self.luck_adjusted)}")
        if self.mean_quoted is not None:
            lines += [
                f"Mean chance quoted at the first move: {self.mean_quoted:.2%}",
                f"{self.limited_searches:,} of {self.searches:,} searches met the limit of "
                f"{self.node_limit:,} states",
            ]
        if calibration and self.calibration:
            lines += ["", "  Tenth  Decisions  Rounds  Quoted     Won  Standard error"]
            lines += map(_tenth_line, self.calibration)
        return "\n".join(lines)


@dataclass(frozen=True, repr=False)
class Comparison(Report):
    """Two batches on the same seeds. Luck that they share cancels, which narrows the interval."""

    first: Batch
    second: Batch

    def __post_init__(self) -> None:
        if not isinstance(self.second, Batch):
            raise BuckshotError(f"a batch is compared with a batch, unlike {self.second!r}")
        check_pairing(self.first.rounds, self.first.seed, self.second)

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
        """The first win rate less the second, with its paired 95% interval."""
        return paired_difference(self.only_first, self.only_second, self.first.rounds)

    def to_frame(self) -> DataFrame:
        from pandas import DataFrame

        rows = [self.first.estimate, self.second.estimate, self.difference]
        return DataFrame(rows, index=["first", "second", "difference"])

    def plot(self) -> Figure:
        from buckshot.draw.figures import estimates_figure

        sides = {"First": self.first, "Second": self.second}
        rows = [(f"{name}: {side._lineup}", side.estimate) for name, side in sides.items()]
        return estimates_figure(rows, f"Difference: {points(self.difference)}", "Rounds won")

    def to_dict(self) -> dict[str, Any]:
        """The first batch's keys, with the second under `versus`."""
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
            f"First less second: {points(self.difference)}\n"
            f"Only the first won {self.only_first:,} rounds, and only the second "
            f"{self.only_second:,}"
        )


def check_pairing(rounds: int, seed: int, other: Batch) -> None:
    if (rounds, seed) != (other.rounds, other.seed):
        raise BuckshotError(
            f"paired batches need the same seed and length, but one has {rounds:,} rounds of "
            f"seed {seed} and the other {other.rounds:,} of seed {other.seed}"
        )


def _tenth_line(tenth: Tenth) -> str:
    span = f"{100 * tenth.low:.0f}-{tenth.high:.0%}"
    error = "-" if tenth.error is None else f"{tenth.error:.1%}"
    counts = f"{tenth.decisions:>10,} {tenth.rounds:>7,}"
    return f"{span:>7} {counts} {tenth.quoted:>7.1%} {tenth.won:>7.1%} {error:>15}"
