"""Chances above the round: clearing story mode, and surviving sets of Double or Nothing.

A round's chance is the mean of the solver's values for sampled openings. That is far steadier than
counting wins, and as true as the horizon. The samples stay on disk, so asking again is instant.
"""

from __future__ import annotations

import dataclasses
import functools
import math
from abc import abstractmethod
from concurrent.futures import Executor
from dataclasses import dataclass
from importlib import resources
from typing import TYPE_CHECKING, Any, NamedTuple

from buckshot.analysis.batches.lineups import Lineup, line_up, read_job
from buckshot.common import settings, shapes, storage
from buckshot.common.errors import BuckshotError, FileFormatError, RulesError
from buckshot.common.estimates import Estimate, Moments
from buckshot.common.jobs.checkpoints import Checkpoint
from buckshot.common.jobs.chunks import run_chunks, spans, stop_if_cancelled
from buckshot.common.jobs.progress import Progress
from buckshot.common.reports import Report, share
from buckshot.common.usage import recorded
from buckshot.knowledge.starts import starts_of
from buckshot.model.limits import PLAYER_LIMITS, Limits
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.rules import Rules, read_rules
from buckshot.play.runs import STAGES, Carry
from buckshot.play.table import Table
from buckshot.solver.horizon_store import was_fitted_to
from buckshot.solver.passes import deepest_pass
from buckshot.solver.search import Search

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from pandas import DataFrame
    from plotly.graph_objects import Figure

ROUNDS = 400
FULL_POT = 70_000

_FILE_VERSION = 1
_SET_ODDS_SHAPE = {
    "rules": dict,
    "fresh": shapes.ESTIMATE,
    "carried": shapes.ESTIMATE,
    "cash_out": [{"pot": int}],
    "seed": int,
    "rounds": int,
    "fitted": bool,
    "horizon": str,
}
_CHUNK_ROUNDS = 8
# Rounds are played only for the items that they leave, so their searches can be short.
_PLAYING_NODE_LIMIT = 300_000
_UNFITTED = "No horizon is fitted to these rules, so these chances are rough (see buckshot fit)."

_read_sets = settings.whole(1, 100)
_read_pot = settings.whole(1, 10**12)


class CashOut(NamedTuple):
    """The plan of playing this many sets, and then taking the pot."""

    sets: int
    survival: Estimate
    pot: int

    @property
    def expected_pot(self) -> float:
        return self.survival.value * self.pot


@dataclass(frozen=True, repr=False, kw_only=True)
class _Odds(Report):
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
        lines = [f"{name}: {share(chance)}" for name, chance in self._chances().items()]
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
    """Double or Nothing, in sets of three rounds.

    Attributes:
        fresh: The chance of a round on a cleared table.
        carried: That of the round after doubling, with the items that a won round leaves.
        horizon: The identity of the horizon behind them.
        pot: What the first set pays.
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
        """Doubling raises the expected pot when this is above a half."""
        return _product(self.carried, self.fresh, self.fresh)

    @property
    def cash_out(self) -> tuple[CashOut, ...]:
        return tuple(
            CashOut(
                more + 1, _product(self.first_set, *[self.later_set] * more), self.pot * 2**more
            )
            for more in range(self.sets)
        )

    def next_set(self, table: Table, openings: int = 32) -> Estimate:
        """The chance of the next set, on doubling with the items left on this finished table."""
        if not isinstance(table, Table) or not table.is_over:
            raise RulesError(f"next_set needs the table of a finished round, not {table!r}")
        lineup, carry = _lineup(self.rules), table.carry(items=True)
        work = functools.partial(_opening_values, lineup, self.seed, carry)
        chunks = run_chunks(work, spans(read_job(openings, self.seed)[0], _CHUNK_ROUNDS))
        return _product(_mean_chance(chunks), self.fresh, self.fresh)

    def _chances(self) -> dict[str, Estimate]:
        return {
            "A round on a cleared table": self.fresh,
            "The round after doubling": self.carried,
            "The first set": self.first_set,
            "Each later set": self.later_set,
        }

    def to_frame(self) -> DataFrame:
        """The cash-out table."""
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
        body = storage.read_document(path, "set-odds", _FILE_VERSION).body
        try:
            shapes.check(body, _SET_ODDS_SHAPE)
            sets = settings.named("the rows of cash_out", _read_sets, len(body["cash_out"]))
            return cls(
                rules=Rules.from_dict(body["rules"]),
                fresh=settings.named("fresh", _read_chance, body["fresh"]),
                carried=settings.named("carried", _read_chance, body["carried"]),
                pot=settings.named("pot", _read_pot, body["cash_out"][0]["pot"]),
                sets=sets,
                **{name: body[name] for name in ("seed", "rounds", "fitted", "horizon")},
            )
        except BuckshotError as error:
            raise FileFormatError(f"{path} is damaged: {error}") from None

    def report(self) -> str:
        rows = [
            f"{row.sets:>4} {row.survival.value:>9.1%} {row.pot:>14,} {row.expected_pot:>14,.0f}"
            for row in self.cash_out
        ]
        heading = f"Sets  Survived {'Pot':>14} {'Expected pot':>14}"
        return "\n".join([super().report(), "", heading, *rows])


@recorded
def story_odds(
    rules: Rules | None = None,
    *,
    rounds: int = ROUNDS,
    seed: int = 0,
    memory: int = PLAYER_LIMITS.memory,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = "Valuing openings",
    resume: bool = True,
) -> StoryOdds:
    """The chance of clearing story mode. What `rules` changes applies to all three stages."""
    rules = Rules.game(STAGES[0]) if rules is None else read_rules(rules)
    rounds, seed = read_job(rounds, seed)
    by_stage = (Rules.from_dict(rules.to_dict() | {"mode": stage}) for stage in STAGES)
    lineups = [_lineup(each, memory) for each in by_stage]
    stages = []
    for lineup in lineups:
        work = functools.partial(_opening_values, lineup, seed, None)
        stages.append(_mean_chance(_sample(work, rounds, threads, executor, progress, resume)))
    fitted = all(map(_is_fitted, lineups))
    return StoryOdds(rules=rules, seed=seed, rounds=rounds, fitted=fitted, stages=tuple(stages))


@recorded
def set_odds(
    rules: Rules | None = None,
    *,
    pot: int = FULL_POT,
    sets: int = 10,
    rounds: int = ROUNDS,
    seed: int = 0,
    memory: int = PLAYER_LIMITS.memory,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = "Valuing openings",
    resume: bool = True,
) -> SetOdds:
    """The chances of Double or Nothing's sets, and the cash-out table for a first `pot`."""
    lineup, (rounds, seed) = _lineup(read_rules(rules), memory), read_job(rounds, seed)
    pot = settings.named("pot", _read_pot, pot)
    sets = settings.named("sets", _read_sets, sets)
    if resume and (shipped := _shipped(lineup, rounds, seed)):
        return dataclasses.replace(shipped, pot=pot, sets=sets)
    fresh = carried = Moments()
    work = functools.partial(_doubling_values, lineup, seed)
    for first_rounds, next_rounds in _sample(work, rounds, threads, executor, progress, resume):
        fresh, carried = fresh + Moments.of(first_rounds), carried + Moments.of(next_rounds)
    if not carried.count:
        raise RulesError(f"none of {rounds:,} rounds was won, so there is nothing to double with")
    return SetOdds(
        rules=lineup.rules,
        seed=seed,
        rounds=rounds,
        fitted=_is_fitted(lineup),
        fresh=fresh.estimate().as_chance(),
        carried=carried.estimate().as_chance(),
        horizon=lineup.horizon.identity,
        pot=pot,
        sets=sets,
    )


def _shipped(lineup: Lineup, rounds: int, seed: int) -> SetOdds | None:
    """The package's stored answer, if it is the answer to this very request."""
    with resources.as_file(resources.files("buckshot.data") / "odds" / "don.json") as path:
        odds = SetOdds.load(path) if path.exists() else None
    asked = (lineup.rules, lineup.horizon.identity, rounds, seed)
    return odds if odds and (odds.rules, odds.horizon, odds.rounds, odds.seed) == asked else None


def _lineup(rules: Rules, memory: int = PLAYER_LIMITS.memory) -> Lineup:
    return line_up(
        rules, opponent=SCRIPTED_DEALER, reloads=0, node_limit=_PLAYING_NODE_LIMIT, memory=memory
    )


def _is_fitted(lineup: Lineup) -> bool:
    rules = lineup.rules
    if not rules.deals_items:
        return rules.horizon == "fitted"
    return was_fitted_to(lineup.horizon, rules, lineup.opponent, len(lineup.players))


def _sample(
    work: Callable[[range], Any],
    rounds: int,
    threads: int | None,
    executor: Executor | None,
    progress: Progress,
    resume: bool,
) -> Iterable[Any]:
    return run_chunks(
        work,
        spans(rounds, _CHUNK_ROUNDS),
        threads=threads,
        executor=executor,
        progress=progress,
        checkpoint=Checkpoint(keep=True) if resume else None,
    )


def _opening_values(lineup: Lineup, seed: int, carry: Carry | None, numbers: range) -> list[float]:
    return [_value(lineup, lineup.table((seed, number), carry)) for number in numbers]


def _doubling_values(lineup: Lineup, seed: int, numbers: range) -> tuple[list[float], list[float]]:
    """The values of fresh openings, and of the opening that follows each one that is won."""
    fresh, carried = [], []
    for number in numbers:
        table = lineup.table((seed, number))
        fresh.append(_value(lineup, table))
        if lineup.finish(table).winner is lineup.seat:
            carried.append(_value(lineup, lineup.table((seed, number, 1), table.carry(items=True))))
    return fresh, carried


def _value(lineup: Lineup, table: Table) -> float:
    stop_if_cancelled()
    request = table.request(lineup.seat, 0)
    starts = starts_of(request)
    limits = Limits(PLAYER_LIMITS.node_limit, lineup.limits.memory)
    with Search(request, limits, lineup.horizon) as search:
        return deepest_pass(search, lambda: search.value(starts)).result


def _mean_chance(chunks: Iterable[list[float]]) -> Estimate:
    return sum(map(Moments.of, chunks), Moments()).estimate().as_chance()


def _product(*chances: Estimate) -> Estimate:
    """Multiplying the ends too errs on the wide side."""
    return Estimate(*(math.prod(column) for column in zip(*chances, strict=True)))


def _read_chance(stored: dict[str, float]) -> Estimate:
    return Estimate(*(settings.chance(stored[name]) for name in Estimate._fields))
