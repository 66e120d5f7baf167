"""RISK's speed on one core, in CPU time: `python -m benchmarks.risk`."""

import functools
import random

from benchmarks.measure import best_cpu_seconds
from buckshot import risk

COMPILED_GAMES = 500
PYTHON_GAMES = 20
SEATS = ("attacker", "attacker")


def compiled_games(rules: risk.Rules) -> int:
    games = (risk.play_compiled(rules, SEATS, seed) for seed in range(COMPILED_GAMES))
    return sum(game.action_count for game in games)


def python_games() -> list[risk.Game]:
    """Play games of `attacker`, called from Python for each action like any other agent."""
    games = [risk.Game(seed=seed) for seed in range(PYTHON_GAMES)]
    rng = random.Random(0)
    for game in games:
        state = game.state
        while not game.is_over:
            state = game.play(risk.AGENTS["attacker"](state.view(state.mover), rng))
    return games


def replay(games: list[risk.Game]) -> None:
    for game in games:
        again = risk.Game(seed=game.seed)
        for action in game.history:
            again.play(action)


def measure_built_ins() -> None:
    for name, rules in (("toolkit", risk.Rules.toolkit()), ("board game", risk.Rules.board_game())):
        actions = compiled_games(rules)
        seconds = best_cpu_seconds(functools.partial(compiled_games, rules))
        print(
            f"attacker v attacker, compiled, {name}: {COMPILED_GAMES / seconds:,.0f} games/s, "
            f"{actions / seconds:,.0f} actions/s"
        )
    seconds = best_cpu_seconds(python_games)
    print(f"attacker v attacker, through Game: {PYTHON_GAMES / seconds:,.0f} games/s")


def measure_calls() -> None:
    games = python_games()
    states = []
    for game in games:
        again = risk.Game(seed=game.seed)
        states += [again.play(action) for action in game.history]
    for name, seconds in (
        ("Game.play", best_cpu_seconds(lambda: replay(games))),
        ("State.actions", best_cpu_seconds(lambda: sum(len(each.actions()) for each in states))),
    ):
        print(f"{name}: {seconds / len(states) * 1e6:.1f} microseconds a call")
    seconds = best_cpu_seconds(lambda: risk.battle(1000, 1000))
    print(f"battle(1000, 1000): {seconds * 1e3:.1f} ms")


def main() -> None:
    measure_built_ins()
    measure_calls()


if __name__ == "__main__":
    main()
