"""Fits the horizon of the dealer or the minimiser, by fitted value iteration."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from buckshot.analysis.fitting.regression import Sample, predictions, regress
from buckshot.analysis.fitting.samples import Sampler
from buckshot.common.jobs.checkpoints import Checkpoint
from buckshot.common.jobs.chunks import chunks_in_slices, spans
from buckshot.common.jobs.options import JobOptions
from buckshot.common.jobs.progress import reporting
from buckshot.common.slices import Slices
from buckshot.engine.packing import engine_charges
from buckshot.model.limits import ADVICE_LIMITS, Limits
from buckshot.model.rules import Rules
from buckshot.solver.horizon import CHARGE_SHARE, FitPass, Horizon, Weights
from buckshot.solver.horizon_store import nearest_shipped
from buckshot.solver.kernels.horizon import LEVELS


class Plan(NamedTuple):
    """How a fit is made."""

    samples: int
    node_limit: int
    shares: tuple[float, ...]  # each pass's share of the samples
    shrinkage: float  # how strongly the weights are pulled towards their starting values
    adjusts_shipped: bool = False  # whether it starts from the nearest shipped fit
    memory: int = ADVICE_LIMITS.memory


# Small passes carry values back through the reloads cheaply; the last two are fitted together.
FULL = Plan(30_000, 500_000, (0.02, 0.02, 0.02, 0.03, 0.03, 0.08, 0.4, 0.4), shrinkage=1.0)
QUICK = Plan(4_000, 100_000, (0.1, 0.15, 0.35, 0.4), shrinkage=3.0, adjusts_shipped=True)
_CHUNK = 25
# Batches use shorter tuples as seeds, so a fit is never trained on the rounds that test it.
_FIT_STREAM = (0, 0)


def iterate(
    rules: Rules,
    opponent: str,
    seats: int,
    plan: Plan,
    job: JobOptions,
    seed: int,
    checkpoint: Checkpoint,
) -> Slices[Horizon]:
    """Fit a horizon, and keep each finished chunk of samples in `checkpoint`."""
    limits = Limits(plan.node_limit, plan.memory)
    start = nearest_shipped(rules, opponent, seats) if plan.adjusts_shipped else CHARGE_SHARE
    played = _with_all_charges(rules, seats)
    horizon = Horizon(start.weights, rules, opponent, seats, _most_charges(played, seats), seed)
    shrinkage = plan.shrinkage if start.is_fitted else FULL.shrinkage
    passes = [spans(round(plan.samples * share), _CHUNK) for share in plan.shares]
    gathered: list[list[Sample]] = []
    with reporting(job.progress, sum(map(len, passes))) as advance:
        job = dataclasses.replace(job, progress=lambda *_: advance(resumed=False), resume=True)
        for number, chunks in enumerate(passes):
            pass_seed = (*_FIT_STREAM, seed, number)
            sampler = Sampler(played, opponent, seats, horizon, limits, pass_seed)
            found = yield from chunks_in_slices(sampler, chunks, job, checkpoint)
            gathered.append([Sample(*sample) for chunk in found for sample in chunk])
            pooled = gathered[-1] + (gathered[-2] if len(gathered) == len(passes) else [])
            weights = yield from regress(pooled, start.weights, shrinkage, opponent)
            history = (*horizon.passes, _pass_statistics(horizon.weights, weights, gathered[-1]))
            horizon = dataclasses.replace(horizon, weights=weights, passes=history)
    return horizon


def _with_all_charges(rules: Rules, seats: int) -> Rules:
    """Widen the starting charges to include the mode's usual ones, since one fit serves all."""
    usual = Rules.from_dict({"preset": rules.preset, "mode": rules.mode}).for_seats(seats).charges
    asked = rules.for_seats(seats).charges
    return rules.replace(charges=(min(*usual, *asked), max(*usual, *asked)))


def _most_charges(rules: Rules, seats: int) -> tuple[int, int]:
    tops = (rules.for_seat(seat, seats).charges[1] for seat in range(seats))
    own, *others = (engine_charges(top, top, rules) for top in tops)
    return min(own, LEVELS - 1), min(sum(others), LEVELS - 1)


def _pass_statistics(before: Weights, after: Weights, samples: Sequence[Sample]) -> FitPass:
    values = np.array([sample.value for sample in samples])
    old, new = predictions(before, samples), predictions(after, samples)
    figures = (
        values.mean(),
        (old - values).mean(),
        (old - values).std() / np.sqrt(len(values)),
        np.sqrt(((new - old) ** 2).mean()),
        np.sqrt(((new - values) ** 2).mean()),
    )
    return FitPass(len(samples), *(round(float(figure), 5) for figure in figures))
