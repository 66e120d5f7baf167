"""Adapts the solver to a variant of the rules, by fitting a horizon to it."""

from __future__ import annotations

import dataclasses

from buckshot.analysis.batches.lineups import Lineup
from buckshot.analysis.fitting.iteration import QUICK
from buckshot.analysis.fitting.running import fit
from buckshot.analysis.sensitivity.trials import solver_of
from buckshot.common.jobs.options import JobOptions
from buckshot.play.players import SolverPlayer
from buckshot.solver.horizon import Horizon
from buckshot.solver.horizon_store import uses_fit


def values_own_reloads(lineup: Lineup) -> bool:
    """Whether the solver has a horizon fitted to these rules, or searches through a reload."""
    if _uses_fit(lineup):
        return lineup.has_own_fit
    given = solver_of(lineup).reloads
    reloads = lineup.rules.default_reloads if given is None else given
    return lineup.rules.horizon == "fitted" or reloads > 0


def wants_fit(lineup: Lineup, refit: bool | None) -> bool:
    """Whether to fit a horizon, given the argument `refit` of `sensitivity`."""
    if refit is not None or not _uses_fit(lineup):
        return bool(refit) and _uses_fit(lineup)
    fitted_to = lineup.horizon.rules
    # One fit serves any starting charges, but only roughly past those that it has seen.
    return not (
        fitted_to and lineup.has_own_fit and lineup.rules.charges[1] <= fitted_to.charges[1]
    )


def quick_fit(lineup: Lineup, seed: int, job: JobOptions) -> Horizon:
    """Fit a horizon. Every variant uses the same seed, so that fits differ only by rule."""
    return fit(
        lineup.rules,
        opponent=lineup.opponent,
        seats=len(lineup.players),
        quick=True,
        seed=seed,
        node_limit=min(lineup.limits.node_limit, QUICK.node_limit),
        keep=False,
        executor=job.executor,
        threads=job.threads,
        progress=job.progress,
    )


def with_horizon(lineup: Lineup, horizon: Horizon | None) -> Lineup:
    """Give a horizon, if there is one, to every solver at the table."""
    if horizon is None:
        return lineup
    players = tuple(
        dataclasses.replace(each, horizon=horizon) if isinstance(each, SolverPlayer) else each
        for each in lineup.players
    )
    return dataclasses.replace(lineup, players=players, horizon=horizon)


def _uses_fit(lineup: Lineup) -> bool:
    return uses_fit(lineup.rules, lineup.opponent, len(lineup.players))
