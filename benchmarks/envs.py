"""Steps a second in the environments and at a `Table`, with random legal actions, on one core.

python -m benchmarks.envs
"""

import random
import time
from collections.abc import Iterator
from typing import Any

import buckshot as bs
from buckshot.envs import aec_env, gym_env

STEPS = 30_000
_rng = random.Random(0)


def legal_action(mask: Any) -> int:
    return int(_rng.choice(mask.nonzero()[0].tolist()))


def gym_steps(rules: bs.Rules) -> Iterator[None]:
    env = gym_env(rules)
    info = env.reset(seed=0)[1]
    while True:
        _, _, is_over, _, info = env.step(legal_action(info["action_mask"]))
        if is_over:
            info = env.reset()[1]
        yield


def aec_steps(rules: bs.Rules, seats: int) -> Iterator[None]:
    """Yield after each action. The steps that only remove a finished agent are not counted."""
    env = aec_env(rules, seats=seats)
    env.reset(seed=0)
    while True:
        for _ in env.agent_iter():
            seen, _, is_over, _, _ = env.last()
            env.step(None if is_over else legal_action(seen["action_mask"]))
            if not is_over:
                yield
        env.reset()


def table_steps(rules: bs.Rules) -> Iterator[None]:
    for seed in range(STEPS):
        table = bs.Table(rules, seed=seed)
        while not table.is_over:
            if table.dealer_to_move:
                table.advance_dealer()
            else:
                table.view("p1")
                table.play(_rng.choice(table.legal_moves()))
                yield


def main() -> None:
    don, mp = bs.Rules.game(), bs.Rules.game("mp")
    runs = {"Table, against the dealer": table_steps(don), "gym_env": gym_steps(don)}
    runs |= {f"aec_env, {seats} seats": aec_steps(mp, seats) for seats in (2, 3, 4)}
    for name, steps in runs.items():
        next(steps)  # Compiles.
        started = time.process_time()
        for _ in range(STEPS):
            next(steps)
        print(f"{name:26} {STEPS / (time.process_time() - started):8,.0f} steps a second")


if __name__ == "__main__":
    main()
