"""`fit`: learns a horizon for any rules, by the method that suits the opponent."""

from __future__ import annotations

from concurrent.futures import Executor

from buckshot.analysis.fitting import iteration, learning
from buckshot.common import settings, storage
from buckshot.common.errors import RulesError
from buckshot.common.jobs.checkpoints import Checkpoint
from buckshot.common.jobs.options import JobOptions
from buckshot.common.jobs.progress import Progress
from buckshot.common.slices import Slices, run_slices
from buckshot.common.usage import recorded
from buckshot.knowledge.request import choose_opponent
from buckshot.model.limits import ADVICE_LIMITS, read_memory
from buckshot.model.opponents import RIVALS
from buckshot.model.rules import Rules, read_rules
from buckshot.model.seats import Seat
from buckshot.play.table import read_seats
from buckshot.solver.horizon import Horizon
from buckshot.solver.horizon_store import fit_path

Plan = iteration.Plan | learning.Plan

_read_samples = settings.optional(settings.whole(100, 10**7))
_read_node_limit = settings.optional(settings.whole(1, 10**12))


@recorded
def fit(
    rules: Rules | None = None,
    *,
    opponent: str | None = None,
    seats: int = 2,
    quick: bool = False,
    from_scratch: bool = False,
    samples: int | None = None,
    seed: int = 0,
    node_limit: int | None = None,
    memory: int = ADVICE_LIMITS.memory,
    keep: bool = True,
    executor: Executor | None = None,
    threads: int | None = None,
    progress: Progress = "fitting",
) -> Horizon:
    """Fit a horizon. If it is interrupted, the same call resumes it.

    Against the dealer or the minimiser, each pass values sampled reloads with the last horizon, and
    refits to them. Against rivals, the shipped network goes on learning by self-play, at every size
    of table.

    Args:
        quick: Start from the nearest shipped fit and adjust it, with far fewer samples.
        from_scratch: Start the rivals' network from random weights. Other full fits always do.
        samples: How many reloads to search, or rounds of self-play to learn from, over all passes.
        node_limit: Past this many states, a shallower search values the reload instead.
        memory: The most megabytes for each thread's table of searched states.
        keep: Store the fit, so that every later search under these rules uses it.
        executor: Where to run, in place of `threads` threads.
        progress: A label for a bar, or a function of the work done and its total.
    """
    rules, seats = read_rules(rules), settings.named("seats", read_seats, seats)
    opponent = choose_opponent(rules, seats, Seat.P1, opponent)
    plan = plan_for(opponent, quick=quick, from_scratch=from_scratch)
    plan = plan._replace(samples=settings.named("samples", _read_samples, samples) or plan.samples)
    node_limit = settings.named("node_limit", _read_node_limit, node_limit)
    seed = settings.named("seed", settings.whole(0, 10**18 - 1), seed)
    memory = settings.named("memory", read_memory, memory)
    if isinstance(plan, iteration.Plan):
        plan = plan._replace(node_limit=node_limit or plan.node_limit, memory=memory)
    job = JobOptions(threads, executor, progress)
    return run_slices(fit_in_slices(rules, opponent, seats, plan, job, seed, keep=keep))


def plan_for(opponent: str, *, quick: bool, from_scratch: bool = False) -> Plan:
    if quick and from_scratch:
        raise RulesError("a quick fit adjusts a shipped one, so it cannot start from scratch")
    if opponent != RIVALS:
        return iteration.QUICK if quick else iteration.FULL
    return learning.QUICK if quick else learning.FROM_SCRATCH if from_scratch else learning.FULL


def fit_in_slices(
    rules: Rules,
    opponent: str,
    seats: int,
    plan: Plan,
    job: JobOptions,
    seed: int = 0,
    *,
    keep: bool = True,
) -> Slices[Horizon]:
    """Compute a `fit`, yielding between slices. If it is closed, the same call resumes it."""
    if opponent != RIVALS and not rules.for_seats(seats).deals_items:
        raise RulesError("these rules deal no items, so they are solved to the end with no horizon")
    path, checkpoint = fit_path(rules, opponent, seats), Checkpoint(keep=True)
    if keep:
        storage.check_outputs([path])
    horizon: Horizon
    if isinstance(plan, learning.Plan):
        horizon = yield from learning.learn(rules, seats, plan, job, seed, checkpoint)
    else:
        horizon = yield from iteration.iterate(rules, opponent, seats, plan, job, seed, checkpoint)
    if keep:
        storage.save_or_rescue(path, horizon.save)
    checkpoint.discard()
    return horizon
