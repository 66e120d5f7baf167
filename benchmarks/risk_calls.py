"""Time the calls with which a RISK agent file looks ahead: `python -m benchmarks.risk_calls`."""

import functools
import random
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from benchmarks.measure import best_cpu_seconds
from buckshot import risk
from buckshot.risk.toolkit import functions as tools
from buckshot.risk.toolkit.bridge import Bridge
from buckshot.risk.toolkit.classes import RiskState

GAMES = 5
MOST_ACTIONS = 20  # of each state


def states_by_phase() -> dict[str, list[RiskState]]:
    states, rng = defaultdict(list), random.Random(0)
    for seed in range(GAMES):
        game = risk.Game(seed=seed)
        bridge = Bridge(game.rules, game.state.cards, "ab")
        while not game.is_over:
            state = bridge.toolkit_state(game.state)
            states[state.turn_type].append(state)
            game.play(risk.AGENTS["attacker"](game.state, rng))
    return states


def report(name: str, calls: list[Callable[[], Any]]) -> None:
    def call_each() -> None:
        for call in calls:
            call()

    print(f"{name:32}{1e6 * best_cpu_seconds(call_each, 5) / len(calls):8.1f} microseconds")


def main() -> None:
    by_phase = states_by_phase()
    for phase in ("Place", "Attack", "Fortify"):
        states = by_phase[phase]
        choices = [(s, a) for s in states for a in tools.getAllowedActions(s)[:MOST_ACTIONS]]
        report(
            f"simulateAction, {phase}",
            [functools.partial(tools.simulateAction, *each) for each in choices],
        )
        report(
            f"getAllowedActions, {phase}",
            [functools.partial(tools.getAllowedActions, s) for s in states],
        )
    states = by_phase["Attack"]
    report(
        "getReinforcementNum", [functools.partial(tools.getReinforcementNum, s, 0) for s in states]
    )
    report("copy_state", [state.copy_state for state in states])


if __name__ == "__main__":
    main()
