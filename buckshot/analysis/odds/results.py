"""The results of `story_odds` and `set_odds`."""

from __future__ import annotations

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from buckshot.analysis.batches.files import CHANCE_SHAPE
from buckshot.analysis.batches.lineups import read_job
from buckshot.analysis.odds.openings import dealer_lineup, round_chance
from buckshot.common import settings, storage
from buckshot.common.errors import RulesError
from buckshot.common.estimates import Estimate
from buckshot.common.formatting import format_rate
from buckshot.common.jobs.options import JobOptions
from buckshot.common.reports import TextReport
from buckshot.common.slices import Slices, run_slices
from buckshot.common.usage import recorded
from buckshot.model.rules import Rules
from buckshot.play.table import Table

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

read_sets = settings.whole(1, 100)
read_pot = settings.whole(1, 10**12)

_FILE_VERSION = 1
_STORED_FIELDS = {
    "rules": Rules.from_dict,
    "fresh": CHANCE_SHAPE,
    "carried": CHANCE_SHAPE,
    "seed": int,
    "rounds": int,
    "fitted": bool,
    "horizon": str,
}
_UNFITTED = "No horizon is fitted to these rules, so these chances are rough (see buckshot fit)."


class CashOut(NamedTuple):
    """The plan of playing this many sets, and then taking the pot."""

    sets: int
    survival: Estimate
    pot: int

    @property
    def expected_pot(self) -> float:
        return self.survival.value * self.pot


@dataclass(frozen=True, repr=False, kw_only=True)
class _Odds(TextReport):
    rules: Rules
    seed: int
    rounds: int
    fitted: bool

    @abstractmethod
    def _chances(self) -> dict[str, Estimate]: ...

    def to_dict(self) -> dict[str, Any]:
        about = {"rules": self.rules.to_dict(), "seed": self.seed, "rounds": self.rounds}
        return about | {"fitted": self.fitted}

    def report(self) -> str:
        lines = [f"{name}: {format_rate(chance)}" for name, chance in self._chances().items()]
        method = f"From the solver's values of {self.rounds:,} openings a round; seed {self.seed}."
        return "\n".join([*lines, method, *([] if self.fitted else [_UNFITTED])])


@dataclass(frozen=True, repr=False, kw_only=True)
class StoryOdds(_Odds):
    """The chance of each stage. Nothing carries between them, so they are independent."""

    stages: tuple[Estimate, ...]

    @property
    def clear(self) -> Estimate:
        """The chance of all three stages without a death."""
        return _product(*self.stages)

    def _chances(self) -> dict[str, Estimate]:
        stages = {f"Stage {number}": stage for number, stage in enumerate(self.stages, start=1)}
        return stages | {"All three": self.clear}

    def to_frame(self) -> DataFrame:
        from pandas import DataFrame

        return DataFrame(list(self._chances().values()), index=list(self._chances()))

    def plot(self) -> Figure:
        from buckshot.draw.figures import estimates_figure

        return estimates_figure(list(self._chances().items()), "Story mode", "Chance of winning")

    def to_dict(self) -> dict[str, Any]:
        stages = [stage._asdict() for stage in self.stages]
        return {"clear": self.clear._asdict(), "stages": stages, **super().to_dict()}


@dataclass(frozen=True, repr=False, kw_only=True)
class SetOdds(_Odds):
    """The chances of Double or Nothing, which is played in sets of three rounds.

    Attributes:
        fresh: The chance of winning a round on a cleared table.
        carried: The same for the round after doubling, with the items that a won round leaves.
        horizon: The identity of the horizon that valued the openings.
        pot: What the first set pays, in dollars.
        sets: How many rows `cash_out` has.
    """

    fresh: Estimate
    carried: Estimate
    horizon: str
    pot: int
    sets: int

    @property
    def first_set(self) -> Estimate:
        return _product(self.fresh, self.fresh, self.fresh)

    @property
    def later_set(self) -> Estimate:
        """The chance of a set after doubling. Above a half, doubling raises the expected pot."""
        return _product(self.carried, self.fresh, self.fresh)

    @property
    def cash_out(self) -> tuple[CashOut, ...]:
        first, later = self.first_set, self.later_set
        return tuple(
            CashOut(doublings + 1, _product(first, *[later] * doublings), self.pot * 2**doublings)
            for doublings in range(self.sets)
        )

    def next_set(self, table: Table, openings: int = 32) -> Estimate:
        """Return the chance of the next set, after doubling with the items left on `table`."""
        return run_slices(next_set_chance(table, self.rules, self.fresh, openings, self.seed))

    def _chances(self) -> dict[str, Estimate]:
        return {
            "A round on a cleared table": self.fresh,
            "The round after doubling": self.carried,
            "The first set": self.first_set,
            "Each later set": self.later_set,
        }

    def to_frame(self) -> DataFrame:
        """Return the cash-out table."""
        from pandas import DataFrame

        rows = [(row.sets, *row.survival, row.pot, row.expected_pot) for row in self.cash_out]
        return DataFrame(rows, columns=["sets", "survival", "low", "high", "pot", "expected_pot"])

    def plot(self) -> Figure:
        from buckshot.draw.rounds import cash_out_figure

        return cash_out_figure(self.cash_out)

    def to_dict(self) -> dict[str, Any]:
        names = ("fresh", "carried", "first_set", "later_set")
        rows = [
            row._asdict() | {"survival": row.survival._asdict(), "expected_pot": row.expected_pot}
            for row in self.cash_out
        ]
        chances = {name: getattr(self, name)._asdict() for name in names}
        return {**chances, "cash_out": rows, "horizon": self.horizon, **super().to_dict()}

    def save(self, path: storage.PathLike) -> None:
        storage.write_document(path, "set-odds", _FILE_VERSION, self.to_dict())

    @classmethod
    @recorded
    def load(cls, path: storage.PathLike) -> SetOdds:
        shape = _STORED_FIELDS | {"cash_out": [{"pot": int}]}
        with storage.loading(path, "set-odds", _FILE_VERSION, shape) as body:
            sets = settings.named("the rows of cash_out", read_sets, len(body["cash_out"]))
            pot = settings.named("pot", read_pot, body["cash_out"][0]["pot"])
        return cls(pot=pot, sets=sets, **{name: body[name] for name in _STORED_FIELDS})

    def report(self) -> str:
        rows = [
            f"{row.sets:>4} {row.survival.value:>9.1%} {row.pot:>14,} {row.expected_pot:>14,.0f}"
            for row in self.cash_out
        ]
        heading = f"Sets  Survived {'Pot, $':>14} {'Expected, $':>14}"
        return "\n".join([super().report(), "", heading, *rows])


def next_set_chance(
    table: Table, rules: Rules, fresh: Estimate, openings: int, seed: int
) -> Slices[Estimate]:
    """Compute `SetOdds.next_set`. `fresh` is the chance of a round on a cleared table."""
    if not isinstance(table, Table) or not table.is_over:
        raise RulesError(f"next_set needs the table of a finished round, not {table!r}")
    lineup, (openings, seed) = dealer_lineup(rules), read_job(openings, seed)
    carried = yield from round_chance(lineup, openings, seed, JobOptions(), table.carry(items=True))
    return _product(carried, fresh, fresh)


def _product(*chances: Estimate) -> Estimate:
    """Multiply independent chances, and the bounds of their intervals, which is conservative."""
    return Estimate(*(math.prod(column) for column in zip(*chances, strict=True)))
