"""What a stack of troops is worth: the routes it could conquer, valued with exact battle odds.

All worth is counted in troops. A route is found greedily, and then valued backwards for every size
of stack at once, stopping wherever going on would not pay. So one outlook serves a whole placement.
"""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from buckshot.risk.odds import battle

Curve = NDArray[np.float64]  # Worth, indexed by the troops on a territory.
Neighbours = tuple[tuple[int, ...], ...]

LARGEST_STACK = 80
ROUTE_LENGTH = 9
# The share of a goal's prize that is left for each territory still to take.
NEARNESS = 0.55
DEAD_END = 0.5
# The share of a prize for any one territory that is felt from each step further away.
PULL = 0.5
# Worths are rounded before they are compared, so that the last bits of a sum decide nothing.
DIGITS = 6

_NOTHING = np.zeros(LARGEST_STACK + 1)


class Goal(NamedTuple):
    """A prize for taking all of some territories, or else for taking any one of them."""

    territories: tuple[int, ...]
    prize: float
    needs_all: bool


class Front(NamedTuple):
    """All that a route depends on.

    Attributes:
        defenders: The troops on each territory, and 0 on the planner's own.
        land, kill, card: The worth of a territory, of a dead defender, and of a first conquest.
    """

    neighbours: Neighbours
    defenders: tuple[int, ...]
    goals: tuple[Goal, ...]
    land: float
    kill: float
    card: float


class Route(NamedTuple):
    """Territories to take in turn, and the worth of setting out, for each size of stack."""

    steps: tuple[int, ...]
    worth: Curve


def routes(front: Front, source: int, length: int = ROUTE_LENGTH) -> list[Route]:
    """One route through each foreign neighbour of `source`."""
    found = []
    for first in front.neighbours[source]:
        if front.defenders[first]:
            found.append(_route(front, first, length))
    return found


def best_worth(options: Iterable[Route]) -> Curve:
    """The worth of a stack that may take any of the routes, or stay."""
    return functools.reduce(np.maximum, (route.worth for route in options), _NOTHING).round(DIGITS)


@functools.lru_cache(maxsize=32)
def outlook(front: Front) -> dict[int, list[float]]:
    """For each own territory on a border, the worth of each size of stack."""
    through = functools.cache(functools.partial(_route, front, length=ROUTE_LENGTH))
    return {
        source: best_worth(map(through, targets)).tolist()
        for source, around in enumerate(front.neighbours)
        if not front.defenders[source]
        and (targets := [target for target in around if front.defenders[target]])
    }


def _route(front: Front, first: int, length: int) -> Route:
    steps, gains = _walk(front, first, length)
    gains[0] += front.card
    worth = _NOTHING
    for step, gain in zip(reversed(steps), reversed(gains), strict=True):
        advance, lost, killed = _fight(front.defenders[step])
        worth = advance @ (np.maximum(worth, 0) + gain) + front.kill * killed - lost
    return Route(tuple(steps), worth)


def _walk(front: Front, first: int, length: int) -> tuple[list[int], list[float]]:
    """Go on to the most gain for the least cost, and note what each step gains."""
    neighbours, standing = front.neighbours, list(front.defenders)
    goals_at = _goals_at(front.goals, len(standing))
    pulls = [
        (number, goal.prize, _nearness(neighbours, goal.territories))
        for number, goal in enumerate(front.goals)
        if not goal.needs_all
    ]
    taken = [0] * len(front.goals)
    steps: list[int] = []
    gains: list[float] = []
    choices: Sequence[int] = (first,)
    while choices and len(steps) < length:
        best = (-1.0, 0, 0.0)
        for target in choices:
            gain = front.land
            for goal, payments in goals_at[target]:
                gain += payments[taken[goal]]
            appeal = gain
            for goal, prize, nearness in pulls:
                if not taken[goal]:
                    appeal += prize * nearness[target]
            appeal /= standing[target] + 1
            if not any(map(standing.__getitem__, neighbours[target])):
                appeal *= DEAD_END
            if appeal > best[0]:
                best = (appeal, target, gain)
        _, step, gain = best
        steps.append(step)
        gains.append(gain)
        standing[step] = 0
        for goal, _ in goals_at[step]:
            taken[goal] += 1
        choices = [target for target in neighbours[step] if standing[target]]
    return steps, gains


@functools.lru_cache(maxsize=32)
def _goals_at(goals: tuple[Goal, ...], size: int) -> list[list[tuple[int, list[float]]]]:
    """For each territory, the goals it serves, with what each pays for successive conquests."""
    table: list[list[tuple[int, list[float]]]] = [[] for _ in range(size)]
    for number, (territories, prize, needs_all) in enumerate(goals):
        if needs_all:
            shares = [NEARNESS**left for left in reversed(range(len(territories)))]
            payments = [prize * (1 - NEARNESS) * share for share in shares]
        else:
            payments = [prize] + [0.0] * (len(territories) - 1)
        for territory in territories:
            table[territory].append((number, payments))
    return table


def distances(neighbours: Neighbours, starts: Iterable[int]) -> dict[int, int]:
    """How many borders lie between each territory and the nearest of `starts`."""
    found = dict.fromkeys(starts, 0)
    waiting = deque(found)
    while waiting:
        here = waiting.popleft()
        for each in neighbours[here]:
            if each not in found:
                found[each] = found[here] + 1
                waiting.append(each)
    return found


@functools.lru_cache(maxsize=64)
def _nearness(neighbours: Neighbours, territories: tuple[int, ...]) -> dict[int, float]:
    return {each: PULL**away for each, away in distances(neighbours, territories).items()}


@functools.cache
def _fight(defenders: int) -> tuple[Curve, Curve, Curve]:
    """By size of stack: the chance of moving in with each number, and both sides' mean losses."""
    advance = np.zeros((LARGEST_STACK + 1, LARGEST_STACK + 1))
    lost, killed = np.zeros((2, LARGEST_STACK + 1))
    for stack in range(2, LARGEST_STACK + 1):
        result = battle(stack - 1, defenders)
        advance[stack, 1:stack] = result.attackers_left[1:]
        lost[stack] = stack - 1 - result.expected_attackers
        killed[stack] = defenders - result.expected_defenders
    return advance, lost, killed
