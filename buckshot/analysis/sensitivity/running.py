"""What a rule is worth: change it, and measure the win chance and the best move again."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from buckshot.analysis.batches.lineups import Lineup, line_up, read_job
from buckshot.analysis.fitting.iteration import fit
from buckshot.analysis.sensitivity.results import Effect, Sensitivity, label_of
from buckshot.analysis.sensitivity.trials import played, searched
from buckshot.common import settings
from buckshot.common.errors import BuckshotError, PositionError, RulesError
from buckshot.common.jobs.checkpoints import Checkpoint
from buckshot.common.jobs.progress import Progress
from buckshot.common.usage import recorded
from buckshot.knowledge.request import choose_opponent
from buckshot.model.limits import PLAYER_LIMITS
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_rules
from buckshot.model.seats import Seat
from buckshot.play.players import SolverPlayer
from buckshot.solver.horizon import Horizon
from buckshot.solver.horizon_store import was_fitted_to

Positions = Position | str | Iterable[Position | str] | None

_read_method = settings.choice("auto", "play", "search")


@recorded
def sensitivity(
    changes: Mapping[str, Any],
    rules: Rules | None = None,
    *,
    positions: Positions = None,
    rounds: int = 1000,
    seed: int = 0,
    grid: bool = False,
    method: str = "auto",
    refit: bool = False,
    opponent: str | None = None,
    seats: int | None = None,
    seat: Seat | str = "p1",
    reloads: int | None = None,
    node_limit: int = PLAYER_LIMITS.node_limit,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = "Pricing rules",
    resume: bool = True,
) -> Sensitivity:
    """Price changes to `rules` by what they do to one seat's win chance and best move.

    Args:
        changes: For each setting, a list of values to try, or one value.
        positions: Where to measure. By default, over whole rounds from fresh deals.
        rounds: How many to play under each variant, from each position if there are any.
        grid: Try every combination of the values, not one change at a time.
        method: "play" plays rounds out on paired seeds. "search" values the positions, and is
            refused unless every variant can value a reload under its own rules. "auto" searches
            where it can, and plays otherwise.
        refit: First give `rules` and each variant a quick fit of its own, which is not kept.
        opponent: "dealer" or "solver". The other arguments are as for `batch`.
    """
    rules, starts, seat = read_rules(rules), _read_positions(positions), Seat.parse(seat)
    rounds, seed = read_job(rounds, seed)
    method = settings.named("method", _read_method, method)
    variants = [{}, *_variants(changes, rules, grid)]
    if seats is None:
        seats = len(starts[0].seats) if starts else 2
    opponent = choose_opponent(rules, seats, seat, opponent)
    if method == "search" and not starts:
        raise PositionError('method="search" needs positions to search')

    seated = functools.partial(
        line_up, opponent=opponent, seats=seats, seat=seat, reloads=reloads, node_limit=node_limit
    )

    def lineups_of(changed: Mapping[str, Any], horizon: Horizon | None = None) -> list[Lineup]:
        try:
            varied = rules.replace(**changed)
            return [seated(varied, start=start, horizon=horizon) for start in starts or [None]]
        except BuckshotError as error:
            if not changed:
                raise
            raise type(error)(*(f"{label_of(changed)}: {why}" for why in error.faults)) from None

    lineups = [lineups_of(changed) for changed in variants]
    job: dict[str, Any] = {"threads": threads, "executor": executor, "progress": progress}
    if refit:
        horizons = [_refitted(first, seed, job) for first, *_ in lineups]
        lineups = list(map(lineups_of, variants, horizons))
    sighted = [_values_its_own_reloads(first) for first, *_ in lineups]
    if method == "search" and not all(sighted):
        unfitted = lineups[sighted.index(False)][0].rules
        raise RulesError(
            f"a search cannot tell what a reload is worth under {unfitted!r}. "
            'Use method="play", refit=True, or the classic rules with reloads of 1 or more'
        )

    searches = method != "play" and bool(starts) and all(sighted)
    job["checkpoint"] = Checkpoint() if resume else None
    by_variant = searched(lineups, job) if searches else played(lineups, rounds, seed, job)
    base_values = tuple(trial.value for trial in by_variant[0])
    effects = [
        Effect(
            changes=changed,
            played=not searches,
            values=tuple(trial.value for trial in trials),
            base_values=base_values,
            moved=tuple(trial.moved for trial in trials),
            own_horizon=own_horizon,
        )
        for changed, trials, own_horizon in zip(variants, by_variant, sighted, strict=True)
    ]
    return Sensitivity(
        rules=rules,
        method="search" if searches else "play",
        refitted=bool(refit) and any(_wants_fit(first) for first, *_ in lineups),
        positions=starts,
        seed=seed,
        opponent=opponent,
        seats=len(lineups[0][0].players),
        seat=seat,
        reloads=reloads,
        node_limit=lineups[0][0].limits.node_limit,
        limited=sum(trial.limited for trials in by_variant for trial in trials),
        effects=tuple(effects[1:]),
    )


def _read_positions(positions: Positions) -> tuple[Position, ...]:
    if positions is None:
        return ()
    if isinstance(positions, str) or not isinstance(positions, Iterable):
        return (Position.parse(positions),)
    if starts := tuple(map(Position.parse, positions)):
        return starts
    raise PositionError("there are no positions; leave them out to play whole rounds")


def _variants(changes: Mapping[str, Any], rules: Rules, grid: bool) -> list[dict[str, Any]]:
    if not isinstance(changes, Mapping) or not changes:
        raise RulesError(
            f'changes are settings with values to try, like {{"saw_damage": [1, 3]}}, '
            f"not {changes!r}"
        )
    axes = [_values_to_try(name, values, rules) for name, values in changes.items()]
    combinations = itertools.product(*axes) if grid else ([pair] for axis in axes for pair in axis)
    return list(map(dict, combinations))


def _values_to_try(name: str, values: Any, rules: Rules) -> Sequence[tuple[str, Any]]:
    """Each distinct value once, in a form that JSON can hold."""
    Rules.about(str(name))
    values = values.tolist() if hasattr(values, "tolist") else values
    listed = values if isinstance(values, list | range) else [values]
    if not listed:
        raise RulesError(f"{name}: there are no values to try")
    distinct = dict.fromkeys(rules.replace(**{name: value}) for value in listed)
    return [(name, _plain(getattr(varied, name))) for varied in distinct]


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return getattr(value, "token", value)


def _wants_fit(lineup: Lineup) -> bool:
    rules = lineup.rules.for_seats(len(lineup.players))
    return rules.horizon == "fitted" and rules.deals_items


def _refitted(lineup: Lineup, seed: int, job: Mapping[str, Any]) -> Horizon | None:
    """The unchanged rules are refitted too, on the same seed, so that fits differ by rule alone."""
    if not _wants_fit(lineup):
        return None
    table: dict[str, Any] = {"opponent": lineup.opponent, "seats": len(lineup.players)}
    return fit(lineup.rules, quick=True, seed=seed, keep=False, **table, **job)


def _values_its_own_reloads(lineup: Lineup) -> bool:
    """By a horizon fitted to these very rules, or by looking through them."""
    if _wants_fit(lineup):
        return was_fitted_to(lineup.horizon, lineup.rules, lineup.opponent, len(lineup.players))
    solver = lineup.players[lineup.seat]
    assert isinstance(solver, SolverPlayer)
    reloads = lineup.rules.default_reloads if solver.reloads is None else solver.reloads
    return lineup.rules.horizon == "fitted" or reloads > 0
