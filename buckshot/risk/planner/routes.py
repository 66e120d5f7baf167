"""Values a stack of troops by the routes that it could conquer, using exact battle odds.

Values are in troops. A route is found greedily, and then evaluated backwards for every stack size
at once, stopping wherever continuing has negative value. So one `border_values` call serves a whole
placement phase.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckshot.risk.maps import Neighbours, distances
from buckshot.risk.odds import battle

Values = NDArray[np.float64]  # Indexed by the troops on a territory.

MAX_STACK = 80
ROUTE_LENGTH = 9
# Discounts the reward for taking a whole group, once per territory still to take.
PROGRESS_DISCOUNT = 0.55
DEAD_END_WEIGHT = 0.5
# Discounts the reward for taking any one territory of a group, once per step of distance.
DISTANCE_DISCOUNT = 0.5
# Values are rounded before comparison, so that floating-point error cannot change a choice.
DIGITS = 6

_ZEROS = np.zeros(MAX_STACK + 1)


class Goal(NamedTuple):
    """A reward for taking all of `territories`, or any one of them unless `needs_all`."""

    territories: tuple[int, ...]
    reward: float
    needs_all: bool


class Situation(NamedTuple):
    """Everything that the value of a route depends on.

    Attributes:
        defenders: The troops on each territory, and 0 on the planner's own.
        land, kill, card: The value of a territory, of a killed defender, and of a first conquest.
    """

    neighbours: Neighbours
    defenders: tuple[int, ...]
    goals: tuple[Goal, ...]
    land: float
    kill: float
    card: float


class Route(NamedTuple):
    """Territories to take in order, and the value of attempting that with each stack size."""

    steps: tuple[int, ...]
    value: Values


def routes(situation: Situation, source: int, length: int = ROUTE_LENGTH) -> list[Route]:
    """Return one route through each enemy neighbour of `source`."""
    targets = [target for target in situation.neighbours[source] if situation.defenders[target]]
    return [_route(situation, first, length) for first in targets]


def best_values(options: Iterable[Route]) -> Values:
    """Return, for each stack size, the value of the best route, or 0 for staying put."""
    return functools.reduce(np.maximum, (route.value for route in options), _ZEROS).round(DIGITS)


@functools.lru_cache(maxsize=32)
def border_values(situation: Situation) -> dict[int, list[float]]:
    """Return the value of each stack size on each of the planner's border territories."""
    through = functools.cache(functools.partial(_route, situation, length=ROUTE_LENGTH))
    return {
        source: best_values(map(through, targets)).tolist()
        for source, around in enumerate(situation.neighbours)
        if not situation.defenders[source]
        and (targets := [target for target in around if situation.defenders[target]])
    }


def _route(situation: Situation, first: int, length: int) -> Route:
    steps, gains = _greedy_path(situation, first, length)
    gains[0] += situation.card
    value = _ZEROS
    for step, gain in zip(reversed(steps), reversed(gains), strict=True):
        advance, lost, killed = _battle_tables(situation.defenders[step])
        value = advance @ (np.maximum(value, 0) + gain) + situation.kill * killed - lost
    return Route(tuple(steps), value)


def _greedy_path(situation: Situation, first: int, length: int) -> tuple[list[int], list[float]]:
    """Return a path that always takes the best gain per defender, and each step's gain."""
    neighbours, remaining = situation.neighbours, list(situation.defenders)
    goals_at = _goals_at(situation.goals, len(remaining))
    attractors = [
        (number, goal.reward, _discounts(neighbours, goal.territories))
        for number, goal in enumerate(situation.goals)
        if not goal.needs_all
    ]
    taken = [0] * len(situation.goals)
    steps: list[int] = []
    gains: list[float] = []
    choices: Sequence[int] = (first,)
    while choices and len(steps) < length:
        best = (-1.0, 0, 0.0)
        for target in choices:
            gain = situation.land
            for goal, rewards in goals_at[target]:
                gain += rewards[taken[goal]]
            score = gain
            for goal, reward, discounts in attractors:
                if not taken[goal]:
                    score += reward * discounts[target]
            score /= remaining[target] + 1
            if not any(map(remaining.__getitem__, neighbours[target])):
                score *= DEAD_END_WEIGHT
            if score > best[0]:
                best = (score, target, gain)
        _, step, gain = best
        steps.append(step)
        gains.append(gain)
        remaining[step] = 0
        for goal, _ in goals_at[step]:
            taken[goal] += 1
        choices = [target for target in neighbours[step] if remaining[target]]
    return steps, gains


@functools.lru_cache(maxsize=32)
def _goals_at(goals: tuple[Goal, ...], size: int) -> list[list[tuple[int, list[float]]]]:
    """Return each territory's goals, as (goal index, reward for each successive conquest)."""
    table: list[list[tuple[int, list[float]]]] = [[] for _ in range(size)]
    for number, (territories, reward, needs_all) in enumerate(goals):
        if needs_all:
            shares = [PROGRESS_DISCOUNT**left for left in reversed(range(len(territories)))]
            rewards = [reward * (1 - PROGRESS_DISCOUNT) * share for share in shares]
        else:
            rewards = [reward] + [0.0] * (len(territories) - 1)
        for territory in territories:
            table[territory].append((number, rewards))
    return table


@functools.lru_cache(maxsize=64)
def _discounts(neighbours: Neighbours, territories: tuple[int, ...]) -> dict[int, float]:
    return {
        each: DISTANCE_DISCOUNT**away for each, away in distances(neighbours, territories).items()
    }


@functools.cache
def _battle_tables(defenders: int) -> tuple[Values, Values, Values]:
    """Return, by stack size, the distribution of troops moving in and both sides' mean losses."""
    advance = np.zeros((MAX_STACK + 1, MAX_STACK + 1))
    lost, killed = np.zeros((2, MAX_STACK + 1))
    for stack in range(2, MAX_STACK + 1):
        result = battle(stack - 1, defenders)
        advance[stack, 1:stack] = result.attackers_left[1:]
        lost[stack] = stack - 1 - result.expected_attackers
        killed[stack] = defenders - result.expected_defenders
    return advance, lost, killed
