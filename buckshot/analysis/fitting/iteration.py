"""`fit`: learns the value of a reload under any rules, by fitted value iteration."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from buckshot.analysis.fitting.regression import Sample, predictions, regress
from buckshot.analysis.fitting.samples import Sampler
from buckshot.common import settings, storage
from buckshot.common.errors import RulesError
from buckshot.common.jobs.checkpoints import Checkpoint
from buckshot.common.jobs.chunks import chunks_in_slices, spans
from buckshot.common.jobs.options import JobOptions
from buckshot.common.jobs.progress import Progress, reporting
from buckshot.common.slices import Slices, run_slices
from buckshot.common.usage import recorded
from buckshot.engine.packing import engine_charges
from buckshot.knowledge.request import choose_opponent
from buckshot.model.limits import ADVICE_LIMITS, Limits, read_memory
from buckshot.model.rules import Rules, read_rules
from buckshot.model.seats import Seat
from buckshot.play.table import read_seats
from buckshot.solver.horizon import CHARGE_SHARE, FitPass, Horizon, Weights
from buckshot.solver.horizon_store import fit_path, nearest_shipped
from buckshot.solver.kernels.horizon import LEVELS


class Plan(NamedTuple):
    """How a fit is made."""

    samples: int
    node_limit: int
    shares: tuple[float, ...]  # each pass's share of the samples
    shrinkage: float  # how strongly the weights are pulled towards their starting values
    adjusts_shipped: bool = False  # whether it starts from the nearest shipped fit


# Small passes carry values back through the reloads cheaply; the last two are fitted together.
_FULL = Plan(30_000, 500_000, (0.02, 0.02, 0.02, 0.03, 0.03, 0.08, 0.4, 0.4), shrinkage=1.0)
QUICK = Plan(4_000, 100_000, (0.1, 0.15, 0.35, 0.4), shrinkage=3.0, adjusts_shipped=True)
_CHUNK = 25
# Batches use shorter tuples as seeds, so a fit is never trained on the rounds that test it.
_FIT_STREAM = (0, 0)


@recorded
def fit(
    rules: Rules | None = None,
    *,
    opponent: str | None = None,
    seats: int = 2,
    quick: bool = False,
    samples: int | None = None,
    seed: int = 0,
    node_limit: int | None = None,
    memory: int = ADVICE_LIMITS.memory,
    keep: bool = True,
    executor: Executor | None = None,
    threads: int | None = None,
    progress: Progress = "fitting",
) -> Horizon:
    """Fit a horizon. Each pass values sampled reloads with the last horizon, and refits to them.

    Args:
        quick: Start from the nearest shipped fit and adjust it, with far fewer samples.
        samples: How many reloads to search, over all passes.
        node_limit: Past this many states, a shallower search values the reload instead.
        memory: The most megabytes for each thread's table of searched states.
        keep: Store the fit, so that every later search under these rules uses it.
        executor: Where to run, in place of `threads` threads.
        progress: A label for a bar, or a function of the chunks done and their total.
    """
    rules, seats = read_rules(rules), settings.named("seats", read_seats, seats)
    opponent = choose_opponent(rules, seats, Seat.P1, opponent)
    plan = QUICK if quick else _FULL
    samples = plan.samples if samples is None else samples
    samples = settings.named("samples", settings.whole(100, 10**6), samples)
    node_limit = plan.node_limit if node_limit is None else node_limit
    node_limit = settings.named("node_limit", settings.whole(1, 10**12), node_limit)
    seed = settings.named("seed", settings.whole(0, 10**18 - 1), seed)
    memory = settings.named("memory", read_memory, memory)
    plan = plan._replace(samples=samples, node_limit=node_limit)
    job = JobOptions(threads, executor, progress)
    return run_slices(fit_in_slices(rules, opponent, seats, plan, job, seed, memory, keep=keep))


def fit_in_slices(
    rules: Rules,
    opponent: str,
    seats: int,
    plan: Plan,
    job: JobOptions,
    seed: int = 0,
    memory: int = ADVICE_LIMITS.memory,
    *,
    keep: bool = True,
) -> Slices[Horizon]:
    """Compute a `fit`, yielding between slices. If it is closed, the same call resumes it."""
    if not rules.for_seats(seats).deals_items:
        raise RulesError("these rules deal no items, so they are solved to the end with no horizon")
    if keep:
        storage.check_outputs([fit_path(rules, opponent, seats)])
    limits, checkpoint = Limits(plan.node_limit, memory), Checkpoint(keep=True)
    start = nearest_shipped(rules, opponent, seats) if plan.adjusts_shipped else CHARGE_SHARE
    played = _with_all_charges(rules, seats)
    horizon = Horizon(start.weights, rules, opponent, seats, _most_charges(played, seats), seed)
    shrinkage = plan.shrinkage if start.is_fitted else _FULL.shrinkage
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
    if keep:
        storage.save_or_rescue(fit_path(rules, opponent, seats), horizon.save)
    checkpoint.discard()
    return horizon


def _with_all_charges(rules: Rules, seats: int) -> Rules:
    """Widen the starting charges to include the mode's usual ones, since one fit serves all."""
    usual = Rules.from_dict({"preset": rules.preset, "mode": rules.mode}).for_seats(seats).charges
    asked = rules.for_seats(seats).charges
    return rules.replace(charges=(min(*usual, *asked), max(*usual, *asked)))


def _most_charges(rules: Rules, seats: int) -> tuple[int, int]:
    top = engine_charges(rules.charges[1], rules.charges[1], rules)
    return min(top, LEVELS - 1), min(top * (seats - 1), LEVELS - 1)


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
