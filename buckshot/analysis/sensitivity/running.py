"""`sensitivity`: measures how changes of rules affect the win chance and the best move."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from typing import Any

from buckshot.analysis.batches.lineups import Lineup, line_up, read_job
from buckshot.analysis.sensitivity.adapting import (
    quick_fit,
    values_own_reloads,
    wants_fit,
    with_horizon,
)
from buckshot.analysis.sensitivity.results import Effect, Sensitivity
from buckshot.analysis.sensitivity.trials import play_trials, search_trials
from buckshot.analysis.sensitivity.variants import label_of, list_variants
from buckshot.common import settings
from buckshot.common.errors import BuckshotError, PositionError, RulesError
from buckshot.common.jobs.options import JobOptions, Resume
from buckshot.common.jobs.progress import Progress
from buckshot.common.usage import recorded
from buckshot.knowledge.request import choose_opponent
from buckshot.model.limits import PLAYER_LIMITS
from buckshot.model.opponents import OPPONENT_NAMES, SCRIPTED_DEALER
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_rules
from buckshot.model.seats import Seat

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
    refit: bool | None = None,
    opponent: str | None = None,
    seats: int | None = None,
    seat: Seat | str = "p1",
    reloads: int | None = None,
    node_limit: int = PLAYER_LIMITS.node_limit,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = "Pricing rules",
    resume: Resume = True,
) -> Sensitivity:
    """Measure how changes to `rules` affect one seat's win chance and best move.

    Args:
        changes: For each setting, a list of values to try, or one value.
        positions: Where to measure. By default, over whole rounds from fresh deals.
        rounds: How many to play under each variant, from each position if there are any.
        grid: Try every combination of the values, not one change at a time.
        method: "play" plays rounds out on paired seeds. "search" values the positions, and is
            refused unless every variant can value a reload under its own rules. "auto" searches
            where it can, and plays otherwise.
        refit: By default, any rules that lack a horizon of their own first get a quick fit, which
            is not kept. True gives one to all, and False leaves the solver unadapted.
        opponent: "dealer", "rivals" or "minimiser". The other arguments are as for `batch`.
    """
    rules, starts, seat = read_rules(rules), _read_positions(positions), Seat.parse(seat)
    rounds, seed = read_job(rounds, seed)
    method = settings.named("method", _read_method, method)
    variants = [{}, *list_variants(changes, rules, grid)]
    if seats is None:
        seats = len(starts[0].seats) if starts else 2
    opponent = choose_opponent(rules, seats, seat, opponent)
    if method == "search" and not starts:
        raise PositionError('method="search" needs positions to search')

    # Against the dealer there is one solver. Otherwise every seat has the model that was asked for.
    player = "solver" if opponent == SCRIPTED_DEALER else OPPONENT_NAMES[opponent]
    table: dict[str, Any] = {"opponent": OPPONENT_NAMES[opponent], "seats": seats, "seat": seat}
    make_lineup = functools.partial(
        line_up, player=player, reloads=reloads, node_limit=node_limit, **table
    )

    def lineups_of(changed: Mapping[str, Any]) -> list[Lineup]:
        try:
            varied = rules.replace(**changed)
            return [make_lineup(rules=varied, start=start) for start in starts or [None]]
        except BuckshotError as error:
            if not changed:
                raise
            raise type(error)(*(f"{label_of(changed)}: {why}" for why in error.faults)) from None

    lineups = [lineups_of(changed) for changed in variants]
    job = JobOptions(threads, executor, progress, resume)
    # A search cannot show the error of a quick fit, so "auto" does not rest on one unasked.
    may_search = refit or method == "search" or all(values_own_reloads(each[0]) for each in lineups)
    unfitted = {each[0].rules: each[0] for each in lineups if wants_fit(each[0], refit)}
    fits = {varied: quick_fit(lineup, seed, job) for varied, lineup in unfitted.items()}
    lineups = [[with_horizon(each, fits.get(each.rules)) for each in row] for row in lineups]
    own_horizons = [values_own_reloads(first) for first, *_ in lineups]
    if method == "search" and not all(own_horizons):
        lacking = lineups[own_horizons.index(False)][0].rules
        raise RulesError(
            f"a search cannot tell what a reload is worth under {lacking!r}. "
            'Use method="play", refit=True, or the classic rules with reloads of 1 or more'
        )

    searches = method != "play" and bool(starts) and may_search and all(own_horizons)
    by_variant = (
        search_trials(lineups, job) if searches else play_trials(lineups, rounds, seed, job)
    )
    base_values = tuple(trial.value for trial in by_variant[0])
    lucks = [() if searches else tuple(trial.luck for trial in trials) for trials in by_variant]
    effects = [
        Effect(
            changes=changed,
            played=not searches,
            values=tuple(trial.value for trial in trials),
            base_values=base_values,
            moved=tuple(trial.moved for trial in trials),
            own_horizon=own_horizon,
            luck=luck,
            base_luck=lucks[0],
        )
        for changed, trials, own_horizon, luck in zip(
            variants, by_variant, own_horizons, lucks, strict=True
        )
    ]
    return Sensitivity(
        rules=rules,
        method="search" if searches else "play",
        refitted=bool(fits),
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
