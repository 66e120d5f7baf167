"""Learns the rivals' value network by self-play and temporal differences."""

from __future__ import annotations

import base64
import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckshot.analysis.fitting.gradient_descent import Learner, random_layers
from buckshot.analysis.fitting.self_play import Experience, SelfPlay
from buckshot.common.jobs.checkpoints import Checkpoint
from buckshot.common.jobs.chunks import chunks_in_slices
from buckshot.common.jobs.options import JobOptions
from buckshot.common.jobs.progress import Advance, reporting
from buckshot.common.slices import Slices
from buckshot.model.opponents import RIVALS
from buckshot.model.rules import Rules
from buckshot.solver.horizon import FitPass
from buckshot.solver.horizon_store import nearest_shipped
from buckshot.solver.rivals.maxn import Reach
from buckshot.solver.rivals.model import Network, joined, rounded
from buckshot.solver.rivals.network import LIVING_COUNTS
from buckshot.solver.rivals.self_play import ESTIMATED, EXPECTED

_LESSON_ROUNDS = 300  # played with the same weights, and then learnt from
_CHUNK_ROUNDS = 50


class Stage(NamedTuple):
    """Some passes of self-play with the same settings.

    Attributes:
        share: Of all the rounds.
        reach: Of the players' search.
        trace: TD(lambda)'s lambda.
        rates: Adam's learning rate at the start and at the end.
    """

    share: float
    passes: int
    reach: Reach
    trace: float
    rates: tuple[float, float]


class Plan(NamedTuple):
    """How a network is trained.

    Attributes:
        samples: How many rounds it plays.
        exploits_shipped: It learns to play one seat, against the shipped network in the others.
    """

    samples: int
    stages: tuple[Stage, ...]
    adjusts_shipped: bool = True
    exploits_shipped: bool = False


# The search deepens from stage to stage. The last is about as deep as the advice's, so that the
# network learns the chances among the players whom it will advise.
_FIRST = Stage(5 / 13, 5, Reach(0, 1), 0.7, (1e-3, 1e-3))
_MAIN = Stage(7 / 13, 7, Reach(1, 2), 0.7, (7e-4, 1e-4))
_LAST = Stage(1 / 13, 2, Reach(1, 4), 0.8, (1e-4, 0.0))
FROM_SCRATCH = Plan(520_000, (_FIRST, _MAIN, _LAST), adjusts_shipped=False)
FULL = Plan(130_000, (_MAIN._replace(share=12 / 13, rates=(3e-4, 1e-4)), _LAST))
QUICK = Plan(10_000, (_MAIN._replace(share=1.0, passes=5, rates=(2e-4, 0.0)),))


def learn(
    rules: Rules, seats: int, plan: Plan, job: JobOptions, seed: int, checkpoint: Checkpoint
) -> Slices[Network]:
    """Train a network, and keep each finished pass in `checkpoint`."""
    shipped = nearest_shipped(rules, RIVALS, seats)
    assert isinstance(shipped, Network)
    weights = shipped.weights if plan.adjusts_shipped else _random_weights(seed)
    network = Network(weights, rules, RIVALS, seats, seed=seed)
    store = checkpoint.store((network, plan), resume=True)
    passes = _passes(plan, shipped if plan.exploits_shipped else None)
    with reporting(job.progress, sum(len(each.lessons) for each in passes)) as advance:
        job = dataclasses.replace(job, progress=None, resume=False)
        for number, each in enumerate(passes):
            if found := store.get(number):
                network = _restored(network, *found["result"])
                for _ in each.lessons:
                    advance(resumed=True)
            else:
                network = yield from _teach(network, each, job, advance)
                store.put(number, _stored(network))
    return dataclasses.replace(network, weights=rounded(network.weights))


class _Pass(NamedTuple):
    """The numbers of a pass's rounds, and of all the rounds of its stage."""

    rounds: range
    stage_rounds: range
    stage: Stage
    exploited: Network | None

    @property
    def lessons(self) -> list[range]:
        return _split(self.rounds, _LESSON_ROUNDS)

    def rate(self, lesson: range) -> float:
        done = (lesson.start - self.stage_rounds.start) / len(self.stage_rounds)
        first, last = self.stage.rates
        return first + done * (last - first)


def _passes(plan: Plan, exploited: Network | None) -> list[_Pass]:
    passes, first = [], 0
    for stage in plan.stages:
        rounds = range(first, first + round(plan.samples * stage.share))
        size = -(-len(rounds) // stage.passes)
        passes += [_Pass(part, rounds, stage, exploited) for part in _split(rounds, size)]
        first = rounds.stop
    return passes


def _split(numbers: range, size: int) -> list[range]:
    return [numbers[first : first + size] for first in range(0, len(numbers), size)]


def _random_weights(seed: int) -> NDArray[np.float64]:
    rng = np.random.default_rng(seed)
    return joined(layer for living in LIVING_COUNTS for layer in random_layers(living, rng))


def _stored(network: Network) -> tuple[str, FitPass]:
    return base64.b64encode(network.weights.astype("<f4").tobytes()).decode(), network.passes[-1]


def _restored(network: Network, text: str, row: Sequence[float]) -> Network:
    weights = np.frombuffer(base64.b64decode(text), "<f4").astype(np.float64)
    passes = (*network.passes, FitPass._make(row))
    return dataclasses.replace(network, weights=weights, passes=passes)


def _teach(network: Network, plan: _Pass, job: JobOptions, advance: Advance) -> Slices[Network]:
    """Play and learn from each lesson in turn, and add a row to the learning curve."""
    stage, rules, seed = plan.stage, network.rules, network.seed
    assert rules is not None
    before = [Learner(living, network.layers(living)) for living in LIVING_COUNTS]
    learners = [Learner(living, network.layers(living)) for living in LIVING_COUNTS]
    rng = np.random.default_rng((seed, plan.rounds.start, 1))
    errors: list[tuple[float, float, float]] = []
    for lesson in plan.lessons:
        play = SelfPlay(rules, network, stage.reach, stage.trace, seed, plan.exploited)
        parts = yield from chunks_in_slices(play.experience, _split(lesson, _CHUNK_ROUNDS), job)
        errors += map(_errors_of, parts)
        experience = Experience(*map(np.concatenate, zip(*parts, strict=True)))
        for learner in learners:
            learner.learn(experience, plan.rate(lesson), rng)
            yield
        weights = joined(layer for learner in learners for layer in learner.layers)
        network = dataclasses.replace(network, weights=weights)
        advance(resumed=False)
    shifts = [
        (new.predict(experience.steps) - old.predict(experience.steps))[:, 0]
        for old, new in zip(before, learners, strict=True)
    ]
    row = _curve_row(len(plan.rounds), np.array(errors), np.concatenate(shifts))
    return dataclasses.replace(network, passes=(*network.passes, row))


def _errors_of(experience: Experience) -> tuple[float, float, float]:
    """Return the movers' mean target, mean error against it, and mean squared one-move error."""
    has_move = experience.steps["reloads"] == 0
    steps = experience.steps[has_move]
    movers = np.arange(len(steps)), steps["order"][:, 0]
    estimated, expected = (steps["chances"][:, which][movers] for which in (ESTIMATED, EXPECTED))
    targets = experience.targets[has_move][movers]
    return targets.mean(), (estimated - targets).mean(), ((estimated - expected) ** 2).mean()


def _curve_row(rounds: int, errors: NDArray[np.float32], shifts: NDArray[np.float32]) -> FitPass:
    target, bias, square = errors.mean(axis=0)
    bias_error = errors[:, 1].std() / np.sqrt(max(len(errors) - 1, 1))
    figures = target, bias, bias_error, np.sqrt((shifts**2).mean()), np.sqrt(square)
    return FitPass(rounds, *(round(float(figure), 5) for figure in figures))
