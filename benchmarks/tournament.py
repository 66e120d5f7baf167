"""The duel's speed beside a plain-Python match loop: `python -m benchmarks.tournament`."""

import random
import time

from benchmarks.measure import best_cpu_seconds
from buckshot import tournament
from buckshot.tournament import EXPERIMENTS, Duel, GameState, Move, Stratagem
from buckshot.tournament.graph import graph_of

PYTHON_MATCHES = 30_000
COMPILED_MATCHES = 1_500_000


class Greedy(Stratagem):
    def get_move(self, game_state: GameState) -> Move:
        at_self = game_state.blank_shells >= game_state.live_shells
        return Move.SHOOT_SELF if at_self else Move.SHOOT_OPPO


class Safe(Stratagem):
    def get_move(self, game_state: GameState) -> Move:
        at_self = game_state.blank_shells > game_state.live_shells
        return Move.SHOOT_SELF if at_self else Move.SHOOT_OPPO


def plain_match(duel: Duel, players: tuple[Stratagem, Stratagem], rng: random.Random) -> bool:
    """Play a match in straightforward Python, with a shuffled list and a method call per shot."""
    health, seat = [duel.health, duel.health], 0
    tube: list[bool] = []
    while all(health):
        if not tube:
            tube = [True] * duel.live + [False] * duel.blank
            rng.shuffle(tube)
        live = sum(tube)
        state = GameState(live, len(tube) - live, health[seat], health[1 - seat])
        at_self = players[seat].get_move(state) is Move.SHOOT_SELF
        is_live = tube.pop()
        health[seat if at_self else 1 - seat] -= is_live
        if is_live or not at_self:
            seat = 1 - seat
    return health[0] > 0


def solve_uncached() -> None:
    graph_of.cache_clear()
    tournament.run(trials=0)


def main() -> None:
    duel, rng = EXPERIMENTS[0], random.Random(0)
    players, pair = (Greedy(), Safe()), ["greedy", "safe"]
    tournament.run(pair, duel, trials=1)
    plain = PYTHON_MATCHES / best_cpu_seconds(
        lambda: sum(plain_match(duel, players, rng) for _ in range(PYTHON_MATCHES))
    )
    compiled = (len(pair) ** 2 * COMPILED_MATCHES) / best_cpu_seconds(
        lambda: tournament.run(pair, duel, trials=COMPILED_MATCHES, threads=1, progress=None)
    )
    scripted = PYTHON_MATCHES / best_cpu_seconds(
        lambda: tournament.run(Greedy, duel, trials=PYTHON_MATCHES, threads=1, progress=None)
    )
    print(f"Matches a CPU second, on one thread, at {duel}")
    for name, speed in (("plain Python", plain), ("Stratagem", scripted), ("compiled", compiled)):
        print(f"  {name:14}{speed:12,.0f}{speed / plain:8.1f}x")
    clock, cpu = time.perf_counter(), time.process_time()
    matches = sum(cell.trials for cell in tournament.run(progress=None).cells)
    cpu, clock = time.process_time() - cpu, time.perf_counter() - clock
    print(f"Six experiments, {matches:,} matches: {cpu:.2f} CPU s, {clock:.2f} s by the clock")
    print(f"Their exact values alone: {best_cpu_seconds(solve_uncached):.3f} CPU s")


if __name__ == "__main__":
    main()
