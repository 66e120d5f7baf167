"""How much of a round's result was luck: a control variate, as in backgammon rollouts.

A step's luck is the value of its outcome minus the expected value over all its outcomes. Its mean
is zero for any value function, so a poor horizon removes less variance but adds no bias. Loads and
deals have too many outcomes to enumerate, so their luck is not removed.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from buckshot.common.jobs.chunks import stop_if_cancelled
from buckshot.engine import calls
from buckshot.engine.constants import Constants
from buckshot.engine.dealer import is_scripted
from buckshot.engine.state import State
from buckshot.knowledge.request import Request
from buckshot.knowledge.steps import Step
from buckshot.model.limits import Limits
from buckshot.solver.horizon import Horizon
from buckshot.solver.search import Depth, OutOfNodes, Search
from buckshot.solver.searches import open_search


def luck_of(steps: Sequence[Step], request: Request, limits: Limits, horizon: Horizon) -> float:
    """Return the advised seat's luck over these steps, as a change in its chance of winning."""
    luck, rules, depth = 0.0, request.constants, Depth(request.search_reloads)
    with open_search(request, limits, horizon) as search:
        for _, load in itertools.groupby(steps, lambda step: step.load):
            search.begin(depth, limits.node_limit)
            for step in load:
                stop_if_cancelled()
                try:
                    luck += _step_luck(step, rules, search)
                except OutOfNodes:
                    # Skipping adds no bias, since a step's size does not depend on its outcome.
                    search.begin(depth, limits.node_limit)
    return luck


def _step_luck(step: Step, rules: Constants, search: Search) -> float:
    possible = _outcomes(step, rules)
    if len(possible) == 1:
        return 0.0
    values = {key: search.value_of(state) for key, (_, state) in possible.items()}
    expected = sum(chance * values[key] for key, (chance, _) in possible.items())
    return values[step.move, step.branch] - expected


def _outcomes(step: Step, rules: Constants) -> dict[tuple[int, int], tuple[float, State]]:
    """Map each (move, branch) to its chance and state. The dealer's random choices are luck too."""
    moves = calls.dealer_moves(step.before, rules) if is_scripted(step.move) else [(step.move, 1.0)]
    return {
        (move, outcome.branch): (chance * outcome.chance, outcome.state)
        for move, chance in moves
        for outcome in calls.outcomes(step.before, move, rules)
    }
